"""What the headings of a textbook's table say, in one header row or two."""

import re
from typing import NamedTuple

from lexgen.storage.sheets import Row

_OUTPUT = r"(?:present )?(?:outputs?|out|o/p|actions?|z|y|λ)"
_NEXT = r"(?:next[ _-]?states?|next|n\.?s\.?|[qs] ?[+*]|[qs] ?\(t ?\+ ?1\)|δ)"
_ROLE = re.compile(
    rf"(?:(?P<next>{_NEXT})(?: ?[,/] ?{_OUTPUT})?|{_OUTPUT}\d*)(?![a-z])", re.IGNORECASE
)
PRESENT = re.compile(
    r"((present|current)[ _-]?)?(states?)?( ?\(.*\))?|[pc]\.?s\.?|[qs]( ?\(t\))?", re.IGNORECASE
)
INPUT = re.compile(r"inputs?( ?\(?\w\)?)?|in|i/p|event|symbol|x\d*", re.IGNORECASE)
# What these headings mean above a row of inputs.
_SPANNING = {"input": "Next state", "inputs": "Next state", "f": "Next state", "g": "Output"}
_FILLERS = ("for", "if", "input", "on", "when", "with")
_HEADER_ROWS = 12  # How far down a header is looked for.


class Column(NamedTuple):
    role: str | None  # "next", "output", or None.
    input: str


def names_output(heading: str) -> bool:
    return _read_heading(heading).role == "output"


def input_in(heading: str) -> str:
    """`0` for `x = 0`, `(0)` and `when 0`; `01` for `x=0 y=1`."""
    if "=" in heading[1:-1]:
        *values, last = (part.partition(",")[0].strip(" ()") for part in heading.split("=")[1:])
        return "".join(value.partition(" ")[0].strip(");") for value in values) + last
    words = re.sub(r"[():]", " ", heading).strip(" _,").split()
    return " ".join(word for word in words if word.lower() not in _FILLERS or len(words) == 1)


def _read_heading(heading: str) -> Column:
    heading = " ".join(heading.split())
    if not (found := _ROLE.match(heading)):
        return Column(None, input_in(heading))
    return Column("next" if found["next"] else "output", input_in(heading[found.end() :]))


def _joined(top: Row, bottom: Row) -> list[Column]:
    """The columns under two header rows, of which one gives the roles and the other the inputs."""
    columns, above = [], Column(None, "")
    for index in range(max(len(top.cells), len(bottom.cells))):
        if top.cell(index) or not bottom.cell(index):  # Else the last heading spans this one.
            above = _read_heading(top.cell(index))
        if above.role:
            columns.append(Column(above.role, input_in(bottom.cell(index))))
        else:
            below = _read_heading(bottom.cell(index))
            columns.append(Column(below.role, above.input if below.role else top.cell(index)))
    return columns


def find_header(rows: list[Row]) -> tuple[int, list[Column]] | None:
    """The index of the header's last row, and its columns."""
    for index, row in enumerate(rows[:_HEADER_ROWS]):
        columns = list(map(_read_heading, row.cells))
        inputs = [column.input for column in columns[1:] if column.role == "next"]
        below = rows[index + 1] if index + 1 < len(rows) else None
        if not inputs:
            if below and not below.cells[0] and row.cell(1).lower() in _SPANNING:
                top = Row([_SPANNING.get(cell.lower(), cell) for cell in row.cells], row.place)
                return index + 1, _joined(top, below)
            continue
        corner = below.cells[0] if below else ""
        lacks_input = not corner and INPUT.fullmatch(row.cells[0])
        if below and PRESENT.fullmatch(corner) and len(corner) != 1 and not lacks_input:
            return index + 1, _joined(row, below)
        if index and len(set(inputs)) < len(inputs):
            return index, _joined(rows[index - 1], row)
        # Inputs may be called `next` and `next page`, so that word alone proves nothing.
        has_outputs = any(column.role == "output" for column in columns[1:])
        is_pivot = any(map(INPUT.fullmatch, row.cells))
        if (any(inputs) or is_pivot) and (has_outputs or is_pivot or "=" in "".join(row.cells)):
            return index, [
                c if c.role else Column(None, row.cell(n)) for n, c in enumerate(columns)
            ]
    return None
