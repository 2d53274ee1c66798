"""The rows of a CSV file, as spreadsheets save it and people type it."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from statistics import mode
from typing import Any, NamedTuple

from lexgen.diagnostics import Problem, Span, suggest
from lexgen.patterns.quoting import clip, listing, quote

DELIMITERS = ",;\t"
_END = "\0end"  # A last line of our own. If it is no row, a quote has swallowed it.
_HEAD = 200  # How many lines are searched for a header.
_BATCH = 400  # Rows. So few stay in the processor's cache.


class Row(NamedTuple):
    cells: list[str]  # Stripped, and with no empty one at the end.
    place: Span

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def trimmed(cells: Iterable[str]) -> list[str]:
    found = [cell.strip() for cell in cells]
    while found and not found[-1]:
        found.pop()
    return found


def unclosed_quote(place: Span) -> Problem:
    hint = 'end the cell with ", and double each " inside it'
    return Problem("unclosed", "a quote in this row is never closed", place, hint)


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    lines = chain(lines, [_END])
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def read_rows(lines: Iterable[str], delimiter: str) -> tuple[list[Row], bool]:
    """The rows that are not empty, placed by line, and whether the last one ends outside quotes."""
    reader, rows, line = _reader(lines, delimiter), [], 1
    try:
        for cells in map(trimmed, reader):
            if cells:
                rows.append(Row(cells, Span(line, 1)))
            line = reader.line_num + 1
    except csv.Error:  # A field is huge: with this delimiter, a quote has run away.
        return [*rows, Row([""], Span(line, 1))], False
    closed = rows[-1].cells == [_END]
    return rows[:-1] if closed else rows, closed


def _key(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFC", heading).casefold().split())


class Sheet:
    """A file that is streamed. Its header is the first row that has all the wanted headings.

    Problems are placed by row, as a spreadsheet numbers them.
    """

    def __init__(self, lines: Iterator[str], wanted: Sequence[str]) -> None:
        head = list(islice(lines, _HEAD))
        readings = {mark: read_rows(head, mark)[0] for mark in DELIMITERS + "|"}
        self.delimiter, (self.header, place) = _find_header(readings, wanted)
        self.columns = list(dict.fromkeys(_column(self.header, name, place) for name in wanted))
        lines, self._lines = tee(chain(head, lines))
        self._rows, self._count = _reader(lines, self.delimiter), 0
        for cells in self._rows:
            self._count += 1
            self.width = len(cells)  # With the last columns, if they have no heading.
            if self._rows.line_num >= place.line:
                break
        self._lines = islice(self._lines, self._rows.line_num, None)

    def batches(self) -> Iterator[tuple[int, list[list[str]]]]:
        """The rows below the header, some at a time, with the number of the first."""
        while True:
            rows: list[list[str]] = []
            line, is_unclosed = self._rows.line_num, False
            try:
                rows += islice(self._rows, _BATCH)
            except csv.Error:
                is_unclosed = True
            is_last = not rows or "".join(rows[-1][-1:]).endswith(_END)
            if is_last and rows:
                is_unclosed = rows.pop() != [_END]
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
                    next(_reader(lines[start:end], self.delimiter, strict=True))
                except csv.Error:
                    return index
            start = end
        return len(rows)


def _find_header(readings: dict[str, list[Row]], wanted: Sequence[str]) -> tuple[str, Row]:
    keys = set(map(_key, wanted))

    def fit(pair: tuple[str, Row]) -> tuple[int, bool, int, int]:
        mark, (cells, place) = pair
        found = len(keys.intersection(map(_key, cells)))
        if not found:  # To list the real headings: the first row that is as wide as most are.
            return 0, len(cells) >= usual[mark] > 1, -place.line, len(cells)
        return found, len(cells) > 1, -place.line, len(cells)

    usual = {mark: mode([len(row.cells) for row in rows] or [0]) for mark, rows in readings.items()}
    candidates = [(mark, row) for mark, rows in readings.items() for row in rows]
    if not candidates:
        raise Problem("bad-row", "the file is empty", Span())
    return max(candidates, key=fit)


def _column(header: list[str], name: str, place: Span) -> int:
    exact = [index for index, cell in enumerate(header) if cell == name]
    found = exact or [index for index, cell in enumerate(header) if _key(cell) == _key(name)]
    if len(found) > 1:
        raise Problem(
            "duplicate-name", f"two columns are headed {quote(name)}", place, "rename one"
        )
    if not found:
        headings = listing([quote(clip(cell)) for cell in header if cell], "and")
        message = f"no column is headed {quote(name)}; the headings are {clip(headings, 1000)}"
        raise Problem("unknown-name", message, place, suggest(name, header))
    return found[0]
