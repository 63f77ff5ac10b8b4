"""Findings: the checks that run on every document, and their thresholds."""

CITEBOUND_FINDINGS: list[str] = []
