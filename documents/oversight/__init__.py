"""The work around the documents: what is waiting, who is due, and the figures. It only reads."""
