"""From submitting a document to a reviewer's decision, and what a restatement does to both."""
