"""Transition tables. A name that would be misread, here or by a spreadsheet, is written as a
Python literal in single quotes."""

import ast
import csv
import io
import re
import warnings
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
from lexgen.machines.formats.textbook import by_headings
from lexgen.machines.generation import describe_move
from lexgen.machines.model import Record, State, Transition, View, check_size
from lexgen.storage.sheets import Dialect, Reading, Row
from lexgen.text.quoting import visible

_EMPTY_MOVE = ("ε", "ϵ", "ɛ", "є", "∈", "λ", "eps", "epsilon", "lambda")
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
    if not edges and (draft := _wholly_plain(as_written, source)):
        return draft
    by_roles, draft = edges or by_headings(rows), Draft(report)
    table = by_roles or with_outputs_joined(as_written, draft)
    states = {_state_in(row.cells[0])[1] for row in table[1:]}
    table = in_plain_form(table, states, draft, has_roles=bool(by_roles))
    _read_plain(table if table == as_written else without_variables(table), draft, sets=True)
    return draft


def _as_lexgen_writes_it(source: Source) -> Draft | None:
    """Under the corner `state` and with its `>`, no name is taken for a heading or a title."""
    delimiter = source.text[len("state") :][:1].strip("\n") or ","
    if not source.text.startswith("state") or delimiter not in ",\t":
        return None
    dialect = Dialect(delimiter)
    rows = Reading(dialect, list(dialect.records(f"{line}\n" for line in source.lines))).rows
    return _wholly_plain(rows, source) if any(r.cells[0].startswith(">") for r in rows) else None


def _wholly_plain(table: list[Row], source: Source) -> Draft | None:
    draft = Draft(Report(source))
    with suppress(Problem, SpecError):
        _read_plain(table, draft, sets=False)
        draft.report.raise_errors()
        if draft.is_complete:
            _warn_of_other_reading(table[0], draft)
            return draft
    return None


def _warn_of_other_reading(header: Row, draft: Draft) -> None:
    """Where states are called 0 and 1, a column of outputs passes for one of targets."""
    suspects = [
        cell for cell in header.cells[1:] if names_output(cell) and cell.lower() != "output"
    ]
    if (
        suspects
        and any(map(str.isdigit, draft.states))
        and any(not c.isalpha() for c in header.cells[1:])
    ):
        message = f"the column {named(suspects[0])} is read as an input, since it names only states"
        hint = "if it holds outputs, head a state's own `output`, or write cells as target/output"
        draft.warn("ambiguous-table", message, header.place, hint)


def _read_plain(table: list[Row], draft: Draft, sets: bool) -> None:
    header, *rows = table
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
    for at in (at for at in columns if sets and header.cells[at].lower() in _EMPTY_MOVE):
        del draft.inputs[columns[at]]
        columns[at] = ""
    for name, at, cell, place in moves:
        targets = members(cell, draft.states) if sets else None
        for target in filter(None, [cell] if targets is None else targets):
            try:
                _read_cell(name, columns[at], target, place, draft)
            except Problem as problem:
                draft.report.add(problem)
    draft.warn_of_missing_outputs()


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


def _protected(name: str, first_in_cell: bool = True) -> str:
    risky = ("'", ">", "→", "*", "=", "+", "-", "@") if first_in_cell else "'"
    is_plain = name and name == name.strip() == visible(name) and not name.startswith(risky)
    if is_plain and not (first_in_cell and ("/" in name or name.lower() in OWN_COLUMNS)):
        return name
    return "'" + visible(name.replace("\\", "\\\\").replace("'", "\\'")) + "'"


def _cell(move: Transition | None) -> str:
    if move is None:
        return ""
    target = describe_move(move._replace(target=move.target and _protected(move.target)))
    return target if move.output is None else f"{target}/{_protected(str(move.output), False)}"


def cells(view: View) -> list[list[str]]:
    """The table of any machine, for a person to read."""
    own = [c for c in OWN_COLUMNS if any(getattr(s, c) is not None for s in view.states.values())]
    rows = [["state", *map(_protected, view.inputs), *own]]
    for name, state in view.states.items():
        marks = (">" if name == view.initial else "") + ("*" if state.accepting else "")
        values = (getattr(state, column) for column in own)
        rows.append(
            [marks + _protected(name)]
            + [_cell(view.step(name, symbol)) for symbol in view.inputs]
            + ["" if value is None else _protected(str(value)) for value in values]
        )
    return rows


def lost_in_table(view: View) -> str | None:
    """What would not come back if the table were read again."""
    if view.stack_move:
        return "push and pop"
    outputs = [part.output for part in view.transitions] + [s.output for s in view.states.values()]
    if any(isinstance(output, Record) for output in outputs):
        return "<output> elements"
    return 'unhandled="stay"' if view.stays else None


def as_csv(rows: list[list[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def write(view: View, delimiter: str = ",") -> str:
    if lost := lost_in_table(view):
        raise view.refusal("cannot-write", f"a table cannot hold {lost}", "a .xml file can")
    return as_csv(cells(view), delimiter)
