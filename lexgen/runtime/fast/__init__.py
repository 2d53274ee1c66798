"""The fast paths, which take the common tokens."""
