"""The importer for flex."""
