"""The assistant: which model it talks to, and its limits."""
