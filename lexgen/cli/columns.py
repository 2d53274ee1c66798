"""Judges the cells of some columns of a CSV file."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, compress, count
from operator import itemgetter

from lexgen import limits
from lexgen.cli import reading, terminal
from lexgen.cli.judging import Fault, Summary, Validator, invalid
from lexgen.cli.sheet import Layout, Sheet
from lexgen.diagnostics import Problem, Span
from lexgen.failures import Failure
from lexgen.sheets import trimmed

_MISALIGNED = Fault(
    None, "the row is longer than the header; a cell with the separator needs quotes"
)


class Columns:
    def __init__(
        self, validator: Validator, summary: Summary, missing: Collection[str], encoding: str
    ) -> None:
        self._validator, self._summary, self._encoding = validator, summary, encoding
        self._missing = {"", *map(str.strip, missing)}
        # Only then do cells that pass have to be searched for those that are missing.
        self._missing_may_pass = any(kind is not None for kind in self._kinds(self._missing))

    def faults(
        self, name: str, chunks: Iterable[str], layout: Layout
    ) -> Iterator[tuple[int, str, str, Fault]]:
        """The row, the heading, the text and the fault of each invalid cell."""
        csv.field_size_limit(limits.CELL_TEXT)
        lines = chain.from_iterable(map(io.StringIO, reading.line_blocks(chunks)))
        try:
            with terminal.progress(f"validating {name}") as activity:
                sheet = Sheet(name, lines, layout)
                unjudged = dict(sheet.columns)
                for first, rows in sheet.batches():
                    long, found = _even_out(sheet, rows), []
                    for column in sheet.columns:
                        texts = list(map(str.strip, map(itemgetter(column), rows)))
                        cut = {at for at in long if sheet.is_misaligned(rows[at], column)}
                        found += [
                            (at, column, texts[at], f) for at, f in self._judge(texts, rows, cut)
                        ]
                        if column in unjudged and (cut or not self._missing.issuperset(texts)):
                            del unjudged[column]
                    for at, column, text, fault in sorted(found):
                        yield first + at, sheet.columns[column], text, fault
                    activity.detail = f"{first + len(rows) - 1:,} rows"
        except Problem as problem:
            row = problem.place.line if isinstance(problem.place, Span) else 0
            place = f"{name}, row {row}" if problem.code == "unclosed" else name
            parts = filter(None, [f"{place}: {problem.message}", problem.hint])
            raise Failure("; ".join(parts)) from None
        for heading in unjudged.values():
            terminal.say("warning", f"{name}: {heading} has no cell to judge")

    def _as_input(self, text: str) -> str:
        """A spec for bytes takes one character for each byte."""
        return text.encode(self._encoding, "replace").decode("latin-1")

    def _kinds(self, texts: Iterable[str]) -> list[str | None]:
        given = map(self._as_input, texts) if self._validator.is_binary else texts
        return self._validator.kinds(list(given))

    def _judge(
        self, texts: list[str], rows: list[list[str]], cut: set[int]
    ) -> Iterator[tuple[int, Fault]]:
        kinds = self._kinds(texts)
        is_missing = map(self._missing.__contains__, texts) if self._missing_may_pass else ()
        for at in [*compress(count(), is_missing), *cut]:
            kinds[at] = None
        self._summary.kinds.update(kinds)
        for at in invalid(kinds):
            if at in cut:
                yield at, _MISALIGNED
            elif texts[at] not in self._missing:
                text = self._as_input(texts[at]) if self._validator.is_binary else texts[at]
                yield at, self._validator.fault(text)
            elif trimmed(rows[at]):  # A blank row holds no cells.
                self._summary.missing += 1


def _even_out(sheet: Sheet, rows: list[list[str]]) -> list[int]:
    """Pad the short rows, and return the indexes of the long ones."""
    if set(map(len, rows)) <= {sheet.width}:
        return []
    for row in rows:
        if sheet.width == 1:  # A file of one column has no delimiter.
            row[:] = [sheet.dialect.delimiter.join(trimmed(row))]
        row += [""] * (sheet.width - len(row))
    return [at for at, row in enumerate(rows) if len(row) > sheet.width]
