"""The importer for lark."""
