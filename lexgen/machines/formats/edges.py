"""Tables with a row for each transition, rewritten with a row for each state."""

import re
from collections import defaultdict

from lexgen.errors.diagnostics import Problem, Span
from lexgen.machines.draft import named
from lexgen.machines.formats.sheet import split_marks
from lexgen.machines.model import check_size
from lexgen.storage.sheets import Row

# The headings that programs write, without case, spaces and underscores, and without `state`.
_ROLES = {
    "source": ("", "source", "src", "from", "current", "origin", "start"),
    "input": ("trigger", "symbol", "event", "on", "input", "in", "read", "char", "letter", "label"),
    "target": ("dest", "destination", "dst", "to", "target", "next", "new", "end"),
    "output": ("output", "out", "action"),
}
_ROLE_OF = {heading: role for role, headings in _ROLES.items() for heading in headings}
_EVERY_STATE = "*"  # That has no row of its own for the input.
_HEADER_ROWS = 12  # How far down a header is looked for.


def check_widths(body: list[Row], width: int) -> None:
    for row in body:
        if len(row.cells) > width:
            message = f"this row has {len(row.cells)} cells, and the header {width}"
            raise Problem("bad-row", message, row.place, "a cell with a separator needs quotes")


def no_input(row: Row) -> Problem:
    hint = "fill it in; a space is written ' ', with the quotes"
    return Problem("bad-row", "this row names no input", row.place, hint)


class Pivot:
    """Collects transitions. Several on one input become a set, if they have no outputs."""

    def __init__(self, header: Row) -> None:
        self._header = header
        self._states: dict[str, tuple[str, Span]] = {}  # Their marks, and their first row.
        self._inputs: dict[str, None] = {}
        self._cells: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)

    def add_state(self, cell: str, place: Span) -> str:
        """Any of a state's rows may mark it. Returns its name."""
        if cell == _EVERY_STATE:
            return cell
        marks, name = split_marks(cell)
        known, place = self._states.get(name, ("", place))
        self._states[name] = known if marks in known else marks + known, place
        return name

    def add_move(self, state: str, symbol: str, cell: str, place: Span) -> None:
        self._inputs[symbol] = None
        cells = self._cells[state, symbol]
        if cell:
            cells[cell] = None
        if len(cells) > 1 and any(set("/{") & set(cell) for cell in cells):
            message = f"the state {named(state)} has two rows for {named(symbol)}"
            raise Problem("duplicate-name", message, place, "remove one")

    def rows(self) -> list[Row]:
        check_size(len(self._states), len(self._inputs), self._header.place)
        # In quotes, an input is not taken for a column of the state's own, or for `x=0`.
        headings = (
            repr(s) if re.match(r"(?i)output$|label$|\w.*=.", s) else s for s in self._inputs
        )
        table = [Row(["state", *headings], self._header.place)]
        for name, (marks, place) in self._states.items():
            targets = (
                self._cells.get((name, symbol), self._cells.get((_EVERY_STATE, symbol), {}))
                for symbol in self._inputs
            )
            cells = ("{" + ",".join(t) + "}" if len(t) > 1 else "".join(t) for t in targets)
            table.append(Row([marks + name, *cells], place))
        return table


def _roles(header: Row) -> dict[str, int] | None:
    """The column of each role, if the row has headings for a source, an input and a target."""
    keys = [re.sub(r"[ _-]|state", "", cell.lower()) if cell else "?" for cell in header.cells]
    roles: dict[str, int] = {}
    for at, key in sorted(enumerate(keys), key=lambda pair: pair[1] == "label"):
        if key in _ROLE_OF:
            roles.setdefault(_ROLE_OF[key], at)
    if not {"source", "input", "target"} <= roles.keys():
        return None
    # Under the corner `state`, `on` and `next` may well be inputs. `textbook.py` reads the rest.
    is_plain = not keys[roles["source"]] and keys[roles["target"]] in ("next", "new", "end")
    return None if is_plain else roles


def from_edge_list(rows: list[Row]) -> list[Row] | None:
    """The table in its plain form, if it has headings such as `source,trigger,dest`."""
    found = ((at, _roles(row)) for at, row in enumerate(rows[:_HEADER_ROWS]))
    first, roles = next((pair for pair in found if pair[1]), (0, None))
    if not roles:
        return None
    header, *body = rows[first:]
    check_widths(body, len(header.cells))
    for at, heading in enumerate(header.cells):
        if heading and at not in roles.values():  # A column with no heading is an index.
            hint = (
                "a row for each transition has a source, an input, a target and perhaps an output"
            )
            raise Problem(
                "ambiguous-table", f"the column {named(heading)} has no use", header.place, hint
            )
    table, state = Pivot(header), ""
    for row in body:
        source, symbol, target, output = (row.cell(roles[r]) if r in roles else "" for r in _ROLES)
        state = table.add_state(source or state, row.place)
        if target and not symbol:
            raise no_input(row)
        if target:
            name = split_marks(target)[1]
            table.add_move(state, symbol, f"{name}/{output}" if output else name, row.place)
    for row in body:  # A state with no way out has no row of its own.
        if split_marks(target := row.cell(roles["target"]))[1].strip("-"):
            table.add_state(target, row.place)
    return table.rows()
