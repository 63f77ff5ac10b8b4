"""The review register, and Compliance's reports."""
