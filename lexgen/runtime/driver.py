"""Takes turns between a fast path and the slow one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lexgen.runtime.compiled_path import _AFTER_LAST_TOKEN, _END_OF_TURN, _cursor_start, _take_over
from lexgen.runtime.conversion import _Conversions, _Converter
from lexgen.runtime.extension import _LOOP
from lexgen.runtime.fast_path import _fast_path
from lexgen.runtime.modes import _names_below
from lexgen.runtime.slow_path import _HAS_EMPTY_MATCHES, _HAS_END_RULES, _Batch, _Lexer
from lexgen.runtime.tables import _MODES
from lexgen.runtime.window import _Window

if TYPE_CHECKING:
    from lexgen.runtime.compiled_path import _CompiledMatcher, _Cursor


class _Driver:
    """One run of a lexer, with what the fast paths keep from one turn to the next."""

    window: _Window | None = None
    compiled: _CompiledMatcher | None = None
    cursor: _Cursor | None = None  # During its turn, `lexer` stays as it was at the start.

    is_lazy = False  # Whether no token may be found before the one before has been handed over.

    def __init__(self, lexer: _Lexer, convert: _Conversions, hooks: object) -> None:
        self.lexer, self.hooks = lexer, hooks
        self.converter = _Converter(convert, lexer.strict) if convert else None

    def going_on_from(self, lexer: _Lexer) -> _Driver:
        """Another run over the same input. If that is whole, the two share their memos."""
        twin = type(self)(lexer, self.converter.by_kind if self.converter else None, self.hooks)
        if lexer.matcher.keeps_memo:
            twin.window, twin.compiled = self.window, self.compiled
        return twin

    def state(self, moment: int = _AFTER_LAST_TOKEN) -> _Lexer:
        """A copy of the lexer. Only in the compiled loop's turn does the moment matter."""
        twin = self.lexer.copy()
        if self.cursor is not None:
            _take_over(twin, self.cursor, moment)
        return twin

    def modes(self, moment: int) -> tuple[str, ...]:
        top = (_MODES[self.lexer.mode],) if self.cursor is None else self.cursor.modes(moment)
        return _names_below(self.lexer.stack) + top if self.lexer.stack else top

    def batches(self) -> Iterator[_Batch | None]:
        """The tokens, in batches that must each be used up in turn. None asks for more input."""
        batches = self.turns() if self.lexer.undo is None else self.undoable(self.turns())
        return self.converted(batches, self.converter) if self.converter else batches

    def undoable(self, batches: Iterator[_Batch | None]) -> Iterator[_Batch | None]:
        undo = self.lexer.undo
        while True:
            if undo is not None and not undo:  # The next batch may change anything.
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
        self.cursor = self.new_cursor(compiled)
        return self.cursor

    def new_cursor(self, compiled: _CompiledMatcher) -> _Cursor:
        start = _cursor_start(self.lexer, steered=self.lexer.undo is not None)
        return compiled.cursor(start, self.converter)
