"""Patterns of `re`, as the adapters hand them over."""

from collections.abc import Callable, Container
from typing import Any, NamedTuple


class Regex(NamedTuple):
    name: str
    text: str
    flags: int = 0
    skip: bool = False


class Dialect(NamedTuple):
    binary: bool = False
    is_re: bool = True  # Else they were written for the package `regex`.


Modes = tuple[tuple[int, ...], ...]  # For each, indexes of regexes. The first that matches wins.

# From a mode and an offset to the next match that is not skipped: its rule, counted from 1 and 0 if
# there is none, its start, and its text.
Match = Callable[[int, int], tuple[int, int, Any]]

# What a loop does with a rule's match: it returns it, passes over it, or asks a stand-in.
TAKE, SKIP, ASK = range(3)


def remainders(modes: Modes, left_out: Container[int]) -> dict[tuple[int, int], tuple[int, ...]]:
    """By a mode and a regex that is left out, those to try where its stand-in does not match."""
    return {
        (mode, index): indexes[place + 1 :]
        for mode, indexes in enumerate(modes)
        for place, index in enumerate(indexes)
        if index in left_out
    }
