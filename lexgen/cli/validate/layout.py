"""What the user has said about a CSV file, and the separator that its first lines show."""

import csv
from collections.abc import Sequence
from contextlib import suppress
from statistics import mode
from typing import NamedTuple

from lexgen.cli.validate import header
from lexgen.errors.failures import Failure
from lexgen.storage.sheets import DELIMITERS, END, Dialect, declared_delimiter, trimmed
from lexgen.text.quoting import quote


class Layout(NamedTuple):
    columns: Sequence[str]
    has_header: bool
    header_row: int | None  # Counted from 1. None if it is to be found.
    delimiter: str | None
    quotes: bool | None  # None if they hold unless they seem to have swallowed rows.
    short_rows: bool
    escape: str | None


class Sample(NamedTuple):
    """The first rows of a file in one dialect. A `sep=` line is a blank row."""

    dialect: Dialect
    rows: list[list[str]]

    @property
    def cells(self) -> list[header.Cells]:
        return list(map(trimmed, self.rows))


def read_sample(lines: Sequence[str], layout: Layout) -> Sample:
    delimiters = layout.delimiter or DELIMITERS + "|"
    if lines and (declared := declared_delimiter(lines[0])):
        lines, delimiters = ["\n", *lines[1:]], layout.delimiter or declared
    if layout.escape and not (delimiters := delimiters.replace(layout.escape, "")):
        raise Failure("the character of --escape cannot part the cells too")
    quotes = layout.quotes is not False
    dialects = (Dialect(delimiter, quotes, layout.escape) for delimiter in delimiters)
    samples = [sample for dialect in dialects if any((sample := _read(lines, dialect)).cells)]
    if not samples:
        raise Failure("the file is empty")
    if layout.has_header:
        return max(samples, key=lambda sample: _fit_to_header(sample.cells, layout))
    best, *others = sorted(samples, key=_regularity, reverse=True)
    if others and 0 < _regularity(others[0]) == _regularity(best):
        one, other = quote(best.dialect.delimiter), quote(others[0].dialect.delimiter)
        raise Failure(f"both {one} and {other} could part the cells; name one with --delimiter")
    return best


def _read(lines: Sequence[str], dialect: Dialect) -> Sample:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # Reading the whole file meets it again, and can name its row.
        rows += dialect.reader(lines)
    return Sample(dialect, rows[:-1] if rows[-1:] == [[END]] else rows)


def _fit_to_header(rows: list[header.Cells], layout: Layout) -> tuple[int, ...]:
    """The right separator brings out the headings, and parts the rows below them too."""
    index = layout.header_row - 1 if layout.header_row else header.best_row(rows, layout.columns)
    headings, *below = rows[index:] or [[]]
    parted = sum(1 if len(row) > 1 else -1 for row in below if row)
    return header.count_headings(headings, layout.columns), len(headings) > 1, parted, len(headings)


def _regularity(sample: Sample) -> int:
    """With no header, the right separator gives many rows the same width."""
    widths = [len(row) for row in sample.rows if len(row) > 1]
    return widths.count(mode(widths)) if widths else 0
