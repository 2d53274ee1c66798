"""Reads transition tables. A name in single quotes is a Python literal."""

import ast
import re
import warnings
from collections.abc import Collection
from contextlib import suppress

from lexgen.errors.diagnostics import Problem, Report, Source, Span, SpecError
from lexgen.machines.draft import Draft, named
from lexgen.machines.formats.cells import (
    NO_MOVE,
    OWN_COLUMNS,
    in_plain_form,
    members,
    with_outputs_joined,
    without_variables,
)
from lexgen.machines.formats.edges import from_edge_list
from lexgen.machines.formats.headings import names_output
from lexgen.machines.formats.sheet import find_table, read_sheet, split_marks
from lexgen.machines.formats.textbook import are_bits, as_bits, by_headings
from lexgen.machines.model import State, Transition, check_size
from lexgen.storage.sheets import Dialect, Reading, Row

_EMPTY_MOVE = ("ε", "ϵ", "ɛ", "λ")
LIKE_EMPTY_MOVE = (*_EMPTY_MOVE, "є", "∈", "eps", "epsilon", "lambda")
_QUOTED = r"'(?:[^'\\\n]|\\.)*'"
_CELL = re.compile(rf"({_QUOTED}(?=\s*(?:/|$))|[^/]*)\s*(?:/(.*))?", re.DOTALL)


def _name(cell: str) -> str:
    cell = cell.strip()
    try:
        with warnings.catch_warnings(action="error"):
            return str(ast.literal_eval(cell)) if re.fullmatch(_QUOTED, cell) else cell
    except (SyntaxError, ValueError):
        return cell


def read(source: Source, report: Report) -> Draft:
    """But for a list of edges, a table that makes full sense in the plain form is that."""
    if draft := _as_lexgen_writes_it(source):
        return draft
    rows = read_sheet(source)
    as_written, edges = find_table(rows), from_edge_list(rows)
    if not edges and (draft := _wholly_plain(as_written, source, _EMPTY_MOVE)):
        return draft
    by_roles, draft = edges or by_headings(rows), Draft(report)
    table = by_roles or with_outputs_joined(as_written, draft)
    states = {_state_in(row.cells[0])[1] for row in table[1:]}
    table = in_plain_form(table, states, draft, has_roles=bool(by_roles))
    table = table if table == as_written else without_variables(table)
    _read_plain(table, draft, _EMPTY_MOVE, sets=True)
    return draft


def _as_lexgen_writes_it(source: Source) -> Draft | None:
    """Under the corner `state` and with its `>`, no name is taken for a heading or a title."""
    delimiter = source.text[len("state") :][:1].strip("\n") or ","
    if not source.text.startswith("state") or delimiter not in ",\t":
        return None
    dialect = Dialect(delimiter)
    rows = Reading(dialect, list(dialect.records(f"{line}\n" for line in source.lines))).rows
    is_marked = any(row.cells[0].startswith(">") for row in rows)
    # Releases up to 0.4 wrote the input ε without quotes.
    return _wholly_plain(rows, source, empty_moves=()) if is_marked else None


def _wholly_plain(table: list[Row], source: Source, empty_moves: Collection[str]) -> Draft | None:
    draft = Draft(Report(source))
    with suppress(Problem, SpecError):
        _read_plain(table, draft, empty_moves, sets=False)
        draft.report.raise_errors()
        if draft.is_complete:
            _warn_of_other_reading(table[0], draft)
            return draft
    return None


def _warn_of_other_reading(header: Row, draft: Draft) -> None:
    """Where states are called 0 and 1, a column of outputs passes for one of targets."""
    suspects = [cell for cell in header.cells[1:] if names_output(cell) and cell in draft.inputs]
    if (
        suspects
        and any(map(str.isdigit, draft.states))
        and any(not c.isalpha() for c in header.cells[1:])
    ):
        message = f"the column {named(suspects[0])} is read as an input, since it names only states"
        hint = "if it holds outputs, head a state's own `output`, or write cells as target/output"
        draft.warn("ambiguous-table", message, header.place, hint)


def _read_plain(table: list[Row], draft: Draft, empty_moves: Collection[str], sets: bool) -> None:
    outputs = _outputs_in(table)
    header, *rows = _with_free_outputs(table, outputs)
    columns = _columns(header, draft)
    check_size(len(rows), len(columns), header.place)
    declared = []
    for row in rows:
        with draft.report.collecting():
            declared.append((_read_state(row, header, draft), row))
    moves = [
        (name, at, r.cells[at], r.place)
        for name, r in declared
        for at in columns
        if r.cells[at : at + 1]
    ]
    sets = sets and any(members(cell, draft.states) for _, _, cell, _ in moves)
    is_acceptor = any(s.accepting for s in draft.states.values()) and not outputs
    for at in (at for at in columns if header.cells[at].lower() in LIKE_EMPTY_MOVE):
        if sets or (is_acceptor and header.cells[at].lower() in empty_moves):
            del draft.inputs[columns[at]]
            columns[at] = ""
        elif is_acceptor:
            message = f"the column {named(columns[at])} is read as an input, and not as empty moves"
            hint = "put its heading in single quotes; for empty moves, write one cell as a set, {q}"
            draft.warn("ambiguous-table", message, header.place, hint)
    for name, at, cell, place in moves:
        targets = members(cell, draft.states) if sets else None
        for target in filter(None, [cell] if targets is None else targets):
            try:
                _read_cell(name, columns[at], target, place, draft)
            except Problem as problem:
                draft.report.add(problem)
    draft.warn_of_missing_outputs()


def _outputs_in(table: list[Row]) -> dict[tuple[int, int], str]:
    """Each output as it is written, by the row and the column of the cell that it ends."""
    states = {_state_in(row.cells[0])[1] for row in table[1:]}
    found = {}
    for number, row in enumerate(table[1:], 1):
        for at, cell in enumerate(row.cells[1:], 1):
            if (heading := table[0].cell(at).lower()) == "output":
                found[number, at] = cell
            elif heading != "label" and "/" in cell and cell not in states:
                found[number, at] = (
                    (parts[2] or "").strip() if (parts := _CELL.fullmatch(cell)) else ""
                )
    return {place: output for place, output in found.items() if output}


def are_numbers(outputs: Collection[str]) -> bool:
    """Whether they are bits or whole numbers, among which `X` and its like are free."""
    return are_bits(["0" if output.isdigit() else output for output in outputs])


def _with_free_outputs(table: list[Row], outputs: dict[tuple[int, int], str]) -> list[Row]:
    """Among such outputs, `X` and its like become `-`, unless they are in quotes."""
    if not are_numbers(set(map(_name, outputs.values()))):
        return table
    table = [Row(row.cells[:], row.place) for row in table]
    for (number, at), output in outputs.items():
        cells = table[number].cells
        cells[at] = cells[at].removesuffix(output) + (as_bits(output) or output)
    return table


def _columns(header: Row, draft: Draft) -> dict[int, str]:
    """The input of each column that has one."""
    columns, seen = {}, set()
    for index, cell in enumerate(header.cells[1:], 1):
        own = cell.lower() in OWN_COLUMNS
        name = cell.lower() if own else _name(cell)
        if not name:
            message = f"column {index + 1} of the table has cells but no heading"
            hint = "name its input in the header; a space is written ' ', with the quotes"
            raise Problem("bad-row", message, header.place, hint)
        if (own, name) in seen:
            message = f"two columns are headed {named(name)}"
            raise Problem("duplicate-name", message, header.place, "each input has one column")
        seen.add((own, name))
        if not own:
            columns[index], draft.inputs[name] = name, None
    return columns


def _state_in(cell: str) -> tuple[str, str]:
    """The marks and the name."""
    marks, rest = split_marks(cell)
    return marks, _name(rest)


def _read_state(row: Row, header: Row, draft: Draft) -> str:
    if len(row.cells) > len(header.cells):
        message = f"this row has {len(row.cells)} cells, and the header {len(header.cells)}"
        hint = f"the header is line {header.place.line}; a cell with a separator in it needs quotes"
        hint += ", and a space as a heading is written ' '"
        raise Problem("bad-row", message, row.place, hint)
    marks, name = _state_in(row.cells[0])
    if not name:
        raise Problem("bad-row", "this row names no state", row.place, "put it in the first column")
    own = {
        heading.lower(): _name(cell)
        for heading, cell in zip(header.cells[1:], row.cells[1:], strict=False)
        if cell and heading.lower() in OWN_COLUMNS
    }
    draft.add_state(State(name, "*" in marks, own.get("label"), own.get("output")), row.place)
    if ">" in marks or "→" in marks:
        draft.set_initial(name, row.place)
    return name


def _read_cell(source: str, symbol: str, cell: str, place: Span, draft: Draft) -> None:
    target, output = cell, None
    if (cell not in draft.states or cell.startswith("'")) and (parts := _CELL.fullmatch(cell)):
        if parts[1].strip() in NO_MOVE and parts[1].strip() not in draft.states:
            if parts[2] and parts[2].strip() not in NO_MOVE:
                message = f"the cell {named(cell)} has an output but no target"
                raise Problem("bad-row", message, place, "name a target, or leave the cell empty")
            return
        target, output = _name(parts[1]), _name(parts[2]) if parts[2] else None
    if not target:
        message = f"the cell {named(cell)} names no target"
        raise Problem("bad-row", message, place, "write target or target/output")
    draft.add_transition(Transition(source, symbol, target, output), place)
