"""Lines and columns."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING

from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.text_str import _as_text, _Text

_EMPTY, _CR, _LF = _as_text(""), _as_text("\r"), _as_text("\n")
_SPACE, _BLANKS = _as_text(" "), _as_text(" \t\f")


class _PythonBlock:
    """A stretch of the input and its place there. Lines are counted only when someone asks."""

    __slots__ = ("base", "column", "filename", "line", "line_starts", "recent", "text")

    def __init__(
        self, text: _Text, base: int, line: int, column: int, filename: str | None = None
    ) -> None:
        self.text, self.base, self.line, self.column = text, base, line, column
        self.filename = filename
        self.line_starts: list[int] = []
        self.recent = (0, 0, 0)  # The last result of `line_at`, which the next token will share.

    def line_at(self, at: int) -> tuple[int, int, int]:
        """The line around an index: the index before it, that after it, and its number."""
        if not (starts := self.line_starts):
            text = self.text.replace(_CR + _LF, _as_text(" \n")).replace(_CR, _LF)
            lengths = [len(line) + 1 for line in text.split(_LF)]
            self.line_starts = starts = [1 - self.column, *accumulate(lengths)]
        index = bisect_right(starts, at, 1, len(starts) - 1) - 1
        self.recent = found = (starts[index] - 1, starts[index + 1], self.line + index)
        return found

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset in the whole input."""
        before, _, line = self.line_at(offset - self.base)
        return line, offset - self.base - before


if TYPE_CHECKING or _LOOP is None:  # noqa: SIM108 (a type checker needs the statement)
    _Block = _PythonBlock
else:
    _Block = _LOOP.Block


def _excerpt(block: _Block, start: int, stop: int) -> _Block:
    """A part of a block that does not keep the rest alive."""
    text = block.text[start - block.base : stop - block.base]
    return _Block(text, start, *block.locate(start), block.filename)
