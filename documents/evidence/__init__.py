"""Proving, years later, what was sent and that nothing stored has changed."""
