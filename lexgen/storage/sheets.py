"""The rows of a CSV file, as spreadsheets save it and people type it."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from lexgen.errors.diagnostics import Problem, Span

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",;\t"
# A last line of our own, which no decoded file holds. If it is no row, a quote has swallowed it.
END = "\ud800"


class Row(NamedTuple):
    cells: list[str]  # Stripped, and with no empty one at the end.
    place: Span

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Dialect(NamedTuple):
    delimiter: str
    quotes: bool = True
    escape: str | None = None

    def reader(self, lines: Iterable[str], strict: bool = False) -> "Reader":
        return csv.reader(
            chain(self._with_other_escapes_kept(lines), [END]),
            escapechar=self.escape,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            skipinitialspace=self.delimiter != " ",
            strict=strict,
        )

    def _with_other_escapes_kept(self, lines: Iterable[str]) -> Iterable[str]:
        """`csv` would drop the escape from MySQL's \\N, and make a digit of its \\0."""
        if not (escape := self.escape):
            return lines
        pair, special = re.compile(re.escape(escape) + "(.)"), f'"{escape}{self.delimiter}'
        return (pair.sub(lambda m: escape * (m[1] not in special) + m[0], line) for line in lines)


class Reading(NamedTuple):
    dialect: Dialect
    rows: list[Row]  # Those that are not empty, placed by line.
    is_closed: bool  # Whether the last row ends outside quotes.


def trimmed(cells: Iterable[str]) -> list[str]:
    found = [cell.strip() for cell in cells]
    while found and not found[-1]:
        found.pop()
    return found


def unclosed_quote(place: Span) -> Problem:
    hint = 'end the cell with ", and double each " inside it'
    return Problem("unclosed", "a quote in this row is never closed", place, hint)


def _read(lines: Iterable[str], dialect: Dialect) -> Reading:
    reader, rows, line = dialect.reader(lines), [], 1
    try:
        for cells in map(trimmed, reader):
            if cells:
                rows.append(Row(cells, Span(line, 1)))
            line = reader.line_num + 1
    except csv.Error:  # A field is huge: with this delimiter, a quote has run away.
        return Reading(dialect, [*rows, Row([""], Span(line, 1))], False)
    is_closed = rows[-1].cells == [END]
    return Reading(dialect, rows[:-1] if is_closed else rows, is_closed)


def declared_delimiter(line: str) -> str | None:
    """The character that Excel's first line `sep=;` names."""
    line = line.rstrip("\n").strip('"')
    mark, padding = line[4:5], line[5:].strip(DELIMITERS + ' "')
    return mark if line[:4].lower() == "sep=" and mark not in ("", '"') and not padding else None


def readings(
    lines: Sequence[str],
    delimiters: str,
    evidence: Callable[[Reading], tuple[int, ...]],
) -> list[Reading]:
    """The file under each possible delimiter, the likeliest first.

    The caller knows what its header looks like, so its `evidence` counts most.
    """
    if lines and (declared := declared_delimiter(lines[0])):
        lines = ["\n", *lines[1:]]
        delimiters = declared if len(delimiters) > 1 else delimiters

    def fit(reading: Reading) -> tuple[int, ...]:
        widths = [len(row.cells) for row in reading.rows]
        return *evidence(reading), sum(width > 1 for width in widths), sum(widths)

    found = (_read(lines, Dialect(delimiter)) for delimiter in delimiters)
    return sorted(found, key=fit, reverse=True)
