"""`lexgen generate src/shapes/tokens.lexgen` writes this package's `tokens` module."""
