"""The audit: each way in which an assistant could spoil a document, tried on invented records."""
