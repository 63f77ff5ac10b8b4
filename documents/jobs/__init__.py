"""Work that the worker does. A job is a row, and each is safe to repeat."""
