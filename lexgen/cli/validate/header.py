"""Finds the header among the first rows of a CSV file, and the wanted columns in it.

No row of data may be left above the header, since nothing there is validated. So where another row
could be the header too, the file is refused.
"""

import unicodedata
from collections.abc import Sequence
from statistics import mode

from lexgen.errors.diagnostics import suggest
from lexgen.errors.failures import Failure
from lexgen.text.quoting import clip, listing, quote

Cells = list[str]  # Stripped, and with no empty one at the end. A blank row has none.


def _key(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFC", heading).casefold().split())


def count_headings(row: Cells, wanted: Sequence[str]) -> int:
    keys = set(map(_key, row))
    return sum(_key(name) in keys for name in wanted)


def has_headings(row: Cells, wanted: Sequence[str]) -> bool:
    is_likely = _key(wanted[0]) in _key(" ".join(row))  # This is asked for each invalid cell.
    return is_likely and count_headings(row, wanted) == len(wanted)


def best_row(rows: Sequence[Cells], wanted: Sequence[str]) -> int:
    """The index of the first row with the most of the wanted headings."""
    filled = [index for index, row in enumerate(rows) if row]
    counts = {index: count_headings(rows[index], wanted) for index in filled}
    best = max(filled, key=counts.__getitem__)
    if not counts[best]:  # Only an error can follow, which should list the real headings.
        usual = mode(len(rows[index]) for index in filled)
        return next(index for index in filled if len(rows[index]) >= usual)
    below = next((index for index in filled if index > best), best)
    is_title = len(rows[best]) == 1 < len(rows[below]) and counts[below] == counts[best]
    return below if is_title else best


def check_rows_above(rows: Sequence[Cells], header: int, wanted: Sequence[str]) -> None:
    """Allow titles, which are narrower than the header, and a preamble that a blank row ends."""
    width = len(rows[header])
    above = [index for index in range(header) if rows[index]]
    if any(_column_number(name, width) for name in wanted):  # It may be meant as a number.
        rivals = [index for index in above if len(rows[index]) >= min(width, 2)]
    else:
        last_blank = max((index for index in range(header) if not rows[index]), default=-1)
        rivals = [index for index in above if index > last_blank and len(rows[index]) >= width]
        if width == 1 and len(rivals) == 1:  # Over one column, no title can be narrower.
            return
    if rivals:
        raise two_headers(rivals[0] + 1, header + 1)


def two_headers(first: int, second: int) -> Failure:
    return Failure(
        f"row {first} and row {second} could each be the header; choose one with --header-row N, "
        "or give --no-header and the column's number"
    )


def column_headed(name: str, header: Cells) -> int:
    exact = [index for index, cell in enumerate(header) if cell == name]
    found = exact or [index for index, cell in enumerate(header) if _key(cell) == _key(name)]
    if len(found) > 1:
        raise Failure(f"two columns are headed {quote(name)}; rename one")
    if not found:
        headings = listing([quote(clip(cell)) for cell in header if cell], "and")
        message = f"no column is headed {quote(name)}; the headings are {clip(headings, 1000)}"
        hint = "with --no-header, columns go by number" if name.isdecimal() else None
        raise Failure("; ".join(filter(None, [message, hint or suggest(name, header)])))
    return found[0]


def column_numbered(name: str, width: int) -> int:
    if number := _column_number(name, width):
        return number - 1
    hint = f"with --no-header, give a number from 1 to {width}"
    raise Failure(f"there is no column {quote(clip(name))}; {hint}")


def _column_number(name: str, width: int) -> int | None:
    return int(name) if name.isdecimal() and len(name) < 10 and 0 < int(name) <= width else None
