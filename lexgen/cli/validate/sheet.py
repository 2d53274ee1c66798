"""The rows of data in a CSV file, each fitted to the header."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, compress, count, islice, pairwise
from typing import NamedTuple

from lexgen import limits
from lexgen.cli.validate import header
from lexgen.cli.validate.layout import Layout, read_sample, usual
from lexgen.cli.validate.rows import RowReader, Rows, unclosed_quote
from lexgen.cli.validate.validator import Fault, Validator
from lexgen.errors.failures import Failure
from lexgen.storage.sheets import NO_DELIMITER, Reading, trimmed

Row = list[str]

_HEAD = 200  # How many lines show the separator and the header.
_LONG = Fault(None, "the row is longer than the header; a cell with the separator needs quotes")
_SHORT = Fault(None, "the row is shorter than the header, so a cell may be cut or lost")
_OVERRUN = Fault(None, "text follows the closing quote")


class Batch(NamedTuple):
    """Some rows of one width. The cells of the wanted columns are stripped."""

    numbers: Sequence[int]  # As a spreadsheet has them.
    cells: list[str]  # Row after row.
    width: int
    faults: dict[tuple[int, int], Fault]  # By row and column, what is wrong whatever the text.

    def row(self, index: int) -> Row:
        return self.cells[index * self.width : (index + 1) * self.width]

    def column(self, column: int) -> list[str]:
        return self.cells[column :: self.width]

    def only(self, indexes: Sequence[int]) -> "Batch":
        cells = list(chain.from_iterable(map(self.row, indexes)))
        return self._replace(numbers=[self.numbers[index] for index in indexes], cells=cells)


class Sheet:
    columns: dict[int, str]  # The names of the wanted ones.
    width: int
    _is_whole: bool  # Whether each line is one cell.

    def __init__(self, blocks: Iterator[str], layout: Layout, validator: Validator) -> None:
        """`blocks` are of whole lines."""
        csv.field_size_limit(limits.CELL_TEXT)
        wanted, head = _HEAD + (layout.header_row or 0) + layout.footer, list[str]()
        while wanted > 0 and (lines := io.StringIO(next(blocks, "")).readlines()):
            head += lines
            wanted -= sum(not line.startswith(layout.comment or "\n") for line in lines)
        if any("\0" in line for line in head[:1]):
            hint = "name its encoding, as in --encoding utf-16-le"
            raise Failure(f"the file holds NUL characters; {hint}")
        sample = read_sample(head[: len(head) + min(wanted, 0)], layout, validator)
        self._layout, self._header = layout, list[str]()
        self.empty_records: deque[range] = deque()  # The rows in which no cell holds anything.
        above = sample.records[: self._read_header(sample, validator)]
        self._first = len(above)
        dialect = (
            sample.dialect._replace(delimiter=NO_DELIMITER) if self._is_whole else sample.dialect
        )
        data = [r.cells for r in sample.records[self._first :] if trimmed(r.cells)]
        self._shortest, self._longest = self._regular_widths(
            [] if self._is_whole else data, dialect.delimiter
        )
        is_padded = dialect.delimiter + " " in sample.records[max(self._first - 1, 0)].lines[0]
        self._reader = RowReader(dialect, self._shortest, is_padded, layout.quotes is not None)
        for record in above:
            self._reader.take(record)
        rest = "".join(islice(head, sum(len(record.lines) for record in above), None))
        self._blocks = chain([rest] * bool(rest), blocks)

    def _read_header(self, sample: Reading, validator: Validator) -> int:
        """Find the wanted columns and the width. Gives the number of rows that are no data."""
        cells, (wanted, has_header, given, *_) = sample.cells, self._layout
        if not has_header:
            self.width, _ = usual(len(r.cells) for r in sample.records if trimmed(r.cells))
            numbers = {name: header.column_numbered(name, self.width) for name in wanted}
            self.columns = {column: f"column {name}" for name, column in numbers.items()}
            self._is_whole = self.width == 1
            return next(index for index, row in enumerate(cells) if row)
        index = given - 1 if given else header.best_row(cells, wanted)
        if not any(cells[index : index + 1]):
            raise Failure(f"row {index + 1} is empty, and so cannot be the header")
        if not sample.records[index].is_closed:
            raise unclosed_quote(index + 1)
        columns = [header.column_headed(name, cells[index]) for name in wanted]
        if not given:
            header.check_rows_above(cells, index, wanted)
        self.columns = {column: cells[index][column] for column in columns}
        self._header, self.width = cells[index], len(sample.records[index].cells)
        self._is_whole = self.width == 1
        if self.width > len(self._header) and validator.can_hold(sample.dialect.delimiter):
            self.width = len(self._header)  # What stands under no heading may be half a cell.
        return index + 1

    def _regular_widths(self, data: list[Row], delimiter: str) -> tuple[int, int]:
        """Some programs end only the header with a spare separator, and some only the rows."""
        shortest = min(usual([*map(len, data), self.width])[0], self.width)
        full = [row for row in data if len(row) >= self.width]
        if self._header and len(full) == len(data) and _has_row_names(data, self.width):
            self.check_is_no_header(data[0], self._first + 1)  # We may have taken a title for it.
            raise Failure(
                "every row has one cell more than the header; put each cell that holds the "
                "separator in quotes, and leave out R's row names with row.names = FALSE"
            )
        uncut = [row for row in full if delimiter != "," or not self._may_be_cut(row)]
        return max(shortest, len(self._header)), min(map(len, uncut), default=self.width)

    def _may_be_cut(self, row: Row) -> bool:
        """Whether two cells look like the halves of 1,234.50, or a wanted one like that of 1,5."""
        pairs = [f"{one}\0{other}" for one, other in pairwise([*row, ""])]
        has_thousands = any(re.match(r"\D*\d{1,3}\0\d{3}(?!\d)", pair) for pair in pairs)
        return has_thousands or any(re.fullmatch(r"[-+]?\d+\0\d+", pairs[c]) for c in self.columns)

    def check_is_no_header(self, row: Row, number: int) -> None:
        """For a row that does not pass as data."""
        was_found = self._layout.has_header and not self._layout.header_row
        if was_found and header.has_headings(row, self._layout.columns):
            raise header.two_headers(self._first, number)

    def batches(self) -> Iterator[Batch]:
        """The rows of data, without the footer."""
        held: deque[Batch] = deque()
        surplus = -self._layout.footer
        for batch in map(self._data_in, self._all_batches()):
            if batch.numbers:
                held.append(batch)
                surplus += len(batch.numbers)
            while held and surplus >= len(held[0].numbers):
                surplus -= len(held[0].numbers)
                yield held.popleft()
        if surplus > 0:
            yield held[0].only(range(surplus))

    def _all_batches(self) -> Iterator[Batch]:
        reader = self._reader
        for block in self._blocks:
            if (cells := reader.grid(block, self.width)) is not None:
                numbers = range(reader.count - len(cells) // self.width + 1, reader.count + 1)
                yield Batch(numbers, cells, self.width, {})
            else:
                yield from map(self._fitted, reader.rows(block, self._blocks))

    def _fitted(self, read: Rows) -> Batch:
        """Give each row the header's width. Blank lines and comments go."""
        rows, width, faults = read.cells, self.width, dict.fromkeys(read.overrun, _OVERRUN)
        first = self._reader.count - len(rows) + 1
        for (number, column), text in read.overrun.items():
            rows[number - first][column] = text
        for index in list(compress(count(), map(width.__ne__, map(len, rows)))):
            row, filled = rows[index], len(trimmed(rows[index]))
            for column in self.columns:
                # A separator that should have been in quotes may have cut or moved the cell.
                if filled > width or (len(row) > self._longest and filled > column + 1):
                    faults[first + index, column] = _LONG
                elif filled and len(row) < self._shortest and not self._layout.short_rows:
                    faults[first + index, column] = _SHORT
            rows[index] = (row + [""] * width)[:width] if filled or len(row) > 1 else []
        numbers = range(first, first + len(rows))
        kept = numbers if all(rows) else list(compress(numbers, rows))
        return Batch(kept, list(chain.from_iterable(rows)), width, faults)

    def _data_in(self, batch: Batch) -> Batch:
        """Take out the empty records, and the header where two exports were joined."""
        for column in self.columns:
            batch.cells[column :: self.width] = texts = list(map(str.strip, batch.column(column)))
        marks = {"", *self._header[column : column + 1]}
        if marks.isdisjoint(texts):
            return batch
        others = set()
        for index in compress(count(), map(marks.__contains__, texts)):
            row, number = trimmed(batch.row(index)), batch.numbers[index]
            if row in ([], self._header) and (number, column) not in batch.faults:
                others.add(index)
                if not row:
                    self._note_empty(number)
        return batch.only([at for at in range(len(texts)) if at not in others]) if others else batch

    def _note_empty(self, number: int) -> None:
        runs = self.empty_records
        start = runs.pop().start if runs and runs[-1].stop == number else number
        runs.append(range(start, number + 1))


def _has_row_names(rows: list[Row], width: int) -> bool:
    """Whether each row has a name of its own and then a cell for each heading."""
    if len(rows) < 2 or any(len(row) != width + 1 for row in rows):
        return False
    return len({row[0] for row in rows}) == len(rows) and any(row[-1].strip() for row in rows)
