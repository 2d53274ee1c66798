"""Validates the cells of some columns of a CSV file."""

from collections.abc import Collection, Iterable, Iterator
from itertools import compress, count
from operator import itemgetter
from typing import NamedTuple

from lexgen.cli.progress import Activity
from lexgen.cli.validate.sheet import Row, Sheet
from lexgen.cli.validate.summary import Summary
from lexgen.cli.validate.validator import Fault, Validator, invalid
from lexgen.storage.sheets import trimmed

_LONG = Fault(None, "the row is longer than the header; a cell with the separator needs quotes")
_SHORT = Fault(None, "the row is shorter than the header; --short-rows allows that")
_REQUIRED = Fault(None, "the cell is missing, and --required is given")


class Finding(NamedTuple):
    row: int
    column: int
    text: str
    fault: Fault


class Columns:
    def __init__(
        self, validator: Validator, missing: Collection[str], required: bool, encoding: str
    ) -> None:
        self._validator, self._required, self._encoding = validator, required, encoding
        self._missing = {"", *map(str.strip, missing)}
        # Only then do cells that pass have to be searched for those that are missing.
        self._missing_may_pass = any(kind is not None for kind in self._kinds(self._missing))

    def findings(
        self, sheet: Sheet, summaries: dict[int, Summary], activity: Activity
    ) -> Iterator[Finding]:
        """The invalid cells, row by row. All cells are counted in their column's summary."""
        for first, rows in sheet.batches():
            is_even = set(map(len, rows)) <= {sheet.width}
            uneven = [] if is_even else [n for n, row in enumerate(rows) if len(row) != sheet.width]
            short = {index: _SHORT for index in uneven if sheet.is_short(rows[index])}
            if self._required and sheet.width == 1:  # Here a blank row is an empty cell.
                short |= {index: _REQUIRED for index, row in enumerate(rows) if row == [""]}
            for index in uneven:
                rows[index] += [""] * (sheet.width - len(rows[index]))
            found: list[Finding] = []
            for column, summary in summaries.items():
                long = {index: _LONG for index in uneven if sheet.is_long(rows[index], column)}
                found += self._validate(first, rows, column, short | long, summary)
            for finding in found:
                sheet.check_is_no_header(rows[finding.row - first], finding.row)
            for finding in sorted(found):
                summaries[finding.column].add_fault(finding.fault, finding.text, finding.row)
                yield finding
            activity.detail = f"{first + len(rows) - 1:,} rows"

    def _validate(
        self,
        first: int,
        rows: list[Row],
        column: int,
        misshapen: dict[int, Fault],
        summary: Summary,
    ) -> Iterator[Finding]:
        texts = list(map(str.strip, map(itemgetter(column), rows)))
        kinds = self._kinds(texts)
        is_missing = map(self._missing.__contains__, texts) if self._missing_may_pass else ()
        for index in [*compress(count(), is_missing), *misshapen]:
            kinds[index] = None
        summary.kinds.update(kinds)
        for index in invalid(kinds):
            text = texts[index]
            if index in misshapen:
                yield Finding(first + index, column, text, misshapen[index])
            elif text not in self._missing:
                fault = self._validator.fault(self._as_input(text))
                yield Finding(first + index, column, text, fault)
            elif not trimmed(rows[index]):  # A blank row holds no cells.
                continue
            elif self._required:
                yield Finding(first + index, column, text, _REQUIRED)
            else:
                summary.missing += 1

    def _as_input(self, text: str) -> str:
        """A spec for bytes takes one character for each byte."""
        if self._validator.is_binary:
            return text.encode(self._encoding, "replace").decode("latin-1")
        return text

    def _kinds(self, texts: Iterable[str]) -> list[str | None]:
        given = map(self._as_input, texts) if self._validator.is_binary else texts
        return self._validator.kinds(list(given))
