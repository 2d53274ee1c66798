"""Tokens, what a lexer remembers between them, and its one owner."""
