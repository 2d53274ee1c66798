"""The stack of modes."""

from __future__ import annotations


class _Frame:
    """A mode to return to. Frames never change, so copies of a scanner can share them."""

    __slots__ = ("below", "depth", "end", "mode", "start")

    def __init__(self, mode: int, start: int, end: int, below: _Frame | None) -> None:
        self.mode, self.below = mode, below
        self.start, self.end = start, end  # Of the token that pushed.
        self.depth: int = below.depth + 1 if below else 1


def _depth(stack: _Frame | None) -> int:
    return stack.depth if stack else 0
