"""What the cells of a table hold, where that is not `target` or `target/output`."""

import re
from collections.abc import Collection
from itertools import accumulate, takewhile
from string import digits

from lexgen.errors.diagnostics import Problem
from lexgen.machines.draft import Draft, named
from lexgen.machines.formats.headings import input_in, names_output
from lexgen.machines.formats.textbook import check_own_outputs
from lexgen.storage.sheets import Row

OWN_COLUMNS = ("output", "label")
NO_MOVE = ("-", "–", "—", "∅", "Ø", "ø", "⌀", "φ", "ϕ", "Φ", "{}")


def members(cell: str, states: Collection[str]) -> list[str] | None:
    """The states of a set such as `{p,q}`, if the cell is one."""
    if cell in states or not (cell.startswith("{") and cell.endswith("}")):
        return None
    return [name.strip() for name in cell[1:-1].split(",") if name.strip()]


def _rejoined(row: Row) -> Row:
    """A set that was typed without quotes has been cut at its commas."""
    depths = list(accumulate(cell.startswith("{") - cell.endswith("}") for cell in row.cells))
    if depths[-1] or min(depths) < 0:
        return row
    cells = row.cells[:1]
    for depth, cell in zip(depths, row.cells[1:], strict=False):
        cells.append(f"{cells.pop()},{cell}" if depth else cell)
    return Row(cells, row.place)


def _parts(cell: str) -> list[str]:
    inside = cell[1:-1] if cell[:1] + cell[-1:] == "()" else cell
    return [part.strip() for part in inside.split(",")]


def _warn(draft: Draft, header: Row, message: str, hint: str) -> None:
    draft.warn("ambiguous-table", message, header.place, hint)


def _without_commas(
    header: Row, rows: list[Row], states: Collection[str], draft: Draft | None
) -> list[Row]:
    """`B,0` is a target and an output, and `p,q` a set. The other cells tell which is meant."""
    moves = [at for at, cell in enumerate(header.cells) if at and cell.lower() not in OWN_COLUMNS]
    cells = {row.cell(at): row for row in reversed(rows) for at in moves}
    cells = {cell: row for cell, row in cells.items() if cell not in ("", *NO_MOVE)}
    listed = {cell: _parts(cell) for cell in cells if _is_list(cell) and cell not in states}
    if not listed:
        return rows
    example, (target, *others) = next(reversed(listed.items()))
    as_output, as_set = f"{target}/{','.join(others)}", "{" + ",".join([target, *others]) + "}"
    if not all(name in states for parts in listed.values() for name in parts):
        new = {cell: f"{parts[0]}/{','.join(parts[1:])}" for cell, parts in listed.items()}
        reading, hint = "a target and an output", f"write {as_output}, or a heading `Next state`"
    elif len(listed) < len(cells) or any(len(parts) > 2 for parts in listed.values()):
        new = {cell: "{" + ",".join(parts) + "}" for cell, parts in listed.items()}
        reading, hint = "a set of targets", f"write {as_set}"
    else:
        message = f"{named(example)} could be two targets, or a target and an output"
        hint = f"write {as_set} for two targets, or {as_output} for an output"
        raise Problem("ambiguous-table", message, cells[example].place, hint)
    if draft:
        _warn(draft, header, f"{named(example)} is read as {reading}", f"to settle that, {hint}")
    return [
        Row([new.get(c, c) if at in moves else c for at, c in enumerate(r.cells)], r.place)
        for r in rows
    ]


def _is_list(cell: str) -> bool:
    return "," in cell and cell[0] not in "{'" and "/" not in cell


def _shape(name: str) -> str:
    """What the members of a series share: `a0` for q1 and q2, and `A` for B and C."""
    return re.sub(r"\d+", "0", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", name)))


def _holds_outputs(
    heading: str, values: set[str], inputs: list[str], states: Collection[str]
) -> bool:
    """A column that names no state holds outputs, or else targets that were never declared."""
    if heading.isdigit():  # An input, such as 0 or 1.
        return False
    if all(map(str.isdigit, values)) and not any(map(str.isdigit, states)):
        return True
    is_one_letter = len(heading.rstrip(digits)) == 1
    if is_one_letter and _shape(heading) in map(_shape, inputs):  # The input y, after x.
        return False
    if names_output(heading):
        return True
    # Nothing but the look of the values is left to go by.
    look_like_states = set(map(_shape, values)) <= set(map(_shape, states))
    names_are_words = all(name.isalpha() and len(name) > 1 for name in [*inputs, *states])
    return len(values) > 1 and not (look_like_states or names_are_words)


def _possible_output_column(header: Row, rows: list[Row], states: Collection[str]) -> int | None:
    """A Moore machine's outputs stand last, or first under a heading such as `z`."""
    headings = header.cells
    has_mealy_cells = any("/" in cell for row in rows for cell in row.cells[1:])
    if len(headings) < 3 or has_mealy_cells or "output" in map(str.lower, headings):
        return None
    if names_output(headings[1]) and not names_output(headings[-1]):
        first_names_states = any(row.cell(1) in states for row in rows)
        if not first_names_states:
            return 1
    return None if headings[-1].lower() == "label" else len(headings) - 1


def _name_output_column(
    header: Row, rows: list[Row], states: Collection[str], draft: Draft
) -> None:
    """Head a Moore machine's first or last column `output`, if its cells show it to be that."""
    if (at := _possible_output_column(header, rows, states)) is None:
        return
    headings = header.cells
    heading, inputs = headings[at], headings[1:at] + headings[at + 1 :]
    values = {row.cell(at) for row in rows} - {"", *NO_MOVE}
    targets = {value for value in values if value in states or value[0] in "'{"}
    are_numbers = all(map(str.isdigit, values))
    # Under a heading such as `z`, the output 1 may be the name of a state by chance.
    targets_are_chance = are_numbers and names_output(heading)
    if targets == values or (targets and not targets_are_chance):
        return
    is_acceptor = not are_numbers and any("*" in row.cells[0] for row in rows)
    if not is_acceptor and _holds_outputs(heading, values, inputs, states):
        headings[at] = "output"
        message = f"the column {named(heading)} is read as the states' outputs"
        hint = "to settle that, head it `output`; a * before its name marks an accepting state"
    else:
        message = f"the column {named(heading)} is read as an input, but names no state"
        hint = "if it holds the states' outputs, head it `output`"
    _warn(draft, header, message, hint)


def _outputs_beside_states(table: list[Row], draft: Draft) -> list[Row] | None:
    """From states such as `A/0`."""
    header, *rows = table
    if not all("/" in row.cells[0] and "/" not in "".join(row.cells[1:]) for row in rows):
        return None
    message = f"{named(rows[0].cells[0])} is read as a state and its output"
    _warn(draft, header, message, "to settle that, move the outputs to a column headed `output`")
    joined = [Row([*header.cells, "output"], header.place)]
    for (state, *moves), place in rows:
        name, _, output = state.partition("/")
        joined.append(Row([name.strip(), *moves, output.strip()], place))
    return joined


def _outputs_in_bits(table: list[Row], draft: Draft) -> list[Row] | None:
    """From last columns such as z1 and z2."""
    header, *rows = table

    def holds_bits(at: int) -> bool:
        return names_output(header.cells[at]) and all(row.cells[at] in ("0", "1") for row in rows)

    columns = list(takewhile(holds_bits, reversed(range(2, len(header.cells)))))
    if len(columns) < 2:
        return None
    first = columns[-1]
    check_own_outputs(header, reversed(columns), header.cells[1:first])
    message = f"the columns from {named(header.cells[first])} on are read as the states' outputs"
    _warn(draft, header, message, "to settle that, join them in one column headed `output`")
    body = [Row([*row.cells[:first], "".join(row.cells[first:])], row.place) for row in rows]
    return [Row([*header.cells[:first], "output"], header.place), *body]


def with_outputs_joined(table: list[Row], draft: Draft) -> list[Row]:
    """The table with a Moore machine's outputs in one column."""
    headings, width = table[0].cells, len(table[0].cells)
    if not table[1:] or any(len(row.cells) > width for row in table) or "output" in headings:
        return table
    padded = [Row(list(map(row.cell, range(width))), row.place) for row in table]
    return _outputs_beside_states(padded, draft) or _outputs_in_bits(padded, draft) or table


def without_variables(table: list[Row]) -> list[Row]:
    """The table with `0` for a heading such as `x=0`."""
    (corner, *headings), place = table[0]
    inputs = (input_in(h) if "=" in h[1:-1] and h[0].isalpha() else h for h in headings)
    return [Row([corner, *inputs], place), *table[1:]]


def in_plain_form(
    table: list[Row], states: Collection[str], draft: Draft, has_roles: bool
) -> list[Row]:
    """The table with its outputs after `/` or under `output`, and its sets in braces.

    With `has_roles` its headings have said what the columns hold, and nothing is inferred.
    """
    header, rows = Row(table[0].cells[:], table[0].place), list(map(_rejoined, table[1:]))
    rows = _without_commas(header, rows, states, None if has_roles else draft)
    if not has_roles:
        _name_output_column(header, rows, states, draft)
    return [header, *rows]
