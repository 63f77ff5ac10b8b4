"""Reading and changing one document."""
