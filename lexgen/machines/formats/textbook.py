"""Tables whose headings say `Next state` and `Output`, rewritten with one column for each input."""

from collections.abc import Iterable
from itertools import chain, product
from string import digits

from lexgen.diagnostics import Problem
from lexgen.machines.draft import named
from lexgen.machines.formats.headings import INPUT, PRESENT, find_header
from lexgen.machines.formats.sheet import split_marks, with_column_first
from lexgen.machines.model import check_size
from lexgen.sheets import Row


def _bits(text: str) -> str | None:
    """A string of bits, with `-` for each that does not matter, if the text is one."""
    return None if text.strip("01xXdD-–—") else "".join(c if c in "01" else "-" for c in text)


def _with_free_bits(rows: list[Row], columns: list[int]) -> list[Row]:
    """Where some columns hold only bits, `X` and its like become `-`."""
    values = {row.cell(at) for row in rows for at in columns}
    if None in map(_bits, values) or not set("".join(values)) & set("01"):
        return rows
    return [
        Row([_bits(c) or "" if at in columns else c for at, c in enumerate(r.cells)], r.place)
        for r in rows
    ]


def _joined(row: Row, columns: list[int]) -> str:
    """One input or output from several columns, in which each keeps its place."""
    cells = [row.cell(at) for at in columns]
    separator = "" if _bits("".join(cells)) else " "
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
    first = next(
        (
            at
            for at, c in enumerate(columns)
            if c.input and not c.role and PRESENT.fullmatch(c.input)
        ),
        0,
    )
    if first and (columns[0].role or INPUT.fullmatch(columns[0].input)):
        rows = with_column_first(rows, first)
        columns.insert(0, columns.pop(first))
    header, body, numbered = rows[last], rows[last + 1 :], list(enumerate(columns))[1:]
    for row in body:
        if len(row.cells) > len(columns):
            message = f"this row has {len(row.cells)} cells, and the header {len(columns)}"
            raise Problem("bad-row", message, row.place, "a cell with a separator needs quotes")
    targets = [(at, column.input) for at, column in numbered if column.role == "next"]
    outputs = [(at, column.input) for at, column in numbered if column.role == "output"]
    others = [(at, column.input) for at, column in numbered if not column.role]
    body = _with_free_bits(body, [at for at, _ in outputs])
    if len(targets) == 1 and others and all(INPUT.fullmatch(name) for _, name in others):
        symbols = [at for at, _ in others]
        return _pivoted(header, body, symbols, targets[0][0], [at for at, _ in outputs])
    inputs = [symbol for _, symbol in targets]
    stray = [name for _, name in others if name.lower() != "label"]
    is_mealy = any(symbol in inputs for _, symbol in outputs)
    stray += (
        header.cell(at)
        for at, symbol in outputs
        if symbol not in inputs and ("=" in header.cell(at) or (symbol and is_mealy))
    )
    if stray or not all(inputs):
        message = f"the column {named(stray[0] if stray else 'Next state')} belongs to no input"
        hint = "write headings such as `Next state x=0` and `Output x=0`, or `Output` alone"
        raise Problem("ambiguous-table", message, header.place, hint)
    own = [at for at, symbol in outputs if symbol not in inputs]
    check_own_outputs(header, own, inputs)
    given = [(at, [column for column, of in outputs if of == symbol]) for at, symbol in targets]

    def plain(row: Row) -> list[str]:
        moves = (_with_output(row.cell(at), _joined(row, found)) for at, found in given)
        return [row.cells[0], *moves, _joined(row, own), *(row.cell(at) for at, _ in others)]

    headings = ["state", *inputs, "output", *(name for _, name in others)]
    return [Row(headings, header.place), *(Row(plain(row), row.place) for row in body)]


def _pivoted(
    header: Row, body: list[Row], symbols: list[int], target: int, outputs: list[int]
) -> list[Row]:
    """From a row for each transition. An empty first cell repeats the state above."""
    with_bits = _with_free_bits(body, symbols)

    def meanings(row: Row) -> list[str]:
        text = _joined(row, symbols)
        if not text and row.cell(target):
            hint = "fill it in; a space is written ' ', with the quotes"
            raise Problem("bad-row", "this row names no input", row.place, hint)
        if not text or not any(row.cell(at) for at in (0, target, *outputs)):
            return []  # It declares a state, or is a remark.
        if with_bits is body:
            return [text]
        if text == "-" and not outputs:  # An acceptor of numbers has such characters.
            message = "this row's input could be a character, or stand for either bit"
            hint = "put a character in single quotes, as in '-', or give 0 and 1 a row each"
            raise Problem("ambiguous-table", message, row.place, hint)
        check_size(len(body), 2 ** text.count("-"), row.place)
        return list(map("".join, product(*("01" if bit == "-" else bit for bit in text))))

    meant = list(map(meanings, with_bits))
    inputs = {name: at for at, name in enumerate(dict.fromkeys(chain.from_iterable(meant)), 1)}
    check_size(len({row.cells[0] for row in body}), len(inputs), header.place)
    states: dict[str, Row] = {}
    state = ""
    for row, own_inputs in zip(with_bits, meant, strict=True):
        marks, name = split_marks(row.cells[0])
        if (state := name or state) not in states:
            states[state] = Row([state, *[""] * len(inputs)], row.place)
        cells = states[state].cells
        if marks not in split_marks(cells[0])[0]:  # Any of a state's rows may mark it.
            cells[0] = marks + cells[0]
        for symbol in own_inputs:
            if cells[inputs[symbol]]:
                message = f"the state {named(state)} has two rows for {named(symbol)}"
                raise Problem("duplicate-name", message, row.place, "remove one")
            cells[inputs[symbol]] = _with_output(row.cell(target), _joined(row, outputs))
    return [Row(["state", *inputs], header.place), *states.values()]
