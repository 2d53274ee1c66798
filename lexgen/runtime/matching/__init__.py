"""The DFA's longest match, its captures, and whole texts."""
