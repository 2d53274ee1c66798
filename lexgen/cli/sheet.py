"""Streams the rows of a CSV file of data. Rows are numbered as a spreadsheet numbers them."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile, islice, pairwise, tee
from statistics import mode
from typing import NamedTuple

from lexgen.cli import header, terminal
from lexgen.diagnostics import Problem, Span
from lexgen.sheets import (
    DELIMITERS,
    END,
    Reading,
    declared_delimiter,
    readings,
    trimmed,
    unclosed_quote,
)
from lexgen.text.quoting import quote

_HEAD = 200  # How many lines are searched for a header.
_BATCH = 400  # Rows. So few stay in the processor's cache.
_MOST_WARNINGS = 5


class Layout(NamedTuple):
    """What the user has said about a file."""

    columns: Sequence[str]
    has_header: bool
    delimiter: str | None
    quotes: bool


class Sheet:
    columns: dict[int, str]  # The names of the wanted ones.
    width: int  # That of the header, with the last columns if they have no heading.

    def __init__(self, name: str, lines: Iterator[str], layout: Layout) -> None:
        self._name, self._warnings, self._count = name, 0, 0
        head = list(islice(lines, _HEAD))
        if any("\0" in line for line in head[:1]):
            hint = "name its encoding, as in --encoding utf-16-le"
            raise Problem("encoding", "the file holds NUL characters", Span(), hint)
        reading = self._choose_reading(head, layout)
        self.dialect = reading.dialect
        lines, self._lines = tee(chain(head, lines))
        self._rows = self.dialect.reader(lines)
        if layout.has_header:
            self._read_header(reading, layout.columns)
        else:
            self._skip_through(1 if declared_delimiter(head[0]) else 0)
        self._lines = islice(self._lines, self._rows.line_num, None)
        sample: list[list[str]] = []
        with suppress(csv.Error):  # `batches` will meet it too, and knows its row.
            sample += filter(trimmed, self.dialect.reader(head[self._rows.line_num :]))
        if not layout.has_header:
            self.width = mode(map(len, sample[:-1] or sample))
            self.columns = {
                header.column_numbered(n, self.width): f"column {n}" for n in layout.columns
            }
        # Some programs end every row but the header with a spare delimiter.
        widths = (len(row) for row in sample if len(row) >= self.width and not _has_cut_number(row))
        self._usual_width = min(widths, default=self.width)
        if self._usual_width > self.width > min(self.columns) + 1:
            message = "every row is longer than the header, which is taken for a spare separator"
            terminal.say("note", f"{name}: {message}; it may instead have cut a cell in two")

    def _choose_reading(self, head: list[str], layout: Layout) -> Reading:
        def evidence(reading: Reading) -> tuple[int, ...]:
            if layout.has_header:
                return header.header_evidence(reading, layout.columns)
            return header.regularity(reading), reading.dialect.delimiter != ","  # As in 1,5;2,5.

        best, *others = readings(
            head, layout.delimiter or DELIMITERS + "|", evidence, layout.quotes
        )
        if not best.rows:
            raise Problem("bad-row", "the file is empty", Span())
        if not layout.has_header and header.regularity(best) in filter(
            None, map(header.regularity, others)
        ):
            used = quote(best.dialect.delimiter)
            message = f"several separators fit, and {used} is used; --delimiter names another"
            terminal.say("note", f"{self._name}: {message}")
        return best

    def _read_header(self, reading: Reading, wanted: Sequence[str]) -> None:
        at = header.find_header(reading.rows, wanted)
        row = reading.rows[at]
        columns = (header.column_headed(name, row) for name in wanted)
        self.columns = {column: row.cells[column] for column in columns}
        self._skip_through(row.place.line)
        title = (r for r in reading.rows[:at] if len(r.cells) > 1)
        if doubtful := list(dropwhile(lambda r: not header.count_headings(r, wanted), title)):
            message = f"row {self._count} is taken as the header, and those above it as a title"
            terminal.say("warning" if doubtful[1:] else "note", f"{self._name}: {message}")

    def _skip_through(self, line: int) -> None:
        while self._rows.line_num < line:
            self.width = len(next(self._rows))
            self._count += 1

    def is_misaligned(self, row: list[str], column: int) -> bool:
        """Whether a delimiter that should have been in quotes may have cut or moved this cell."""
        filled = len(trimmed(row))
        return filled > self.width or (len(row) > self._usual_width and filled > column + 1)

    def batches(self) -> Iterator[tuple[int, list[list[str]]]]:
        """The rows below the header, some at a time, with the number of the first."""
        while True:
            rows: list[list[str]] = []
            line, is_unclosed = self._rows.line_num, False
            try:
                rows += islice(self._rows, _BATCH)
            except csv.Error:
                is_unclosed = True
            is_last = not rows or "".join(rows[-1][-1:]).endswith(END)
            if is_last and rows:
                is_unclosed = rows.pop() != [END]
            sound = self._before_stray_quote(rows, self._rows.line_num - line)
            yield self._count + 1, rows[:sound]
            self._count += sound
            if is_unclosed or sound < len(rows):
                raise unclosed_quote(Span(self._count + 1))
            if is_last:
                return

    def _before_stray_quote(self, rows: list[list[str]], line_count: int) -> int:
        """How many rows come before one whose open quote ran on to that of a later cell."""
        lines, start = list(islice(self._lines, line_count)), 0
        if line_count <= len(rows):  # No row spans lines.
            return len(rows)
        for index, row in enumerate(rows):
            end = start + 1 + "".join(row).count("\n")
            if end > start + 1:
                try:
                    next(self.dialect.reader(lines[start:end], strict=True))
                except csv.Error:
                    return index
                self._warn_of_swallowed_rows(lines[start:end], self._count + index + 1)
            start = end
        return len(rows)

    def _warn_of_swallowed_rows(self, lines: list[str], number: int) -> None:
        """Two stray quotes make legal CSV, but the lines of their cell look like rows."""
        first, *middle, last = (
            line.count(self.dialect.delimiter) + 1 >= self.width for line in lines if line.strip()
        )
        if ((first and last) or (middle and all(middle))) and self._warnings < _MOST_WARNINGS:
            self._warnings += 1
            message = (
                f"quotes join {len(lines)} lines that look like rows, and are not judged apart"
            )
            hint = "if the quotes are plain text, give --no-quotes"
            terminal.say("warning", f"{self._name}, row {number}: {message}; {hint}")


def _has_cut_number(row: list[str]) -> bool:
    """Whether two cells look like the halves of 1,234.50."""
    return any(re.match(r"\D*\d{1,3}\0\d{3}(?!\d)", f"{a}\0{b}") for a, b in pairwise(row))
