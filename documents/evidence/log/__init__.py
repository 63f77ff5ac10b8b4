"""The audit log as a person reads it. Names are looked up on reading, and never stored in it."""
