"""The importer for PLY and SLY, whose rules are Python."""
