"""The stack of modes."""

from __future__ import annotations

from lexgen.runtime.tables import _MODES


class _Frame:
    """A mode to return to. Frames never change, so copies of a scanner can share them."""

    __slots__ = ("below", "depth", "end", "mode", "start")

    def __init__(self, mode: int, start: int, end: int, below: _Frame | None) -> None:
        self.mode, self.below = mode, below
        self.start, self.end = start, end  # Of the token that pushed.
        self.depth: int = below.depth + 1 if below else 1


def _depth(stack: _Frame | None) -> int:
    return stack.depth if stack else 0


def _names_below(stack: _Frame | None) -> tuple[str, ...]:
    names = []
    while stack:
        names.append(_MODES[stack.mode])
        stack = stack.below
    return tuple(reversed(names))


def _mode_number(name: str) -> int:
    if name not in _MODES:
        raise ValueError(f"no mode is named {name!r}; the modes are {', '.join(_MODES)}")
    return _MODES.index(name)
