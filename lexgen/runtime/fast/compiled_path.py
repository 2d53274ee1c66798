"""The fast path in C."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.state.value import _Frame, _Level, _State
from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.spec import _MAX_DEPTH
from lexgen.runtime.text.block import _Block

if TYPE_CHECKING:

    class _Cursor(Protocol):
        """One turn. It gives tokens up to a match that it leaves to the slow path."""

        def __iter__(self) -> Iterator[Token]: ...
        def __next__(self) -> Token: ...
        def fill(self, kinds: array[int], starts: array[int], ends: array[int], /) -> None: ...

    class _CompiledMatcher(Protocol):
        """It has a memo for one block, and so must outlive each cursor."""

        block: _Block

        def cursor(
            self, lexer: _Lexer, position: int, state: _State,
            options: tuple[int, bool, int, bool, bool, bool], converter: object, /,
        ) -> _Cursor: ...  # fmt: skip


def _compiled_path(lexer: _Lexer, matcher: _CompiledMatcher, converter: object) -> _Cursor:
    text = lexer.buffer
    options = text.size, text.final, text.limit, lexer.strict, lexer.finds_skipped, lexer.is_watched
    return matcher.cursor(lexer, text.start, lexer.state, options, converter)


if _LOOP is not None:
    _LOOP.link_state(_State, _Frame, _Level, _MAX_DEPTH)
