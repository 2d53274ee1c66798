"""The fast path in C."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from lexgen.runtime.block import _Block
from lexgen.runtime.conversion import _Converter
from lexgen.runtime.modes import _depth, _Frame
from lexgen.runtime.slow_path import _Lexer
from lexgen.runtime.tables import _MAX_DEPTH
from lexgen.runtime.tokens import Token

# The moments for which a cursor can tell its state. Only one that is steered knows the first two.
_BEFORE_LAST_TOKEN, _AFTER_LAST_TOKEN, _END_OF_TURN = range(3)


class _CursorStart(NamedTuple):
    position: int
    size: int
    final: bool
    limit: int
    strict: bool
    skipped: bool
    steered: bool  # Whether someone may ask for the state between two tokens.
    mode: int
    after: int
    room: int  # How many more modes may be pushed.
    in_line: bool
    margin: int
    level: int


if TYPE_CHECKING:
    # The start of the unfinished token, the position, the mode, `after`, the modes pushed in this
    # turn as (mode below, start, end), and what `_Indenter.resume` takes.
    _Pushed = list[tuple[int, int, int]]
    _CursorState = tuple[int, int, int, int, _Pushed, tuple[bool, int, list[int]]]

    class _Cursor(Protocol):
        """It gives tokens up to a match that it leaves to the slow path."""

        def __iter__(self) -> Iterator[Token]: ...
        def fill(self, kinds: array[int], starts: array[int], ends: array[int], /) -> bool: ...
        def state(self, moment: int, /) -> _CursorState: ...
        def modes(self, moment: int, /) -> tuple[str, ...]: ...

    class _CompiledMatcher(Protocol):
        """It has a memo for one block, and so must outlive each cursor."""

        block: _Block

        def cursor(self, start: _CursorStart, converter: _Converter | None, /) -> _Cursor: ...


def _cursor_start(lexer: _Lexer, steered: bool) -> _CursorStart:
    buffer, indenter = lexer.buffer, lexer.indenter
    fields = (
        lexer.position, buffer.size, buffer.final, buffer.limit, lexer.strict, lexer.skipped,
        steered, lexer.mode, lexer.after, _MAX_DEPTH - _depth(lexer.stack),
        indenter.in_line, indenter.margin, indenter.level,
    )  # fmt: skip
    return tuple.__new__(_CursorStart, fields)  # Its constructor is slow.


def _take_over(lexer: _Lexer, cursor: _Cursor, moment: int) -> None:
    """Bring a lexer from where a cursor started to where that was at some moment."""
    state = cursor.state(moment)
    lexer.buffer.start, lexer.position, lexer.mode, lexer.after, pushed, indentation = state
    for mode, start, end in pushed:
        lexer.stack = _Frame(mode, start, end, lexer.stack)
    lexer.indenter.resume(*indentation)
