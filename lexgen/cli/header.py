"""Finds the header of a CSV file of data, and the wanted columns in it."""

import unicodedata
from collections.abc import Sequence
from statistics import mode

from lexgen.diagnostics import Problem, Span, suggest
from lexgen.sheets import Reading, Row
from lexgen.text.quoting import clip, listing, quote


def _key(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFC", heading).casefold().split())


def count_headings(row: Row, wanted: Sequence[str]) -> int:
    return len(set(map(_key, wanted)).intersection(map(_key, row.cells)))


def find_header(rows: list[Row], wanted: Sequence[str]) -> int:
    """The index of the first row that has the most of the wanted headings, and is no title."""
    counts = [count_headings(row, wanted) for row in rows]
    most, usual = max(counts), mode(len(row.cells) for row in rows)
    if not most:  # To list the real headings: the first row that is as wide as most are.
        return next(at for at, row in enumerate(rows) if len(row.cells) >= usual)
    header, *others = (at for at, count in enumerate(counts) if count == most)
    for other in others:
        has_data_above = any(len(row.cells) > 1 for row in rows[header + 1 : other])
        is_repeated = rows[other].cells == rows[header].cells
        follows = other == header + 1 or (usual > 1 and not (has_data_above or is_repeated))
        fits_better = len(rows[header].cells) < min(usual, len(rows[other].cells))
        if fits_better or (follows and not any(cell[:1].isdigit() for cell in rows[other].cells)):
            header = other
    return header


def header_evidence(reading: Reading, wanted: Sequence[str]) -> tuple[int, ...]:
    """A delimiter should bring out the headings, and part the rows below them too."""
    if not reading.rows:
        return (-1,)
    header, *below = reading.rows[find_header(reading.rows, wanted) :]
    support = sum(1 if len(row.cells) > 1 else -1 for row in below)
    return count_headings(header, wanted), len(header.cells) > 1, support


def regularity(reading: Reading) -> int:
    """With no header, a delimiter should give many rows the same width."""
    widths = [len(row.cells) for row in reading.rows if len(row.cells) > 1]
    return widths.count(mode(widths)) if widths else 0


def column_headed(name: str, header: Row) -> int:
    exact = [index for index, cell in enumerate(header.cells) if cell == name]
    found = exact or [index for index, cell in enumerate(header.cells) if _key(cell) == _key(name)]
    if len(found) > 1:
        message = f"two columns are headed {quote(name)}"
        raise Problem("duplicate-name", message, header.place, "rename one")
    if not found:
        headings = listing([quote(clip(cell)) for cell in header.cells if cell], "and")
        message = f"no column is headed {quote(name)}; the headings are {clip(headings, 1000)}"
        hint = "with --no-header, columns go by number" if name.isdecimal() else None
        raise Problem("unknown-name", message, header.place, suggest(name, header.cells) or hint)
    return found[0]


def column_numbered(name: str, width: int) -> int:
    if name.isdecimal() and len(name) < 10 and 0 < int(name) <= width:
        return int(name) - 1
    hint = f"with --no-header, give a number from 1 to {width}"
    raise Problem("unknown-name", f"there is no column {quote(clip(name))}", Span(), hint)
