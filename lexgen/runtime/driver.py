"""Takes turns between a fast path and the slow one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Union

from lexgen.runtime.buffer import _Buffer
from lexgen.runtime.compiled_path import _AFTER_LAST_TOKEN, _END_OF_TURN, _cursor_start, _take_over
from lexgen.runtime.conversion import _Conversions, _Converter
from lexgen.runtime.extension import _LOOP
from lexgen.runtime.fast_path import _fast_path
from lexgen.runtime.matcher import _Matcher
from lexgen.runtime.slow_path import _HAS_EMPTY_MATCHES, _HAS_END_RULES, _Batch, _Lexer
from lexgen.runtime.text_str import _Text
from lexgen.runtime.window import _Window

if TYPE_CHECKING:
    from lexgen.runtime.compiled_path import _CompiledMatcher, _Cursor

_Errors = Literal["strict", "token"]
_Path = Union[str, "os.PathLike[str]"]


def _new_lexer(
    text: _Text, errors: _Errors, skipped: bool, filename: _Path | None, limit: int | None = None
) -> _Lexer:
    buffer = _Buffer(text, None if filename is None else os.fsdecode(filename), limit)
    return _Lexer(_Matcher(buffer), errors, skipped)


class _Driver:
    """One run of a lexer, with what the fast paths keep from one turn to the next."""

    window: _Window | None = None
    compiled: _CompiledMatcher | None = None
    cursor: _Cursor | None = None  # During its turn, `lexer` stays as it was at the start.

    def __init__(self, lexer: _Lexer, convert: _Conversions = None) -> None:
        self.lexer = lexer
        self.converter = _Converter(convert, lexer.strict) if convert else None

    def going_on_from(self, lexer: _Lexer) -> _Driver:
        """Another run over the same input. If that is whole, the two share their memos."""
        twin = _Driver(lexer, self.converter.by_kind if self.converter else None)
        if lexer.matcher.keeps_memo:
            twin.window, twin.compiled = self.window, self.compiled
        return twin

    def state(self, moment: int = _AFTER_LAST_TOKEN) -> _Lexer:
        """A copy of the lexer. Only in the compiled loop's turn does the moment matter."""
        twin = self.lexer.copy()
        if self.cursor is not None:
            _take_over(twin, self.cursor, moment)
        return twin

    def batches(self) -> Iterator[_Batch | None]:
        """The tokens, in batches that must each be used up in turn. None asks for more input."""
        batches = self.turns() if self.lexer.undo is None else self.undoable(self.turns())
        return self.converted(batches, self.converter) if self.converter else batches

    def undoable(self, batches: Iterator[_Batch | None]) -> Iterator[_Batch | None]:
        undo = self.lexer.undo
        while True:
            if undo == []:  # The next batch may change anything.
                undo.append(self.state())
            if (batch := next(batches, None)) is None:  # A Scanner's input is whole.
                return
            yield batch

    def converted(
        self, batches: Iterator[_Batch | None], converter: _Converter
    ) -> Iterator[_Batch | None]:
        for batch in batches:
            yield batch if batch is None or batch is self.cursor else converter.apply(batch)
            if converter.failed_at is not None:
                return

    def turns(self) -> Iterator[_Batch | None]:
        lexer = self.lexer
        buffer, memo = lexer.buffer, lexer.matcher.memo
        while not lexer.closed:
            yield from lexer.indenter.measure(buffer, lexer.position)
            block = buffer.block
            if memo.end <= lexer.position == buffer.start < block.base + len(block.text):
                yield self.fast_turn()
                if self.cursor is not None:
                    _take_over(lexer, self.cursor, _END_OF_TURN)
                    self.cursor = None
            at_end = buffer.final and lexer.position == buffer.size and not _HAS_EMPTY_MATCHES
            goes_on = not at_end and (yield from lexer.step())
            if not (goes_on or (_HAS_END_RULES and (yield from lexer.close_mode()))):
                break
        yield from lexer.finish()

    def fast_turn(self) -> _Batch:
        lexer, buffer = self.lexer, self.lexer.buffer
        if _LOOP is None:
            if self.window is None or not self.window.holds(buffer):
                self.window = _Window(buffer, self.window)
            return _fast_path(lexer, self.window)
        if (compiled := self.compiled) is None or compiled.block is not buffer.block:
            compiled = self.compiled = _LOOP.matcher(buffer.block)
        self.cursor = compiled.cursor(_cursor_start(lexer, lexer.undo is not None), self.converter)
        return self.cursor
