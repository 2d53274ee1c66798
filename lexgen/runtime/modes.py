"""The stack of modes."""

from __future__ import annotations

from typing import NamedTuple


class _Frame(NamedTuple):
    """A mode to return to. Frames never change, so copies of a scanner can share them."""

    mode: int
    start: int  # Of the token that pushed.
    end: int
    depth: int  # Counted from 1.
    below: _Frame | None


def _depth(stack: _Frame | None) -> int:
    return stack.depth if stack else 0
