"""Compares the bundled grammars with their languages' own tools, on valid and on damaged input."""
