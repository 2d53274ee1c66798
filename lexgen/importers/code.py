"""Passing over the code in a grammar, whatever its language."""

import re
from enum import IntEnum

# A quote that does not close in its line is no string: it may be Rust's lifetime, or in prose.
OPAQUE = r"""/\*[\s\S]*?\*/|//[^\n]*|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_PIECE = re.compile(rf"{OPAQUE}|\\.|[{{}}\n]")


def end_of_block(text: str, start: int, whole_line: bool = False) -> int | None:
    """Where the braces that open at `start` close, or with `whole_line` where that line ends."""
    depth = 0
    for piece in _PIECE.finditer(text, start):
        depth += (piece[0] == "{") - (piece[0] == "}")
        if depth <= 0 and piece[0] == ("\n" if whole_line else "}"):
            return piece.end()
    return len(text) if whole_line and depth <= 0 else None


def without_comments(code: str) -> str:
    return re.sub(OPAQUE, lambda found: " " if found[0][0] == "/" else found[0], code)


class Reach(IntEnum):
    """What a statement may do."""

    VALUE = 0  # It sets only a value or a location, or prints.
    STATE = 1  # It sets other variables.
    UNKNOWN = 2  # It calls a function that is not known.
    CONTROL = 3  # It may leave the action, or steer the scanner.
