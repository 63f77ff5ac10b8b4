"""Data folders made by each release's own demo, which all later code must still open.

At a release, add one with `python -m tests.releases`. Never change or remove an old one.
"""
