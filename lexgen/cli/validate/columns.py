"""Validates the cells of some columns of a CSV file."""

import heapq
from collections.abc import Collection, Iterator
from itertools import compress, count
from typing import NamedTuple

from lexgen.cli.progress import Activity
from lexgen.cli.validate.sheet import Batch, Sheet
from lexgen.cli.validate.summary import Summary
from lexgen.cli.validate.validator import Fault, Validator, invalid

_REQUIRED = Fault(None, "the cell is missing, and --required is given")


class Finding(NamedTuple):
    row: int
    column: int
    text: str
    fault: Fault


class Columns:
    def __init__(self, validator: Validator, missing: Collection[str], required: bool) -> None:
        self._validator, self._required = validator, required
        self._missing = {"", *map(str.strip, missing)}
        # Only then do cells that pass have to be searched for those that are missing.
        kinds = validator.cell_kinds(list(self._missing))
        self._missing_may_pass = any(kind is not None for kind in kinds)

    def findings(
        self, sheet: Sheet, summaries: dict[int, Summary], activity: Activity
    ) -> Iterator[Finding]:
        """The invalid cells, row by row. All cells are counted in their column's summary."""
        first_data = 0
        for batch in sheet.batches():
            first_data = first_data or batch.numbers[0]
            found = [self._validate(sheet, batch, *pair) for pair in summaries.items()]
            empty = self._empty_records(sheet, first_data, batch.numbers[-1])
            for finding in heapq.merge(*found, empty):
                summaries[finding.column].add_fault(finding.fault, finding.text, finding.row)
                yield finding
            activity.detail = f"{batch.numbers[-1]:,} rows"

    def _empty_records(self, sheet: Sheet, first_data: int, last_data: int) -> Iterator[Finding]:
        """They count only between rows of data. Over one column, the header is such a row too."""
        while sheet.empty_records and sheet.empty_records[0].start < last_data:
            rows = sheet.empty_records.popleft()
            if self._required and (rows.start > first_data or sheet.width == 1):
                columns = sorted(sheet.columns)
                yield from (Finding(row, at, "", _REQUIRED) for row in rows for at in columns)

    def _validate(self, sheet: Sheet, batch: Batch, column: int, summary: Summary) -> list[Finding]:
        texts, found = batch.column(column), []
        kinds = self._validator.cell_kinds(texts)
        is_missing = map(self._missing.__contains__, texts) if self._missing_may_pass else ()
        is_misshapen = (
            ((row, column) in batch.faults for row in batch.numbers) if batch.faults else ()
        )
        for index in [*compress(count(), is_missing), *compress(count(), is_misshapen)]:
            kinds[index] = None
        summary.kinds.update(kinds)
        for index in invalid(kinds):
            text, row = texts[index], batch.numbers[index]
            fault = batch.faults.get((row, column))
            if not fault and text not in self._missing:
                fault = self._validator.cell_fault(text)
            if fault or self._required:
                sheet.check_is_no_header(batch.row(index), row)
                found.append(Finding(row, column, text, fault or _REQUIRED))
            else:
                summary.missing += 1
        return found
