"""Validates texts and files, and prints what it finds."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lexgen.cli import reading, terminal
from lexgen.cli.progress import progress
from lexgen.cli.validate.summary import Summary
from lexgen.cli.validate.validator import Fault, Validator, invalid
from lexgen.errors.failures import Failure
from lexgen.text.quoting import cells, clip, point_at, quote, visible

if TYPE_CHECKING:
    from lexgen.cli.validate.columns import Columns
    from lexgen.cli.validate.layout import Layout


class Report:
    """`file` is None for the texts of the command line and for standard input."""

    def __init__(self, validator: Validator, json: bool, quiet: bool) -> None:
        self.summaries: list[Summary] = []
        self._validator, self._json, self._quiet = validator, json, quiet
        self._valid, self._red = terminal.paint("valid", "green"), terminal.paint("{}", "red")

    def add_lines(self, file: str | None, batches: Iterable[list[str]]) -> None:
        summary, done = Summary(file), 0
        show = self._json_line if self._json else self._line
        is_slow = bool(file) or self._quiet  # Otherwise someone may be typing.
        with progress(f"validating {file or reading.STDIN}", is_slow) as activity:
            for texts in batches:
                kinds = self._validator.kinds(texts)
                summary.kinds.update(kinds)
                for at in invalid(kinds):
                    summary.add_fault(self._validator.fault(texts[at]), texts[at], done + at + 1)
                if not self._quiet:
                    pairs = enumerate(zip(texts, kinds, strict=True), done + 1)
                    print("\n".join(show(file, line, *pair) for line, pair in pairs))
                done += len(texts)
                activity.detail = f"{done:,} lines"
        self.summaries.append(summary)

    def _line(self, file: str | None, line: int, text: str, kind: str | None) -> str:
        place = visible(f"{file}:{line}: ") if file else ""
        if kind is not None:
            return f"{place}{visible(text)}: {self._valid} {visible(kind)}".rstrip(" ")
        fault = self._validator.fault(text)
        shown, pointer = point_at(text, fault.caret)
        word, pointer = map(self._red.format, ("invalid", " " * cells(place) + pointer))
        return f"{place}{shown}: {word}\n{pointer} {visible(fault.message)}"

    def _json_line(self, file: str | None, line: int, text: str, kind: str | None) -> str:
        place = {"file": file, "line": line} if file else {}
        if kind is None:
            return _as_json(text, self._validator.fault(text), **place)
        return terminal.as_json(
            text=text, valid=True, kind=kind or None, offset=None, message=None, **place
        )

    def add_columns(
        self, file: str | None, chunks: Iterable[str], layout: "Layout", columns: "Columns"
    ) -> None:
        from lexgen.cli.validate.sheet import Sheet

        name = file or reading.STDIN
        # Where two exports were joined, the second's BOM starts a line.
        blocks = (
            block.removeprefix("\ufeff").replace("\n\ufeff", "\n")
            for block in reading.line_blocks(chunks)
        )
        try:
            with progress(f"validating {name}") as activity:
                sheet = Sheet(blocks, layout, self._validator)
                summaries = {at: Summary(file, field) for at, field in sheet.columns.items()}
                for row, column, text, fault in columns.findings(sheet, summaries, activity):
                    if not self._quiet:
                        print(self._cell(file, row, sheet.columns[column], text, fault))
        except reading.Undecodable:  # It names the file itself.
            raise
        except Failure as failure:
            raise Failure(f"{name}: {failure}") from None
        self.summaries += summaries.values()

    def _cell(self, file: str | None, row: int, field: str, text: str, fault: Fault) -> str:
        if self._json:
            return _as_json(text, fault, file=file, row=row, field=field)
        finding = f"row {row}, {field}: {quote(clip(text, 80))}: {fault.message}"
        return visible(f"{file}: {finding}" if file else finding)


def _as_json(text: str, fault: Fault, **place: object) -> str:
    return terminal.as_json(
        text=text, valid=False, kind=None, offset=fault.offset, message=fault.message, **place
    )
