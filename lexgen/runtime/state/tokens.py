"""Tokens."""

from __future__ import annotations

import operator
from collections.abc import Sized
from functools import cache
from typing import TYPE_CHECKING, Any, Union

from lexgen.runtime.matching.captures import _spans
from lexgen.runtime.tables.dfa import _ERRORS
from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.spec import _GROUPS, _RULES, Kind
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.block import _Block, _excerpt
from lexgen.runtime.text.errors import LexError, _lex_error, _message
from lexgen.runtime.text.wording import _show

# What a token may know beyond its kind and its text.
_LastMatch = tuple[int, int, int, int]  # Its rule, start, end or stop, and state; see `_message`.
_Message = str  # Of an error at the token's start. One that lies elsewhere is a LexError.
_Groups = dict[str, tuple[int, int, _Text]]  # A pickle's captures: their starts, ends and texts.
_Detail = Union[_LastMatch, _Message, LexError, _Groups, None]
_NO_SOURCE = ""  # The file name of a token that a program has built.


@cache
def _sole_rule(kind: Kind) -> int:
    """The rule with captures that a kind alone tells, or 0."""
    rules = [number for number, rule in enumerate(_RULES) if rule.kind == kind]
    return rules[0] if len(rules) == 1 and rules[0] in _GROUPS else 0


class _BaseToken:
    """What a token does with its fields. A subclass in Python or in C stores them."""

    __match_args__ = ("kind", "text")

    kind: Kind
    text: _Text
    _block: _Block
    _at: int  # Where in the block it starts.
    _detail: _Detail = None

    if TYPE_CHECKING:

        @property
        def start(self) -> int: ...
        @property
        def line(self) -> int: ...
        @property
        def column(self) -> int: ...
        @property
        def value(self) -> Any: ...
        @property
        def skipped(self) -> bool: ...
    else:
        __slots__ = ()

    def __init__(
        self, kind: Kind, text: _Text, start: int = 0, line: int = 1, column: int = 1
    ) -> None:
        start, line, column = map(operator.index, (start, line, column))
        self.kind, self.text, self._at = kind, _checked(text), 0
        self._block = _Block(self.text, start, line, column, _NO_SOURCE)

    @property
    def message(self) -> str | None:
        """What is wrong, if this is an ERROR token."""
        if isinstance(detail := self._detail, tuple):
            return _message(self._block, self.start, *detail)
        if isinstance(detail, LexError):
            return detail.message
        return str(detail) if isinstance(detail, _Message) else None

    def error(self, message: str | None = None) -> LexError:
        """An error at this token. By default, an ERROR token gives that of strict scanning."""
        offset, detail = self.start, self._detail
        end = offset + (len(self.text) if isinstance(self.text, Sized) else 0)
        if message is None and isinstance(detail, LexError):
            return LexError(*detail.args)
        if message is None and isinstance(detail, tuple) and not detail[0]:
            _, offset, stop, _ = detail  # The failed attempt. After `more`, it is inside the token.
            end = max(stop, offset + 1)
        if message is None and (message := self.message) is None:
            text = self._block.text[self._at : self._at + 1]
            is_whole = isinstance(self.text, _Text) and self.text
            what = _show(self.text) if is_whole else self.kind if text else "end of the input"
            message = f"unexpected {what}"
        return _lex_error(message, self._block, offset, end)

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        """The text of each capture of the token's rule. One that took no part has `default`."""
        if (
            _LOOP is not None
            and type(detail := self._detail) is tuple
            and _ERRORS[detail[0]] is None
        ):
            (rule, start, end, _), block = detail, self._block
            found = _LOOP.groupdict(rule, block.text, start - block.base, end - block.base, default)
            if found is not None:
                return found
        return {
            name: default if end < 0 else text for name, (_, end, text) in self._groups().items()
        }

    def span(self, name: str) -> tuple[int, int]:
        """Where a capture starts and ends in the whole input. (-1, -1) if it took no part."""
        if name not in (groups := self._groups()):
            raise IndexError(f"this {self.kind} token has no capture named {name!r}")
        return groups[name][:2]

    def _groups(self) -> _Groups:
        if isinstance(detail := self._detail, dict):
            return detail
        if self.message is not None:
            return {}
        if isinstance(detail, tuple):
            rule, start, end, _ = detail
            text, base = self._block.text, self._block.base
        elif rule := _sole_rule(self.kind):  # A scanner notes each match that has captures.
            text, base, start, end = self.text, self.start, self.start, self.start + len(self.text)
        else:
            return {}
        spans = _spans(rule, text, start - base, end - base).items()
        return {
            n: (base + s, base + e, text[s:e]) if e >= 0 else (s, e, text[:0])
            for n, (s, e) in spans
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Token):
            return NotImplemented
        return (self.kind, self.text, self.start) == (other.kind, other.text, other.start)

    def __hash__(self) -> int:
        return hash((self.kind, self.text, self.start))

    def __repr__(self) -> str:
        message = "" if self.message is None else f", message={self.message!r}"
        return (
            f"Token({self.kind!r}, {self.text!r}, line={self.line}, column={self.column}{message})"
        )

    def __reduce__(self) -> tuple[object, ...]:
        # One more character tells whether a CR at the end has ended its line.
        length = len(self.text) if isinstance(self.text, Sized) else 0
        part = _excerpt(self._block, self.start, self.start + length + 1)
        place = (part.text, part.base, part.line, part.column, part.filename)
        detail = self._groups() if self.message is None else self.error()
        assigned: dict[str, object] = {}
        if type(self.text) is not _Text or self.text != part.text[:length]:
            assigned["text"] = self.text
        if self.value is not self.text:
            assigned["value"] = self.value
        if self.skipped:
            assigned["skipped"] = True
        state = (None, assigned) if assigned else None
        return _unpickle, (self.kind, length, detail or None, *place), state


if TYPE_CHECKING or _LOOP is None:

    class Token(_BaseToken):
        """A piece of the input. Offsets count from 0; lines and columns from 1, in characters."""

        __slots__ = ("_at", "_block", "_skipped", "_value", "kind", "text")

        @property
        def value(self) -> Any:
            """The text, unless it has been converted or a value has been assigned."""
            return getattr(self, "_value", self.text)

        @value.setter
        def value(self, value: Any) -> None:
            self._value = value

        @property
        def skipped(self) -> bool:
            """Whether only skipped=True brings this token."""
            return hasattr(self, "_skipped") and self._skipped

        @skipped.setter
        def skipped(self, skipped: bool) -> None:
            self._skipped: bool = bool(skipped)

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


else:
    Token = _DetailedToken = _LOOP.token_type(_BaseToken)


def _token(kind: Kind, block: _Block, start: int, end: int, detail: _Detail = None) -> Token:
    token: Token = object.__new__(Token if detail is None else _DetailedToken)
    if detail is not None:
        token._detail = detail
    at = start - block.base
    token.kind, token._block, token._at = kind, block, at
    token.text = block.text[at : at + end - start]
    return token


def _unpickle(
    kind: Kind, length: int, detail: _Detail,
    text: _Text, start: int, line: int, column: int, filename: str | None = None,
) -> Token:  # fmt: skip
    return _token(kind, _Block(text, start, line, column, filename), start, start + length, detail)
