"""Finds the table in a CSV file as spreadsheets save it and people type it."""

import csv
from itertools import pairwise
from typing import NamedTuple

from lexgen.diagnostics import Problem, Source, Span

_DELIMITERS = ",;\t"
_CORNERS = ("state", "states")
_LAST_LINE = "\0end"


class Row(NamedTuple):
    cells: list[str]  # Stripped, and with no empty one at the end.
    place: Span


def read_sheet(source: Source) -> list[Row]:
    """The header and the rows below it, without titles, empty rows and empty columns."""
    readings = [_rows(source, delimiter) for delimiter in _DELIMITERS]
    rows, closed = max(readings, key=lambda reading: _fit(reading[0]))
    if not closed:
        hint = 'end the cell with ", and double each " inside it'
        raise Problem("unclosed", "a quote in this row is never closed", rows[-1].place, hint)
    rows = _from_header(_without_empty_columns(rows))
    return _states_first(_without_empty_columns(rows))


def _states_first(rows: list[Row]) -> list[Row]:
    """Move a column headed `state` to the front, if the first one has another heading."""
    headings = [cell.lower() for cell in rows[0].cells]
    if headings[0] in ("", *_CORNERS) or "state" not in headings:
        return rows
    at = headings.index("state")
    padded = (Row(cells + [""] * (at + 1 - len(cells)), place) for cells, place in rows)
    return [Row([cells[at], *cells[:at], *cells[at + 1 :]], place) for cells, place in padded]


def _rows(source: Source, delimiter: str) -> tuple[list[Row], bool]:
    """The rows, and whether the last one ends outside quotes."""
    lines = [f"{line}\n" for line in (*source.lines, _LAST_LINE)]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(cells, Span(line, 1)))
            line = reader.line_num + 1
    except csv.Error:  # A field is huge: with this delimiter, a quote has run away.
        return [*rows, Row([""], Span(line, 1))], False
    closed = rows[-1].cells == [_LAST_LINE]
    return rows[: len(rows) - closed], closed


def _fit(rows: list[Row]) -> tuple[bool, int, int]:
    """How well a delimiter explains the file."""
    titled = any(row.cells[0].lower() in _CORNERS for row in rows[:5])
    return titled, sum(len(row.cells) > 1 for row in rows), sum(len(row.cells) for row in rows)


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = {index for row in rows for index, cell in enumerate(row.cells) if cell}
    return [Row([c for i, c in enumerate(row.cells) if i in used], row.place) for row in rows]


def _from_header(rows: list[Row]) -> list[Row]:
    wide = [
        index
        for index, row in enumerate(rows)
        if len(row.cells) > 1 or row.cells[0].lower() in _CORNERS
    ]
    if not wide:
        hint = "write a header such as state,0,1 and then a row for each state"
        raise Problem(
            "bad-row", "no row has cells parted by commas, semicolons or tabs", Span(), hint
        )
    states = {row.cells[0].lstrip("->→* ") for row in rows}
    for index, below in pairwise(wide):
        if below == len(rows) - 1 or not _is_title(rows[index].cells, rows[below].cells, states):
            return rows[index:]
    return rows[wide[-1] :]


def _is_title(cells: list[str], below: list[str], states: set[str]) -> bool:
    """Whether a row with several cells is a title all the same, because the header follows it."""
    if cells[0].lower() in _CORNERS and len(cells) > 1:
        return False
    names_no_state = not any(cell.partition("/")[0].strip() in states for cell in below[1:] if cell)
    if not below[0] and cells[0]:
        return names_no_state
    if below[0].lower() in _CORNERS:
        return names_no_state or len(cells) < len(below)
    is_unmarked = not below[0].startswith((">", "->", "→", "*"))
    return len(cells) < len(below) and names_no_state and is_unmarked and "/" not in below[-1]
