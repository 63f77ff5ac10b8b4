"""Making the approved files, and the one gate through which they leave."""
