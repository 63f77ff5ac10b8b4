"""Running one installation: checking its services, serving it, backing it up."""
