"""What an admin sets for all documents."""
