"""Finding documents, and starting new ones."""
