"""The fast path in C."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from lexgen.runtime.block import _Block
from lexgen.runtime.modes import _depth, _Frame
from lexgen.runtime.slow_path import _Lexer
from lexgen.runtime.tables import _MAX_DEPTH
from lexgen.runtime.tokens import Token


class _CursorStart(NamedTuple):
    position: int
    size: int
    final: bool
    limit: int
    strict: bool
    skipped: bool
    steered: bool  # Whether someone may look at the state between two tokens.
    mode: int
    room: int  # How many more modes may be pushed.
    in_line: bool
    margin: int
    level: int


if TYPE_CHECKING:

    class _Cursor(Protocol):
        """It gives tokens up to a match that it leaves to the slow path."""

        start: int  # These two count from the start of the block.
        position: int
        mode: int
        in_line: int
        margin: int

        def __iter__(self) -> Iterator[Token]: ...
        def fill(self, kinds: array[int], starts: array[int], ends: array[int], /) -> bool: ...
        def take_modes(self) -> list[tuple[int, int, int]]: ...
        def take_levels(self) -> list[int]: ...

    class _CompiledMatcher(Protocol):
        """It has a memo for one block, and so must outlive each cursor."""

        block: _Block

        def cursor(self, start: _CursorStart, /) -> _Cursor: ...


def _new_cursor(matcher: _CompiledMatcher, lexer: _Lexer) -> _Cursor:
    buffer, indenter = lexer.buffer, lexer.indenter
    fields = (
        lexer.position, buffer.size, buffer.final, buffer.limit, lexer.strict, lexer.skipped,
        lexer.matcher.keeps_memo, lexer.mode, _MAX_DEPTH - _depth(lexer.stack),
        indenter.in_line, indenter.margin, indenter.level,
    )  # fmt: skip
    return matcher.cursor(tuple.__new__(_CursorStart, fields))  # Its constructor is slow.


def _catch_up(lexer: _Lexer, cursor: _Cursor) -> None:
    """Bring a lexer to where a cursor has got."""
    base, lexer.mode = lexer.buffer.block.base, cursor.mode
    lexer.buffer.start, lexer.position = base + cursor.start, base + cursor.position
    for mode, start, end in cursor.take_modes():
        lexer.stack = _Frame(mode, start, end, lexer.stack)
    lexer.indenter.resume(cursor)
