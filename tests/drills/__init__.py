"""Fault drills: `make drill`. docs/deployment.md says what they do and what they found."""
