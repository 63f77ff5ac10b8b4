"""People's and accounts' details: what they are, what they were, and the one way to change them.

A change is either "it was wrong" or "it changed, from this date". Only the first reaches a letter
that has been issued.
"""
