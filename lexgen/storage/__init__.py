"""Internal: finding, reading and writing files, and the cache on disk."""
