"""The rows of a CSV file, as spreadsheets save it and people type it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from lexgen.errors.diagnostics import Problem, Span

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = ",;\t"
# No decoded file holds a lone surrogate.
NO_DELIMITER = "\udfff"  # That of a file of one column.
_END = "\ud800"  # A last line of our own. If it is no row, a quote has swallowed it.


class Record(NamedTuple):
    """A row as it was read. A blank line has one cell, and a comment has none."""

    cells: list[str]
    lines: list[str]
    is_closed: bool = True  # Whether it ends outside quotes.


class Row(NamedTuple):
    cells: list[str]  # Stripped, and with no empty one at the end.
    place: Span

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Dialect(NamedTuple):
    delimiter: str = ","
    quotes: bool = True
    escape: str | None = None
    comment: str | None = None  # What a line starts with if it is no row.

    def reader(self, lines: Iterable[str], strict: bool = False) -> "Reader":
        return csv.reader(
            self._with_other_escapes_kept(lines),
            escapechar=self.escape,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            skipinitialspace=self.delimiter != " ",
            strict=strict,
        )

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        """No line is read before its record is asked for."""
        own: list[str] = []

        def is_comment() -> bool:
            return bool(self.comment and own[0].startswith(self.comment))

        def noted() -> Iterator[str]:
            for line in chain(lines, [_END]):
                own.append(line)
                yield "\n" if is_comment() else line

        with suppress(csv.Error):  # A cell is huge: a quote has run away.
            for cells in self.reader(noted()):
                if own == [_END]:
                    return
                yield Record([] if is_comment() else cells or [""], own[:], own[-1] != _END)
                own.clear()
        if own:
            yield Record([""], own, False)

    def overrun_cells(self, record: Record) -> dict[int, str]:
        """By column, the cells with text after their closing quote, as they were written."""
        text, delimiter = "".join(record.lines), re.escape(self.delimiter)
        if not (self.quotes and '"' in text):
            return {}
        escaped = re.escape(self.escape) + ".|" if self.escape else ""
        blanks, quoted = " *" * (self.delimiter != " "), f'"(?:{escaped}""|[^"])*+"'
        cell = f"{blanks}(({quoted})?((?:{escaped}[^{delimiter}])*+))(?:{delimiter}|$)"
        cells = enumerate(re.finditer(cell, text, re.DOTALL))
        return {at: found[1].strip() for at, found in cells if found[2] and found[3].strip()}

    def _with_other_escapes_kept(self, lines: Iterable[str]) -> Iterable[str]:
        """`csv` would drop the escape from MySQL's \\N, and make a digit of its \\0."""
        if not (escape := self.escape):
            return lines
        pair, special = re.compile(re.escape(escape) + "(.)"), f'"{escape}{self.delimiter}'
        return (pair.sub(lambda m: escape * (m[1] not in special) + m[0], line) for line in lines)


class Reading(NamedTuple):
    dialect: Dialect
    records: list[Record]

    @property
    def rows(self) -> list[Row]:
        """Those that are not empty, placed by line. One whose quote is never closed is an error."""
        rows, line = [], 1
        for record in self.records:
            if not record.is_closed:
                hint = 'end the cell with ", and double each " inside it'
                message = "a quote in this row is never closed"
                raise Problem("unclosed", message, Span(line, 1), hint)
            if cells := trimmed(record.cells):
                rows.append(Row(cells, Span(line, 1)))
            line += len(record.lines)
        return rows

    @property
    def cells(self) -> list[list[str]]:
        """Those of each record, trimmed."""
        return [trimmed(record.cells) for record in self.records]


def trimmed(cells: Iterable[str]) -> list[str]:
    found = [cell.strip() for cell in cells]
    while found and not found[-1]:
        found.pop()
    return found


def declared_delimiter(line: str) -> str | None:
    """The character that Excel's first line `sep=;` names."""
    line = line.rstrip("\n").strip('"')
    mark, padding = line[4:5], line[5:].strip(DELIMITERS + ' "')
    return mark if line[:4].lower() == "sep=" and mark not in ("", '"') and not padding else None


def readings(
    lines: Sequence[str],
    dialects: Sequence[Dialect],
    evidence: Callable[[Reading], tuple[int, ...]],
) -> list[Reading]:
    """The file in each dialect, the likeliest first. A `sep=` line makes the choice, and is blank.

    The caller knows what its header looks like, so its `evidence` counts most.
    """
    if lines and (declared := declared_delimiter(lines[0])):
        lines = ["\n", *lines[1:]]
        dialects = [dialects[0]._replace(delimiter=declared)] if len(dialects) > 1 else dialects

    def fit(reading: Reading) -> tuple[int, ...]:
        widths = list(map(len, reading.cells))
        return *evidence(reading), sum(width > 1 for width in widths), sum(widths)

    found = (Reading(dialect, list(dialect.records(lines))) for dialect in dialects)
    return sorted(found, key=fit, reverse=True)
