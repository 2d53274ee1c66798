"""Tokens."""

from __future__ import annotations

import operator
from collections.abc import Sized
from functools import cache
from typing import Any

from lexgen.runtime.block import _Block, _excerpt
from lexgen.runtime.captures import _spans
from lexgen.runtime.errors import _message
from lexgen.runtime.extension import _LOOP
from lexgen.runtime.tables import _GROUPS, _RULES, Kind
from lexgen.runtime.text_str import _checked, _Text


@cache
def _sole_rule(kind: Kind) -> int:
    """The rule with captures that a kind alone tells, or 0."""
    rules = [number for number, rule in enumerate(_RULES) if rule.kind == kind]
    return rules[0] if len(rules) == 1 and rules[0] in _GROUPS else 0


class _BaseToken:
    """What a token does with its fields. A subclass in Python or in C stores them."""

    __slots__ = ()
    __match_args__ = ("kind", "text")

    kind: Kind
    text: _Text
    _block: _Block
    _at: int  # Where in the block it starts.
    _detail: Any = None  # A message; the last match as `_message` takes it; or the `_groups`.

    def __init__(
        self: Any, kind: Kind, text: _Text, start: int = 0, line: int = 1, column: int = 1
    ) -> None:
        self.kind, self.text, self._at = kind, _checked(text), 0
        self._block = _Block(self.text, *map(operator.index, (start, line, column)))

    @property
    def message(self: Any) -> str | None:
        """What is wrong, if this is an ERROR token."""
        if isinstance(detail := self._detail, tuple):
            return _message(self._block, self.start, *detail)
        return detail if isinstance(detail, str) else None

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        """The text of each capture of the token's rule. One that took no part has `default`."""
        return {
            name: default if end < 0 else text for name, (_, end, text) in self._groups().items()
        }

    def span(self, name: str) -> tuple[int, int]:
        """Where a capture starts and ends in the whole input. (-1, -1) if it took no part."""
        if name not in (groups := self._groups()):
            raise IndexError(f"this {self.kind} token has no capture named {name!r}")
        return groups[name][:2]

    def _groups(self: Any) -> dict[str, tuple[int, int, _Text]]:
        if isinstance(self._detail, dict):
            return self._detail
        if isinstance(self._detail, tuple):
            rule, start, end, _ = self._detail
            text, base = self._block.text, self._block.base
        elif rule := _sole_rule(self.kind):  # A scanner notes each match that has captures.
            text, base, start, end = self.text, self.start, self.start, self.end
        else:
            return {}
        spans = _spans(rule, text, start - base, end - base).items()
        return {
            n: (base + s, base + e, text[s:e]) if e >= 0 else (s, e, text[:0])
            for n, (s, e) in spans
        }

    def __eq__(self: Any, other: object) -> bool:
        if not isinstance(other, Token):
            return NotImplemented
        return (self.kind, self.text, self.start) == (other.kind, other.text, other.start)

    def __hash__(self: Any) -> int:
        return hash((self.kind, self.text, self.start))

    def __repr__(self: Any) -> str:
        message = "" if self.message is None else f", message={self.message!r}"
        return (
            f"Token({self.kind!r}, {self.text!r}, line={self.line}, column={self.column}{message})"
        )

    def __reduce__(self: Any) -> tuple[Any, ...]:
        # One more character tells whether a CR at the end has ended its line.
        length = len(self.text) if isinstance(self.text, Sized) else 0
        part = _excerpt(self._block, self.start, self.start + length + 1)
        place = (part.text, part.base, part.line, part.column)
        detail = self._groups() if self.message is None else self.message
        is_as_scanned = type(self.text) is _Text and self.text == part.text[:length]
        assigned = None if is_as_scanned else (None, {"text": self.text})
        return _unpickle, (self.kind, length, detail or self.message, *place), assigned


class Token(_BaseToken):
    """A piece of the input. Offsets count from 0; lines and columns from 1, in characters."""

    __slots__ = ("_at", "_block", "kind", "text")

    @property
    def start(self) -> int:
        """The offset of the first character."""
        return self._block.base + self._at

    @property
    def end(self) -> int:
        """The offset after the last character."""
        return self._block.base + self._at + len(self.text)

    @property
    def line(self) -> int:
        """The line of `start`. LF, CRLF and CR each end one."""
        before, after, line = self._block.recent
        return line if before < self._at < after else self._block.line_at(self._at)[2]

    @property
    def column(self) -> int:
        """The column of `start`."""
        (before, after, _), at = self._block.recent, self._at
        return at - (before if before < at < after else self._block.line_at(at)[0])

    @property
    def end_line(self) -> int:
        """The line of `end`."""
        return self._block.locate(self.end)[0]

    @property
    def end_column(self) -> int:
        """The column of `end`."""
        return self._block.locate(self.end)[1]


class _DetailedToken(Token):
    __slots__ = ("_detail",)


if _LOOP is not None:
    globals().update(dict.fromkeys(["Token", "_DetailedToken"], _LOOP.token_type(_BaseToken)))


def _token(kind: Kind, block: _Block, start: int, end: int, detail: object = None) -> Token:
    token: Token = object.__new__(Token if detail is None else _DetailedToken)
    if detail is not None:
        token._detail = detail
    at = start - block.base
    token.kind, token._block, token._at = kind, block, at
    token.text = block.text[at : at + end - start]
    return token


def _unpickle(kind: Kind, length: int, detail: object, *place: Any) -> Token:
    block = _Block(*place)
    return _token(kind, block, block.base, block.base + length, detail)
