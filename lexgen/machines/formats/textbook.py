"""Tables whose headings say `Next state` and `Output`, rewritten with one column for each input."""

from collections.abc import Collection, Iterable
from itertools import product
from string import digits

from lexgen.errors.diagnostics import Problem
from lexgen.machines.draft import named
from lexgen.machines.formats.edges import Pivot, check_widths, no_input
from lexgen.machines.formats.headings import INPUT, PRESENT, find_header
from lexgen.machines.formats.sheet import with_column_first
from lexgen.machines.model import check_size
from lexgen.storage.sheets import Row


def as_bits(text: str) -> str | None:
    """A string of bits, with `-` for each that does not matter, if the text is one."""
    return None if text.strip("01xXdD-–—") else "".join(c if c in "01" else "-" for c in text)


def are_bits(texts: Collection[str]) -> bool:
    """Whether `X` and its like stand among bits, and so for a bit that does not matter."""
    return None not in map(as_bits, texts) and bool(set("".join(texts)) & set("01"))


def _with_free_bits(rows: list[Row], columns: list[int]) -> list[Row]:
    """Where some columns hold only bits, `X` and its like become `-`."""
    if not are_bits({row.cell(at) for row in rows for at in columns}):
        return rows
    return [
        Row([as_bits(c) or "" if at in columns else c for at, c in enumerate(r.cells)], r.place)
        for r in rows
    ]


def _joined(row: Row, columns: list[int]) -> str:
    """One input or output from several columns, in which each keeps its place."""
    cells = [row.cell(at) for at in columns]
    separator = "" if as_bits("".join(cells)) else " "
    return separator.join(cell or "-" for cell in cells) if any(cells) else ""


def check_own_outputs(header: Row, columns: Iterable[int], inputs: Iterable[str]) -> None:
    """Beside the inputs 0 and 1, `Z0` and `Z1` may be a state's two bits, or one for each input."""
    headings = [header.cell(at) for at in columns]
    numbers = {heading[len(heading.rstrip(digits)) :] for heading in headings}
    if len(headings) > 1 and numbers == set(inputs) and "=" not in "".join(header.cells):
        message = f"{named(headings[0])} could be the output for an input, or a bit of the state's"
        hint = "write cells as target/output, or put the state's bits in one column `output`"
        raise Problem("ambiguous-table", message, header.place, hint)


def _with_output(target: str, output: str) -> str:
    """With no target there is no transition, and so no output."""
    return f"{target}/{output}" if output and target.strip("-–—") else target


def by_headings(rows: list[Row]) -> list[Row] | None:
    """The table in its plain form, or None if it has no such headings."""
    if not (found := find_header(rows)):
        return None
    last, columns = found
    present = (
        at for at, c in enumerate(columns) if c.input and not c.role and PRESENT.fullmatch(c.input)
    )
    if (first := next(present, 0)) and (columns[0].role or INPUT.fullmatch(columns[0].input)):
        rows = with_column_first(rows, first)
        columns.insert(0, columns.pop(first))
    header, *body = rows[last:]
    check_widths(body, len(columns))
    targets, outputs, others = (
        {at: column.input for at, column in enumerate(columns) if at and column.role == role}
        for role in ("next", "output", None)
    )
    body = _with_free_bits(body, list(outputs))
    if len(targets) == 1 and others and all(map(INPUT.fullmatch, others.values())):
        return _pivoted(header, body, list(others), min(targets), list(outputs))
    _check_inputs(header, list(targets.values()), outputs, others)
    return _by_input(header, body, targets, outputs, others)


def _check_inputs(
    header: Row, inputs: list[str], outputs: dict[int, str], others: dict[int, str]
) -> None:
    """Each column must be for one of the inputs, or be the state's own."""
    own = [at for at, symbol in outputs.items() if symbol not in inputs]
    is_mealy = len(own) < len(outputs)
    stray = [name for name in others.values() if name.lower() != "label"]
    stray += [header.cell(at) for at in own if "=" in header.cell(at) or (outputs[at] and is_mealy)]
    if stray or not all(inputs):
        message = f"the column {named(stray[0] if stray else 'Next state')} belongs to no input"
        hint = "write headings such as `Next state x=0` and `Output x=0`, or `Output` alone"
        raise Problem("ambiguous-table", message, header.place, hint)
    check_own_outputs(header, own, inputs)


def _by_input(
    header: Row,
    body: list[Row],
    targets: dict[int, str],
    outputs: dict[int, str],
    others: dict[int, str],
) -> list[Row]:
    """From columns of targets and of outputs, each given by its index and its input."""
    own = [at for at, symbol in outputs.items() if symbol not in targets.values()]
    given = {at: [c for c in outputs if outputs[c] == symbol] for at, symbol in targets.items()}
    table = [Row(["state", *targets.values(), "output", *others.values()], header.place)]
    for row in body:
        moves = (_with_output(row.cell(at), _joined(row, given[at])) for at in targets)
        table.append(
            Row([row.cells[0], *moves, _joined(row, own), *map(row.cell, others)], row.place)
        )
    return table


def _inputs_of(row: Row, text: str, has_outputs: bool, row_count: int) -> list[str]:
    """The strings of bits that one with `-` in it stands for."""
    if text == "-" and not has_outputs:  # An acceptor of numbers has such characters.
        message = "this row's input could be a character, or stand for either bit"
        hint = "put a character in single quotes, as in '-', or give 0 and 1 a row each"
        raise Problem("ambiguous-table", message, row.place, hint)
    check_size(row_count, 2 ** text.count("-"), row.place)
    return list(map("".join, product(*("01" if bit == "-" else bit for bit in text))))


def _pivoted(
    header: Row, body: list[Row], symbols: list[int], target: int, outputs: list[int]
) -> list[Row]:
    """From a row for each transition. An empty first cell repeats the state above."""
    with_bits, table, state = _with_free_bits(body, symbols), Pivot(header), ""
    for row in with_bits:
        state = table.add_state(row.cells[0] or state, row.place)
        text = _joined(row, symbols)
        if not text and row.cell(target):
            raise no_input(row)
        if text and any(row.cell(at) for at in (0, target, *outputs)):  # Else it is a remark.
            cell = _with_output(row.cell(target), _joined(row, outputs))
            is_free = with_bits is not body
            for symbol in _inputs_of(row, text, bool(outputs), len(body)) if is_free else [text]:
                table.add_move(state, symbol, cell, row.place)
    return table.rows()
