"""What the cells of a table hold, where that is not `target` or `target/output`."""

from collections.abc import Collection
from itertools import accumulate

from lexgen.diagnostics import Problem
from lexgen.machines.draft import Draft, named
from lexgen.machines.formats.headings import input_in, names_output
from lexgen.machines.formats.textbook import check_own_outputs
from lexgen.sheets import Row

OWN_COLUMNS = ("output", "label")
_FINAL = ("accept", "final")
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


def _without_commas(header: Row, rows: list[Row], states: Collection[str]) -> list[Row]:
    """`B,0` is a target and an output, and `p,q` a set. The other cells tell which is meant."""
    moves = [at for at, cell in enumerate(header.cells) if at and cell.lower() not in OWN_COLUMNS]
    cells = {row.cell(at): row for row in reversed(rows) for at in moves}
    cells = {cell: row for cell, row in cells.items() if cell not in ("", *NO_MOVE)}
    listed = {
        c: _parts(c)
        for c in cells
        if "," in c and c not in states and c[0] not in "{'" and "/" not in c
    }
    if not listed:
        return rows
    if not all(name in states for parts in listed.values() for name in parts):
        new = {cell: f"{parts[0]}/{','.join(parts[1:])}" for cell, parts in listed.items()}
    elif len(listed) < len(cells) or any(len(parts) > 2 for parts in listed.values()):
        new = {cell: "{" + ",".join(parts) + "}" for cell, parts in listed.items()}
    else:
        cell, (target, other) = listed.popitem()
        message = f"{named(cell)} could be two targets, or a target and an output"
        hint = f"write {{{target},{other}}} for two targets, or {target}/{other} for an output"
        raise Problem("ambiguous-table", message, cells[cell].place, hint)
    return [
        Row([new.get(c, c) if at in moves else c for at, c in enumerate(r.cells)], r.place)
        for r in rows
    ]


def _name_output_column(
    header: Row, rows: list[Row], states: Collection[str], draft: Draft
) -> None:
    """Head a Moore machine's first or last column `output`, if its cells show it to be that."""
    if len(header.cells) < 3:
        return
    is_first = names_output(header.cells[1]) and not names_output(header.cells[-1])
    is_first = is_first and not any(row.cells[1] in states for row in rows if row.cells[1:])
    at = 1 if is_first else len(header.cells) - 1
    heading = header.cells[at]
    values = {row.cell(at) for row in rows} - {"", *NO_MOVE}
    has_outputs = "output" in map(str.lower, header.cells) or any(
        "/" in c for r in rows for c in r.cells[1:]
    )
    if has_outputs or heading.lower() in OWN_COLUMNS or any(members(v, states) for v in values):
        return
    strangers = {value for value in values if value not in states and value[0] != "'"}
    accepts = any("*" in row.cells[0] for row in rows)
    are_numbers = all(value.isdigit() for value in values) and not heading.isdigit()
    if strangers and are_numbers and (names_output(heading) or not any(map(str.isdigit, states))):
        header.cells[at] = "output"
    elif strangers and strangers == values:
        if not (accepts or heading.isdigit()) and (len(values) > 1 or names_output(heading)):
            header.cells[at] = "output"
        else:
            message = f"the column {named(heading)} is read as an input, but names no state"
            hint = "if it holds the states' outputs, head it `output`"
            draft.note("ambiguous-table", message, header.place, hint)
    is_plain = names_output(heading) or (are_numbers and not heading.lower().startswith(_FINAL))
    if header.cells[at] != heading and not is_plain:
        message = f"the column {named(heading)} names no state, so it is read as the outputs"
        hint = "if that is meant, head it `output`; a * before its name marks an accepting state"
        draft.note("ambiguous-table", message, header.place, hint)


def with_outputs_joined(table: list[Row]) -> list[Row]:
    """A Moore machine's outputs in one column, from `A/0` as a state or from columns z1, z2."""
    header, *rows = table
    width = len(header.cells)
    padded = [Row(row.cells + [""] * (width - len(row.cells)), row.place) for row in rows]
    if not rows or any(len(row.cells) > width for row in rows) or "output" in header.cells:
        return table
    if all("/" in row.cells[0] and "/" not in "".join(row.cells[1:]) for row in padded):
        halves = ((row, *row.cells[0].partition("/")[::2]) for row in padded)
        body = [
            Row([name.strip(), *row.cells[1:], output.strip()], row.place)
            for row, name, output in halves
        ]
        return [Row([*header.cells, "output"], header.place), *body]
    first = width
    while (
        first > 2
        and names_output(header.cells[first - 1])
        and all(row.cells[first - 1] in ("0", "1") for row in padded)
    ):
        first -= 1
    if width - first < 2:
        return table
    check_own_outputs(header, range(first, width), header.cells[1:first])
    body = [Row([*row.cells[:first], "".join(row.cells[first:])], row.place) for row in padded]
    return [Row([*header.cells[:first], "output"], header.place), *body]


def without_variables(table: list[Row]) -> list[Row]:
    """The table with `0` for a heading such as `x=0`."""
    (corner, *headings), place = table[0]
    inputs = (input_in(h) if "=" in h[1:-1] and h[0].isalpha() else h for h in headings)
    return [Row([corner, *inputs], place), *table[1:]]


def in_plain_form(table: list[Row], states: Collection[str], draft: Draft) -> list[Row]:
    """The table with its outputs after `/` or under `output`, and its sets in braces."""
    header, rows = Row(table[0].cells[:], table[0].place), list(map(_rejoined, table[1:]))
    rows = _without_commas(header, rows, states)
    _name_output_column(header, rows, states, draft)
    return [header, *rows]
