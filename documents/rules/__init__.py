"""What is allowed, what stands in the way, and what is frozen. No rule writes anything."""
