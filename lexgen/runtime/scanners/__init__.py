"""The public ways to scan."""
