"""What the user has said about a CSV file, and the separator that its first lines show.

Two rules keep a guess from cutting a cell in two. A header with one heading means one column. And
with no header, a character that a valid text can hold is never taken for the separator unasked.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexgen.cli.validate import header
from lexgen.cli.validate.validator import Validator
from lexgen.errors.failures import Failure
from lexgen.storage.sheets import (
    DELIMITERS,
    NO_DELIMITER,
    Dialect,
    Reading,
    declared_delimiter,
    readings,
)
from lexgen.text.quoting import quote

_DELIMITERS = DELIMITERS + "|"


class Layout(NamedTuple):
    columns: Sequence[str]
    has_header: bool
    header_row: int | None  # Counted from 1. None if it is to be found.
    delimiter: str | None
    quotes: bool | None  # None if they hold unless they seem to have swallowed rows.
    short_rows: bool
    escape: str | None
    comment: str | None
    footer: int


def usual(widths: Iterable[int]) -> tuple[int, int]:
    """The commonest width, and how many rows have it."""
    return next(iter(Counter(widths).most_common(1)), (0, 0))


def read_sample(lines: Sequence[str], layout: Layout, validator: Validator) -> Reading:
    """The first rows of a file, less as many as the footer has."""
    delimiters = layout.delimiter or _DELIMITERS
    if layout.escape and not (delimiters := delimiters.replace(layout.escape, "")):
        raise Failure("the character of --escape cannot part the cells too")
    is_named = layout.delimiter or (lines and declared_delimiter(lines[0]))
    is_free = layout.has_header or is_named
    held = "" if is_free else "".join(filter(validator.can_hold, delimiters))
    dialects = [
        Dialect(delimiter, layout.quotes is not False, layout.escape, layout.comment)
        for delimiter in [*(d for d in delimiters if d not in held), *NO_DELIMITER * bool(held)]
    ]

    def evidence(reading: Reading) -> tuple[int, ...]:
        sample = _less_footer(reading, layout.footer)
        return _fit_to_header(sample, layout) if layout.has_header else (_regularity(sample),)

    best, *others = (_less_footer(r, layout.footer) for r in readings(lines, dialects, evidence))
    if not any(best.cells):
        is_emptied = layout.footer or layout.comment
        raise Failure("the file is empty" + " but for its comments and footer" * bool(is_emptied))
    if not layout.has_header and others and 0 < _regularity(others[0]) == _regularity(best):
        one, other = quote(best.dialect.delimiter), quote(others[0].dialect.delimiter)
        raise Failure(f"both {one} and {other} could part the cells; name one with --delimiter")
    if held and usual(map(len, filter(None, best.cells)))[0] == 1:
        _check_is_one_column(best, held, layout, validator)
    return best


def _less_footer(reading: Reading, footer: int) -> Reading:
    starts = [at for at, cells in enumerate(reading.cells) if cells][-footer:] if footer else []
    return reading._replace(records=reading.records[: starts[0]]) if starts else reading


def _fit_to_header(sample: Reading, layout: Layout) -> tuple[int, ...]:
    """The right separator brings out the headings, and parts the rows below them too."""
    if not any(rows := sample.cells):
        return (-1, 0, 0, 0)
    index = layout.header_row - 1 if layout.header_row else header.best_row(rows, layout.columns)
    headings, *below = rows[index:] or [[]]
    is_parted = bool(headings) and len(sample.records[index].cells) > 1
    parted = sum(1 if len(row) > 1 else -1 for row in below if row)
    return header.count_headings(headings, layout.columns), is_parted, parted, len(headings)


def _regularity(sample: Reading) -> int:
    """With no header, the right separator gives many rows the same width."""
    return usual(len(record.cells) for record in sample.records if len(record.cells) > 1)[1]


def _check_is_one_column(sample: Reading, held: str, layout: Layout, validator: Validator) -> None:
    """A character belongs to the cells if some line that holds it is a valid text."""
    texts = [cells[0] for cells in sample.cells if cells]
    for character in held:
        holding = [text for text in texts if character in text]
        is_in_cells = any(kind is not None for kind in validator.cell_kinds(holding))
        if holding and not (is_in_cells and set(layout.columns) == {"1"}):
            raise Failure(
                f"{quote(character)} can be part of a valid text, so it is not taken for the "
                "separator; if each line is one cell, leave out --column, and only if no cell "
                f"holds a bare {quote(character)}, name it with --delimiter"
            )
