"""Patterns of `re`, as the adapters hand them over."""

from collections.abc import Callable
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
