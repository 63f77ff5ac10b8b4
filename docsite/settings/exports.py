"""Exports: the seal, the audit keys and delivery."""
