"""What each action means. The fast paths take shortcuts for some, and leave the rest to these."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from lexgen.runtime.errors import _cite
from lexgen.runtime.matcher import _Matcher
from lexgen.runtime.tables import _MAX_DEPTH, _RULES


class _Effect:
    """What a match is going to do. Its actions fill this in, while the scanner stays as it is."""

    skip = more = ends_line = is_last = cancelled = False
    detail: Any = None  # For the token; see `_BaseToken._detail`.

    def __init__(self, lexer: _Matcher, mode: int, rule: int, at: int, end: int) -> None:
        self.lexer, self.mode, self.stack, self.kind = lexer, mode, lexer.stack, _RULES[rule].kind
        self.rule, self.at, self.end = rule, at, end
        if lexer.start < at:  # After `more`, the token's start is not that of its last match.
            self.detail = (rule, at, end, 0)

    def cancel(self, message: str) -> None:
        """Make the text an error, and change no mode."""
        self.detail = self.detail if self.kind == "ERROR" and self.rule else message
        self.cancelled, self.kind = True, "ERROR"

    def do_capture(self, looks_ahead: bool) -> Iterator[None]:
        self.detail = (self.rule, self.at, self.end, 0)
        if looks_ahead:  # The next character may matter to the captures alone.
            yield from self.lexer.refill(self.end)

    def do_skip(self, _: None) -> None:
        self.skip = True

    def do_more(self, _: None) -> None:
        self.more = True

    def do_error(self, message: str) -> None:
        self.kind, self.detail = "ERROR", message

    def do_goto(self, mode: int) -> None:
        self.mode = mode

    def do_push(self, mode: int) -> None:
        depth = self.stack[3] + 1 if self.stack else 1
        if depth > _MAX_DEPTH:
            raise self.lexer.error(f"modes nest deeper than the limit of {_MAX_DEPTH:,}")
        self.mode, self.stack = mode, (self.mode, self.lexer.start, self.end, depth, self.stack)

    def do_pop(self, _: None) -> None:
        if self.stack:
            self.mode, _, _, _, self.stack = self.stack
        else:
            self.lexer.join_chunks()
            self.cancel(f"{_cite(self.lexer.block, self.lexer.start, self.end)} closes nothing")


# By name. An action that needs more input is a generator. Files that only some specs need add more.
_ACTIONS: dict[str, Callable[[_Effect, Any], Iterator[None] | None]] = {
    name[3:]: action for name, action in vars(_Effect).items() if name.startswith("do_")
}
