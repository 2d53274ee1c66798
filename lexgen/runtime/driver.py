"""Takes turns between a fast path and the slow one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Union

from lexgen.runtime.buffer import _Buffer
from lexgen.runtime.compiled_path import _catch_up, _new_cursor
from lexgen.runtime.extension import _LOOP
from lexgen.runtime.fast_path import _fast_path, _Window
from lexgen.runtime.matcher import _Matcher
from lexgen.runtime.slow_path import _HAS_EMPTY_MATCHES, _HAS_END_RULES, _Batch, _Lexer
from lexgen.runtime.text_str import _Text

if TYPE_CHECKING:
    from lexgen.runtime.compiled_path import _CompiledMatcher, _Cursor

_Errors = Literal["strict", "token"]
_Path = Union[str, "os.PathLike[str]"]


class _Driver:
    """A lexer, and what the fast paths keep from one turn to the next."""

    window: _Window | None = None
    compiled: _CompiledMatcher | None = None
    cursor: _Cursor | None = None  # While the compiled loop has its turn.

    def __init__(
        self, text: _Text, errors: _Errors, skipped: bool, filename: _Path | None,
        limit: int | None = None,
    ) -> None:  # fmt: skip
        buffer = _Buffer(text, None if filename is None else os.fsdecode(filename), limit)
        self.lexer = _Lexer(_Matcher(buffer), errors, skipped)

    def copy(self) -> _Driver:
        """One in the same state. If the input is whole, the two share their memos."""
        self.sync()
        twin, old = _Driver.__new__(_Driver), self.lexer.matcher
        memo = old.memo if old.keeps_memo else None
        twin.lexer = self.lexer.copy(_Matcher(old.buffer.copy(), memo, old.keeps_memo))
        if old.keeps_memo:
            twin.window, twin.compiled = self.window, self.compiled
        return twin

    def sync(self) -> None:
        """Make the lexer's modes and indentation current, in the middle of a turn."""
        if self.cursor is not None:
            _catch_up(self.lexer, self.cursor)

    def batches(self) -> Iterator[_Batch | None]:
        """The tokens, in batches that must each be used up in turn. None asks for more input."""
        lexer = self.lexer
        buffer, memo = lexer.buffer, lexer.matcher.memo
        while not lexer.closed:
            yield from lexer.indenter.measure(buffer, lexer.position)
            block = buffer.block
            if memo.end <= lexer.position == buffer.start < block.base + len(block.text):
                yield self.fast_turn()
                if self.cursor is not None:
                    _catch_up(lexer, self.cursor)
                    self.cursor = None
            at_end = buffer.final and lexer.position == buffer.size and not _HAS_EMPTY_MATCHES
            goes_on = not at_end and (yield from lexer.step())
            if not (goes_on or (_HAS_END_RULES and (yield from lexer.close_mode()))):
                break
        yield from lexer.finish()

    def fast_turn(self) -> _Batch:
        buffer = self.lexer.buffer
        if _LOOP is None:
            if self.window is None or not self.window.holds(buffer):
                self.window = _Window(buffer, self.window)
            return _fast_path(self.lexer, self.window)
        if (compiled := self.compiled) is None or compiled.block is not buffer.block:
            compiled = self.compiled = _LOOP.matcher(buffer.block)
        self.cursor = _new_cursor(compiled, self.lexer)
        return self.cursor
