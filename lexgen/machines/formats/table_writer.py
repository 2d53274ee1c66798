"""Writes transition tables. A name that would be misread, here or by a spreadsheet, is written as a
Python literal in single quotes."""

import csv
import io

from lexgen.machines.formats.cells import OWN_COLUMNS
from lexgen.machines.formats.table import LIKE_EMPTY_MOVE, are_numbers
from lexgen.machines.formats.textbook import as_bits
from lexgen.machines.generation import describe_move
from lexgen.machines.model import Output, Record, Transition, View
from lexgen.text.quoting import visible


def _protected(name: str, first_in_cell: bool = True) -> str:
    risky = ("'", ">", "→", "*", "=", "+", "-", "@") if first_in_cell else "'"
    is_plain = name and name == name.strip() == visible(name) and not name.startswith(risky)
    if is_plain and not (first_in_cell and ("/" in name or name.lower() in OWN_COLUMNS)):
        return name
    return _literal(name)


def _literal(name: str) -> str:
    return "'" + visible(name.replace("\\", "\\\\").replace("'", "\\'")) + "'"


def cells(view: View) -> list[list[str]]:
    """The table of any machine, for a person to read."""
    given = [part.output for part in view.transitions] + [s.output for s in view.states.values()]
    has_bits = are_numbers({str(output) for output in given if output is not None})

    def heading(symbol: str) -> str:
        return _literal(symbol) if symbol.lower() in LIKE_EMPTY_MOVE else _protected(symbol)

    def shown(output: Output | None, first_in_cell: bool) -> str:
        text = "" if output is None else str(output)
        if has_bits and as_bits(text) not in (None, text):
            return _literal(text)
        return "" if output is None else _protected(text, first_in_cell)

    def cell(move: Transition | None) -> str:
        if move is None:
            return ""
        target = describe_move(move._replace(target=move.target and _protected(move.target)))
        return target if move.output is None else f"{target}/{shown(move.output, False)}"

    own = [c for c in OWN_COLUMNS if any(getattr(s, c) is not None for s in view.states.values())]
    rows = [["state", *map(heading, view.inputs), *own]]
    for name, state in view.states.items():
        marks = (">" if name == view.initial else "") + ("*" if state.accepting else "")
        label = "" if state.label is None else _protected(state.label)
        values = {"output": shown(state.output, True), "label": label}
        moves = (cell(view.step(name, symbol)) for symbol in view.inputs)
        rows.append([marks + _protected(name), *moves, *map(values.__getitem__, own)])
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
