"""The last stage, and the only one that knows the database: plan the changes, and write them."""
