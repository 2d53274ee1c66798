"""The importer for ANTLR 4."""
