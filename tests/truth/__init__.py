"""From a file or a form to what the client reads."""
