"""Submitting a document, and sending it once it is approved."""
