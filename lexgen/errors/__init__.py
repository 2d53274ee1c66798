"""Internal: what can go wrong, and how it is put into words."""
