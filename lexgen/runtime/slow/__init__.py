"""The slow path, which defines every action."""
