"""A file for each check. Each yields the Outcomes of what it tried on one Specimen."""
