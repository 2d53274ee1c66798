"""Streams the rows of a CSV file of data, and refuses quotes that may have swallowed some."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lexgen.errors.failures import Failure
from lexgen.storage.sheets import Dialect, Record

_BATCH = 1000  # Rows that are read one by one.


class Rows(NamedTuple):
    """As the cells of records. `overrun` is by row and column; see `Dialect.overrun_cells`."""

    cells: list[list[str]]
    overrun: dict[tuple[int, int], str]


class RowReader:
    """`count` is the number of the last row that has been read, as a spreadsheet has it."""

    def __init__(self, dialect: Dialect, width: int, is_padded: bool, trusts_quotes: bool) -> None:
        self.count = 0
        self._dialect, self._width, self._trusts_quotes = dialect, width, trusts_quotes
        # A comma before a space is taken for prose, unless the header is written so too.
        self._separator = re.compile(re.escape(dialect.delimiter) + "(?! )" * (not is_padded))

    def grid(self, block: str, width: int) -> list[str] | None:
        """The cells of all rows in one list, if each line has this many, and all are simple.

        Such a cell has no escape, and any quotes enclose it. This is twice as fast as `csv`.
        """
        delimiter, quotes, escape, _ = self._dialect
        parts = block.split('"') if quotes else [block]
        quoted = parts[1::2]
        if (escape and escape in block) or self._has_comment(block) or "\n" in "".join(quoted):
            return None
        # A quoted cell becomes one quote. A line end becomes a cell, which shows where rows end.
        text = '"'.join(parts[::2]).replace("\n", f"{delimiter}\n{delimiter}")
        cells, count = text.split(delimiter), block.count("\n")
        if len(cells) != (width + 1) * count + 1 or cells[width :: width + 1].count("\n") != count:
            return None
        del cells[width :: width + 1], cells[-1]
        if quoted:
            left = iter(quoted)
            cells = [next(left) if cell == '"' else cell for cell in cells]
            if next(left, None) is not None:
                return None
        self.count += count
        return cells

    def rows(self, block: str, later_blocks: Iterator[str]) -> Iterator[Rows]:
        """Those of a block of lines, and of as many later ones as a row runs on into."""
        lines = io.StringIO(block).readlines()
        with suppress(csv.Error):
            rows = [] if self._has_comment(block) else list(self._dialect.reader(lines, True))
            if len(rows) == len(lines):
                self.count += len(rows)
                yield Rows(rows if all(rows) else [row or [""] for row in rows], {})
                return
        pending = deque(lines)
        records = self._dialect.records(_taking(pending, later_blocks))
        while pending:
            found = Rows([], {})
            while pending and len(found.cells) < _BATCH:
                overrun = self.take(record := next(records))
                found.cells.append(record.cells)
                found.overrun.update({(self.count, at): text for at, text in overrun.items()})
            yield found

    def take(self, record: Record) -> dict[int, str]:
        """Count a record and check its quotes. Gives the cells with text after theirs."""
        self.count += 1
        overrun = self._dialect.overrun_cells(record) if record.is_closed and record.cells else {}
        # A stray quote runs on to the end, or to the opening quote of a later cell.
        if not record.is_closed or any("\n" in text for text in overrun.values()):
            raise unclosed_quote(self.count)
        if len(record.lines) > 1 and not self._trusts_quotes and self._look_like_rows(record.lines):
            raise Failure(
                f"row {self.count}: quotes join {len(record.lines)} lines that look like rows; "
                "give --no-quotes if the quotes are plain text, or --quotes if they are meant"
            )
        return overrun

    def _has_comment(self, block: str) -> bool:
        return bool(self._dialect.comment) and f"\n{self._dialect.comment}" in f"\n{block}"

    def _look_like_rows(self, lines: list[str]) -> bool:
        widths = [len(self._separator.split(line)) for line in lines if line.strip()]
        fits = [width >= self._width for width in widths]
        return len(fits) > 1 and ((fits[0] and fits[-1]) or (len(fits) > 2 and all(fits[1:-1])))


def unclosed_quote(number: int) -> Failure:
    hint = 'end the cell with " and double each " inside it, or give --no-quotes or --escape'
    return Failure(f"row {number}: a quote in this row is never closed; {hint}")


def _taking(pending: deque[str], blocks: Iterator[str]) -> Iterator[str]:
    while True:
        if not pending:
            pending += io.StringIO(next(blocks, ""))
        if not pending:
            return
        yield pending.popleft()
