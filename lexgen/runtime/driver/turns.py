"""Takes turns between a fast path and the slow one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Optional

from lexgen.runtime.driver.conversion import _Converter
from lexgen.runtime.fast.compiled_path import _compiled_path
from lexgen.runtime.fast.python_path import _python_path
from lexgen.runtime.fast.window import _Window
from lexgen.runtime.slow.path import _has_ended, _slow_path, _Turn
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.state.value import _UNMEASURED
from lexgen.runtime.tables.extension import _LOOP

if TYPE_CHECKING:
    from lexgen.runtime.fast.compiled_path import _CompiledMatcher


class _Tokens(chain[Optional[Token]]):
    """The tokens of all turns. Unlike a generator, `chain` adds no frame to each token.

    It lets go of its source at any error, and "already executing" is one. So a user's code runs
    only within a turn, never between two; and since a signal's handler may, the source is held
    here too, or it would be freed while it runs.
    """

    __slots__ = ("source",)
    source: object


class _Driver:
    """A lexer and its converter, with what the fast paths keep from one turn to the next."""

    window: _Window | None = None
    compiled: _CompiledMatcher | None = None

    def __init__(self, lexer: _Lexer, converter: _Converter | None) -> None:
        self.lexer, self.converter = lexer, converter

    def copy(self) -> _Driver:
        """If the input is whole, the two share their memos."""
        twin = _Driver(self.lexer.copy(), self.converter)
        if self.lexer.matcher.keeps_memo:
            twin.window, twin.compiled = self.window, self.compiled
        return twin

    def tokens(self, converter: _Converter | None) -> _Turn:
        """Those from the lexer's position and state on."""
        turns = self.turns(converter)
        tokens: _Tokens = _Tokens.from_iterable(turns)  # type: ignore[assignment]
        tokens.source = turns
        return tokens

    def turns(self, converter: _Converter | None) -> Iterator[_Turn]:
        """Each must be used up before the next is asked for."""
        lexer, is_fast = self.lexer, False
        while lexer.is_ready:
            is_fast, lexer.is_ready = not is_fast and self.can_go_fast(), False
            if not is_fast and _has_ended(lexer):
                return
            turn = self.fast_turn(converter) if is_fast else _slow_path(lexer)
            converts = is_fast and _LOOP is not None
            yield converter.apply(turn, lexer) if converter and not converts else turn

    def can_go_fast(self) -> bool:
        state, buffer = self.lexer.state, self.lexer.buffer
        if state.joined or state.margin == _UNMEASURED:
            return False
        block = buffer.block
        return self.lexer.matcher.memo.end <= buffer.start < block.base + len(block.text)

    def fast_turn(self, converter: _Converter | None) -> Iterator[Token]:
        lexer, buffer = self.lexer, self.lexer.buffer
        if _LOOP is None:
            if self.window is None or not self.window.holds(buffer):
                self.window = _Window(buffer, self.window)
            return _python_path(lexer, self.window)
        if (compiled := self.compiled) is None or compiled.block is not buffer.block:
            compiled = self.compiled = _LOOP.matcher(buffer.block)
        return _compiled_path(lexer, compiled, converter)
