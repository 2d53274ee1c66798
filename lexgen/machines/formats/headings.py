"""Tables whose headings say `Next state` and `Output`, rewritten with one column for each input."""

import re
from itertools import product
from typing import NamedTuple

from lexgen.diagnostics import Problem
from lexgen.machines.draft import named
from lexgen.machines.model import check_size
from lexgen.sheets import Row

_OUTPUT = r"(?:present )?(?:outputs?|out|o/p|z|y|λ)"
_NEXT = r"(?:next[ _-]?states?|next|n\.?s\.?|[qs] ?[+*]|[qs] ?\(t ?\+ ?1\)|δ)"
_ROLE = re.compile(
    rf"(?:(?P<next>{_NEXT})(?: ?[,/] ?{_OUTPUT})?|{_OUTPUT}\d*)(?![a-z])", re.IGNORECASE
)
_PRESENT = re.compile(
    r"((present|current)[ _-]?)?(states?)?( ?\(.*\))?|[pc]\.?s\.?|[qs]( ?\(t\))?", re.IGNORECASE
)
_INPUT = re.compile(r"inputs?( ?\(?\w\)?)?|in|i/p|x", re.IGNORECASE)
_FILLERS = ("for", "if", "input", "on", "when", "with")
_HEADER_ROWS = 12  # How far down a header is looked for.


class _Column(NamedTuple):
    role: str | None  # "next", "output", or None.
    input: str


def names_output(heading: str) -> bool:
    return _read_heading(heading).role == "output"


def input_in(heading: str) -> str:
    """`0` for `x = 0`, `(0)` and `when 0`."""
    if "=" in heading[1:-1]:
        return "".join(
            part.split("=")[-1].strip(" ()") for part in heading.split(",") if "=" in part
        )
    words = re.sub(r"[():]", " ", heading).strip(" _,").split()
    return " ".join(word for word in words if word.lower() not in _FILLERS or len(words) == 1)


def _read_heading(heading: str) -> _Column:
    heading = " ".join(heading.split())
    if not (found := _ROLE.match(heading)):
        return _Column(None, input_in(heading))
    return _Column("next" if found["next"] else "output", input_in(heading[found.end() :]))


def _cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _joined(top: Row, bottom: Row) -> list[_Column]:
    """The columns under two header rows, of which one gives the roles and the other the inputs."""
    columns, above = [], _Column(None, "")
    for index in range(max(len(top.cells), len(bottom.cells))):
        if _cell(top, index) or not _cell(bottom, index):  # Else the last heading spans this one.
            above = _read_heading(_cell(top, index))
        if above.role:
            columns.append(_Column(above.role, input_in(_cell(bottom, index))))
        else:
            below = _read_heading(_cell(bottom, index))
            columns.append(_Column(below.role, above.input if below.role else _cell(top, index)))
    return columns


def _find_header(rows: list[Row]) -> tuple[int, list[_Column]] | None:
    """The index of the header's last row, and its columns."""
    for index, row in enumerate(rows[:_HEADER_ROWS]):
        columns = list(map(_read_heading, row.cells))
        inputs = [column.input for column in columns[1:] if column.role == "next"]
        if not inputs:
            continue
        below = rows[index + 1] if index + 1 < len(rows) else None
        if below and _PRESENT.fullmatch(below.cells[0]) and len(below.cells[0]) != 1:
            return index + 1, _joined(row, below)
        if index and len(set(inputs)) < len(inputs):
            return index, _joined(rows[index - 1], row)
        # Inputs may be called `next` and `next page`, so that word alone proves nothing.
        has_outputs = any(column.role == "output" for column in columns[1:])
        is_pivot = any(map(_INPUT.fullmatch, row.cells[1:]))
        if (any(inputs) or is_pivot) and (has_outputs or is_pivot or "=" in "".join(row.cells)):
            return index, [
                c if c.role else _Column(None, _cell(row, n)) for n, c in enumerate(columns)
            ]
    return None


def _bits(text: str) -> str | None:
    """A string of bits, with `-` for each that does not matter, if the text is one."""
    return None if text.strip("01xXdD-–—") else "".join(c if c in "01" else "-" for c in text)


def _with_free_bits(rows: list[Row], columns: list[int]) -> list[Row]:
    """Where some columns hold only bits, `X` and its like become `-`."""
    values = {_cell(row, at) for row in rows for at in columns}
    if None in map(_bits, values) or not set("".join(values)) & set("01"):
        return rows
    return [
        Row([_bits(c) or "" if at in columns else c for at, c in enumerate(r.cells)], r.place)
        for r in rows
    ]


def _with_output(target: str, output: str) -> str:
    """With no target there is no transition, and so no output."""
    return f"{target}/{output}" if output and target.strip("-–—") else target


def by_headings(rows: list[Row]) -> list[Row] | None:
    """The table in its plain form, or None if it has no such headings."""
    if not (found := _find_header(rows)):
        return None
    last, columns = found
    first = next(
        (
            at
            for at, c in enumerate(columns)
            if c.input and not c.role and _PRESENT.fullmatch(c.input)
        ),
        0,
    )
    if first and columns[0].role:  # The states stand further to the right.
        order = [first, *(at for at in range(len(columns)) if at != first)]
        rows = [
            Row([*(_cell(row, at) for at in order), *row.cells[len(order) :]], row.place)
            for row in rows
        ]
        columns = [columns[at] for at in order]
    header, body, numbered = rows[last], rows[last + 1 :], list(enumerate(columns))[1:]
    for row in body:
        if len(row.cells) > len(columns):
            message = f"this row has {len(row.cells)} cells, and the header {len(columns)}"
            raise Problem("bad-row", message, row.place, "a cell with a separator needs quotes")
    targets = [(at, column.input) for at, column in numbered if column.role == "next"]
    outputs = [(at, column.input) for at, column in numbered if column.role == "output"]
    others = [(at, column.input) for at, column in numbered if not column.role]
    body = _with_free_bits(body, [at for at, _ in outputs])
    if len(targets) == len(others) == 1 and _INPUT.fullmatch(others[0][1]):
        return _pivoted(header, body, others[0][0], targets[0][0], [at for at, _ in outputs])
    inputs = [symbol for _, symbol in targets]
    stray = [name for _, name in others if name.lower() != "label"]
    stray += (
        _cell(header, at)
        for at, symbol in outputs
        if "=" in _cell(header, at) and symbol not in inputs
    )
    if stray or not all(inputs):
        message = f"the column {named(stray[0] if stray else 'Next state')} belongs to no input"
        hint = "write headings such as `Next state x=0` and `Output x=0`, or `Output` alone"
        raise Problem("ambiguous-table", message, header.place, hint)
    own = [at for at, symbol in outputs if symbol not in inputs]

    def plain(row: Row) -> list[str]:
        given = ["".join(_cell(row, at) for at, of in outputs if of == symbol) for symbol in inputs]
        moves = [
            _with_output(_cell(row, at), output)
            for (at, _), output in zip(targets, given, strict=True)
        ]
        return [
            row.cells[0],
            *moves,
            "".join(_cell(row, at) for at in own),
            *(_cell(row, at) for at, _ in others),
        ]

    headings = ["state", *inputs, "output", *(name for _, name in others)]
    return [Row(headings, header.place), *(Row(plain(row), row.place) for row in body)]


def _pivoted(
    header: Row, body: list[Row], symbol: int, target: int, outputs: list[int]
) -> list[Row]:
    """From a row for each transition. An empty first cell repeats the state above."""
    with_bits = _with_free_bits(body, [symbol])

    def meanings(row: Row) -> list[str]:
        text = _cell(row, symbol)
        if with_bits is body:
            return [text]
        check_size(len(body), 2 ** text.count("-"), row.place)
        return list(map("".join, product(*("01" if bit == "-" else bit for bit in text))))

    inputs = {name: 0 for row in with_bits for name in meanings(row)}
    inputs = {name: at for at, name in enumerate(inputs, 1)}
    check_size(len({row.cells[0] for row in body}), len(inputs), header.place)
    states: dict[str, Row] = {}
    state = ""
    for row in with_bits:
        if (state := row.cells[0] or state) not in states:
            states[state] = Row([state, *[""] * len(inputs)], row.place)
        cells, output = states[state].cells, "".join(_cell(row, at) for at in outputs)
        for name in meanings(row):
            if cells[inputs[name]]:
                message = f"the state {named(state)} has two rows for {named(name)}"
                raise Problem("duplicate-name", message, row.place, "remove one")
            cells[inputs[name]] = _with_output(_cell(row, target), output)
    return [Row(["state", *inputs], header.place), *states.values()]
