"""Compliance at work: the queue, a review, and restatements."""
