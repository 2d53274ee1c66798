"""Finds a machine's table among the rows of a CSV file."""

import re
from itertools import pairwise

from lexgen.errors.diagnostics import Problem, Source, Span
from lexgen.storage.sheets import DELIMITERS, Dialect, Reading, Row, readings

_CORNERS = ("state", "states")
_MARKS = re.compile(r"(?:(?:->|>|→|\*)\s*)*")


def split_marks(cell: str) -> tuple[str, str]:
    """The marks of an initial or accepting state, and the rest of its cell."""
    marks = (_MARKS.match(cell) or [""])[0]
    return marks, cell[len(marks) :]


def read_sheet(source: Source) -> list[Row]:
    """The rows and columns that are not empty."""
    lines, dialects = [f"{line}\n" for line in source.lines], list(map(Dialect, DELIMITERS))
    return without_empty_columns(readings(lines, dialects, _has_corner)[0].rows)


def find_table(rows: list[Row]) -> list[Row]:
    """The header and the rows below it, with the states in the first column."""
    return _states_first(without_empty_columns(_from_header(rows)))


def _states_first(rows: list[Row]) -> list[Row]:
    """Move a column headed `state` to the front, if the first one has another heading."""
    headings = [cell.lower() for cell in rows[0].cells]
    if headings[0] in ("", *_CORNERS) or "state" not in headings:
        return rows
    return with_column_first(rows, headings.index("state"))


def with_column_first(rows: list[Row], at: int) -> list[Row]:
    order = [at, *range(at)]
    return [Row([*map(row.cell, order), *row.cells[at + 1 :]], row.place) for row in rows]


def _has_corner(reading: Reading) -> tuple[bool]:
    """Whether a delimiter brings out the heading `state`, and parts more than that one row."""
    rows = list(filter(None, reading.cells))
    is_parted = len(rows) < 3 or sum(len(row) > 1 for row in rows) > 1
    return (is_parted and any(row[0].lower() in _CORNERS for row in rows[:5]),)


def without_empty_columns(rows: list[Row]) -> list[Row]:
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
