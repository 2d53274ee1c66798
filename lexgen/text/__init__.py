"""Internal: characters and texts, with no knowledge of patterns."""
