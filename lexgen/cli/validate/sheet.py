"""Streams the rows of a CSV file of data. Rows are numbered as a spreadsheet numbers them."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, pairwise, repeat, tee
from statistics import mode

from lexgen import limits
from lexgen.cli.validate import header
from lexgen.cli.validate.layout import Layout, read_sample
from lexgen.errors.failures import Failure
from lexgen.storage.sheets import END, trimmed
from lexgen.text.quoting import quote

Row = list[str]

_HEAD = 200  # How many lines show the separator and the header.
_BATCH = 400  # Rows. So few stay in the processor's cache.


class Sheet:
    columns: dict[int, str]  # The names of the wanted ones.
    width: int  # That of the header, with the last columns if they have no heading.

    def __init__(self, lines: Iterator[str], layout: Layout) -> None:
        csv.field_size_limit(limits.CELL_TEXT)
        head = list(islice(lines, _HEAD + (layout.header_row or 0)))
        if any("\0" in line for line in head[:1]):
            hint = "name its encoding, as in --encoding utf-16-le"
            raise Failure(f"the file holds NUL characters; {hint}")
        sample = read_sample(head, layout)
        self._layout, self._dialect = layout, sample.dialect
        self._header: Row = []
        if layout.has_header:
            self._first = self._read_header(sample.rows) + 1
        else:
            self._first = next(index for index, cells in enumerate(sample.cells) if cells)
            self.width = mode(len(row) for row in sample.rows if trimmed(row))
            numbers = {name: header.column_numbered(name, self.width) for name in layout.columns}
            self.columns = {column: f"column {name}" for name, column in numbers.items()}
        data = [row for row in sample.rows[self._first :] if trimmed(row)]
        self._shortest, self._longest = self._regular_widths(data)
        is_padded = self._dialect.delimiter + " " in "".join(head[max(self._first - 1, 0) :][:1])
        self._separator = re.compile(re.escape(self._dialect.delimiter) + "(?! )" * (not is_padded))
        lines = chain(head, lines)
        lines, self._lines = tee(_without_blank_end(lines) if self.width == 1 else lines)
        self._rows = self._dialect.reader(lines)

    def _read_header(self, rows: list[Row]) -> int:
        cells, (wanted, _, given, *_) = list(map(trimmed, rows)), self._layout
        index = given - 1 if given else header.best_row(cells, wanted)
        if not any(cells[index : index + 1]):
            raise Failure(f"row {index + 1} is empty, and so cannot be the header")
        if rows[index][-1].endswith(END):
            raise _unclosed_quote(index + 1)
        columns = [header.column_headed(name, cells[index]) for name in wanted]
        if not given:
            header.check_rows_above(cells, index, wanted)
        self.columns = {column: cells[index][column] for column in columns}
        self._header, self.width = rows[index], len(rows[index])
        return index

    def _regular_widths(self, data: list[Row]) -> tuple[int, int]:
        """Some programs end only the header with a spare separator, and some only the rows."""
        shortest = min(mode([*map(len, data), self.width]), self.width)
        full = [row for row in data if len(row) >= self.width and not _has_cut_thousands(row)]
        longest = min(map(len, full), default=self.width)
        if longest > self.width and self._dialect.delimiter == ",":
            for column in self.columns:
                _check_no_decimal_comma([row[column : column + 2] for row in full])
        if self._header and len(full) == len(data) and _has_row_names(data, self.width):
            self.check_is_no_header(data[0], self._first + 1)  # We may have taken a title for it.
            raise Failure(
                "every row has one cell more than the header, as when R writes row names; start "
                "the header with a separator, or write the file with row.names = FALSE"
            )
        return max(shortest, len(trimmed(self._header))), longest

    def is_short(self, row: Row) -> bool:
        return len(row) < self._shortest and not self._layout.short_rows and bool(trimmed(row))

    def is_long(self, row: Row, column: int) -> bool:
        """Whether a separator that should have been in quotes may have cut or moved this cell."""
        filled = len(trimmed(row))
        return filled > self.width or (len(row) > self._longest and filled > column + 1)

    def check_is_no_header(self, row: Row, number: int) -> None:
        """For a row that does not pass as data."""
        wanted = self._layout.columns
        was_found = self._layout.has_header and not self._layout.header_row
        if was_found and header.count_headings(row, wanted) == len(wanted):
            raise header.two_headers(self._first, number)

    def batches(self) -> Iterator[tuple[int, list[Row]]]:
        """The rows below the header, some at a time, with the number of the first."""
        for count, rows in self._all_batches():
            skipped = max(self._first - count, 0)
            rows = rows[skipped:]
            if self.width == 1 and set(map(len, rows)) != {1}:  # One column has no separator.
                rows = [[self._dialect.delimiter.join(trimmed(row))] for row in rows]
            if self._header and self._header in rows:  # Two exports were joined.
                rows = [[] if row == self._header else row for row in rows]
            yield count + skipped + 1, rows

    def _all_batches(self) -> Iterator[tuple[int, list[Row]]]:
        count, is_last = 0, False
        while not is_last:
            rows: list[Row] = []
            first_line = self._rows.line_num
            try:
                rows += islice(self._rows, _BATCH)
            except csv.Error:
                raise _unclosed_quote(count + len(rows) + 1) from None
            is_last = "".join(rows[-1][-1:]).endswith(END)
            if is_last and rows.pop() != [END]:
                raise _unclosed_quote(count + len(rows) + 1)
            lines = list(islice(self._lines, self._rows.line_num - first_line))
            if len(lines) > len(rows):
                self._check_quotes(rows, lines, count + 1)
            yield count, rows
            count += len(rows)

    def _check_quotes(self, rows: list[Row], lines: list[str], first: int) -> None:
        """Refuse a row of several lines that stray quotes have joined."""
        remaining = iter(lines)
        for number, row in enumerate(rows, first):
            own = list(islice(remaining, 1 + "".join(row).count("\n")))
            if len(own) == 1:
                continue
            try:
                next(self._dialect.reader(own, strict=True))
            except csv.Error:  # The quote has run on to the opening one of a later cell.
                raise _unclosed_quote(number) from None
            if self._layout.quotes is None and self._look_like_rows(own):
                raise Failure(
                    f"row {number}: quotes join {len(own)} lines that look like rows; give "
                    "--no-quotes if the quotes are plain text, or --quotes if they are meant"
                )

    def _look_like_rows(self, lines: list[str]) -> bool:
        """A comma before a space is taken for prose, unless the header is written so too."""
        widths = (len(self._separator.split(line)) for line in lines if line.strip())
        first, *middle, last = (width >= self._shortest for width in widths)
        return (first and last) or (bool(middle) and all(middle))


def _without_blank_end(lines: Iterator[str]) -> Iterator[str]:
    """In a file of one column, any other blank line may be an empty cell."""
    blank = 0
    for is_blank, group in groupby(lines, str.isspace):
        if is_blank:
            blank = sum(1 for _ in group)
        else:
            yield from chain(repeat("\n", blank), group)


def _unclosed_quote(number: int) -> Failure:
    hint = 'end the cell with " and double each " inside it, or give --no-quotes or --escape'
    return Failure(f"row {number}: a quote in this row is never closed; {hint}")


def _has_cut_thousands(row: Row) -> bool:
    """Whether two cells look like the halves of 1,234.50."""
    return any(re.match(r"\D*\d{1,3}\0\d{3}(?!\d)", f"{a}\0{b}") for a, b in pairwise(row))


def _has_row_names(rows: list[Row], width: int) -> bool:
    """Whether each row has a name of its own and then a cell for each heading."""
    if len(rows) < 2 or any(len(row) != width + 1 for row in rows):
        return False
    return len({row[0] for row in rows}) == len(rows) and any(row[-1].strip() for row in rows)


def _check_no_decimal_comma(pairs: list[Row]) -> None:
    """For a cell and the next one in each row, where all rows are longer than the header."""
    if all(re.fullmatch(r"[-+]?\d+,\d+", ",".join(pair)) for pair in pairs):
        raise Failure(
            f"every row is longer than the header, so {quote(','.join(pairs[0]))} may be one cell; "
            "put such cells in quotes, or end the header with a separator too"
        )
