"""Errors."""

from __future__ import annotations

import unicodedata
from functools import cache

from lexgen.runtime.tables.dfa import _ERRORS
from lexgen.runtime.tables.spec import _PACKED
from lexgen.runtime.tables.text_str import _as_str
from lexgen.runtime.tables.unpacking import _numbers
from lexgen.runtime.text.block import _CR, _LF, _Block
from lexgen.runtime.text.wording import _expecting, _show

_CONTEXT = 60  # How many characters of its line an error shows on each side.


class LexError(ValueError):
    """Bad input, from `offset` to `end` of `filename`. `str()` shows its `line` and `column`."""

    def __init__(
        self, message: str, offset: int, line: int, column: int,
        before: str = "", after: str = "", filename: str | None = None, end: int | None = None,
    ) -> None:  # fmt: skip
        self.end = offset if end is None else end
        super().__init__(message, offset, line, column, before, after, filename, self.end)
        self.message, self.offset, self.line, self.column = message, offset, line, column
        self.filename = filename

    def __str__(self) -> str:
        before, after, name = (
            "".join(c if c.isprintable() else repr(c)[1:-1] for c in part.replace("\t", " "))
            for part in (*self.args[4:6], f"{self.filename}: " if self.filename else "")
        )
        spacing = [char for char in before if not unicodedata.combining(char)]
        width = len(spacing) + sum(unicodedata.east_asian_width(char) in "WF" for char in spacing)
        place = f"{name}line {self.line}, column {self.column}"
        return f"{place}: {self.message}\n    {before}{after}\n    {' ' * width}^"


def _lex_error(message: str, block: _Block, offset: int, end: int | None = None) -> LexError:
    at, (line, column) = offset - block.base, block.locate(offset)
    before = _as_str(block.text[max(0, at - min(column - 1, _CONTEXT)) : at])
    after = _as_str(block.text[at : at + _CONTEXT + 1].partition(_LF)[0].partition(_CR)[0])
    before = "..." + before if len(before) < column - 1 else before
    after = after[:_CONTEXT] + "..." if len(after) > _CONTEXT else after
    return LexError(message, offset, line, column, before, after, block.filename or None, end)


def _place(block: _Block, offset: int) -> str:
    return "line {}, column {}".format(*block.locate(offset))


def _cite(block: _Block, start: int, end: int) -> str:
    """Some text and its place, for a message."""
    at = start - block.base
    return f"{_show(block.text[at : at + min(end - start, 21)])} at {_place(block, start)}"


@cache
def _needed() -> list[int]:
    return _numbers(_PACKED["needed"])


def _message(block: _Block, start: int, rule: int, at: int, stop: int, state: int) -> str | None:
    """What is wrong with the token at `start`, whose last match was tried at `at`.

    With no rule, that attempt died at `stop`, in `state`.
    """
    if rule:
        return _ERRORS[rule]
    found = block.text[stop - block.base : stop - block.base + 1]
    if not found:
        message = f"{_cite(block, at, stop)} is never closed before the end of the input"
    elif stop > at and found in (_CR, _LF):
        message = f"{_cite(block, at, stop)} is never closed before the end of its line"
    elif stop > at:
        message = f"unexpected {_show(found)} at {_place(block, stop)}"
        message += f", after {_cite(block, at, stop)}"
    else:
        message = f"unexpected {_show(found)}"
    inside = f", inside {_cite(block, start, at)}" if start < at else ""
    return message + inside + _expecting(_needed()[state], stop == at)
