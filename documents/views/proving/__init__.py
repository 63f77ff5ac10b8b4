"""Showing, later, what was done and what was sent."""
