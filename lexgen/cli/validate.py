"""`lexgen validate`."""

import os
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

import click

from lexgen.cli import options, reading, terminal
from lexgen.cli.judging import Fault, Summary, Validator, invalid
from lexgen.cli.terminal import NEGATIVE
from lexgen.diagnostics import point_at, suggest
from lexgen.failures import Failure
from lexgen.text.quoting import clip, quote, visible


class _Command(options.Command):
    """A text may start with dashes, as -1.5 and --1 do, unless it looks like a long option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        takes_value = {name: not option.is_flag for option in known for name in option.opts}
        for before, argument in pairwise(["", *takewhile("--".__ne__, args)]):
            name = "" if takes_value.get(before) else argument.partition("=")[0]
            if name[:2] == "--" and name[2:3].isalpha() and name not in takes_value:
                hint = suggest(name, takes_value) or "to judge it as a text, put -- before it"
                ctx.fail(visible(f"No such option: {name}; {hint}"))
        return super().parse_args(ctx, args)


@options.command(_Command, dashes_are_text=True)
@options.spec
@options.argument("texts", "[TEXT]...", "By default, each line of standard input.", nargs=-1)
@options.json
@options.max_states
@click.option("--file", metavar="FILE", help="Judge this file.")
@options.flag("--summary", "Show only the counts.")
@options.encoding
@click.option(
    "--column", multiple=True, metavar="NAME", help="Judge a column of a CSV file. Repeatable."
)
@click.option(
    "--missing", multiple=True, metavar="TEXT", help="Count this cell as missing. Repeatable."
)
@options.flag("--no-header", "Every row is data, and columns go by number from 1.")
@click.option("--delimiter", metavar="C", help="The character between cells, or `tab`.")
@options.flag("--no-quotes", "A quote in a cell is plain text.")
def validate(
    spec: str,
    texts: Sequence[str],
    json: bool,
    max_states: int,
    file: str | None,
    summary: bool,
    encoding: str,
    column: Sequence[str],
    missing: Sequence[str],
    no_header: bool,
    delimiter: str | None,
    no_quotes: bool,
) -> None:
    """Say whether each text is accepted as a whole, and if not, where it goes wrong.

    \b
    Examples:
      lexgen validate number -1.5 1.2.3
      lexgen validate python_number --json < constants.txt
      lexgen validate number --file prices.csv --column price
    """
    if texts and (file or column):
        raise Failure("give texts or a file, not both; each column needs its own --column")
    if spec == "-" and not texts and file in (None, "-"):
        raise Failure("the spec and the texts cannot both come from standard input")
    if not column and (missing or no_header or no_quotes or delimiter is not None):
        raise Failure("--missing, --no-header, --delimiter and --no-quotes need --column")
    run = _Run(Validator(spec, max_states), json, summary)
    name, is_binary = file or "-", run.validator.is_binary
    # A spec for bytes takes one character for each byte.
    chunks = reading.text_chunks(name, "latin-1" if is_binary and not column else encoding)
    if column:
        from lexgen.cli.columns import Columns
        from lexgen.cli.sheet import Layout

        layout = Layout(column, not no_header, _delimiter(delimiter), not no_quotes)
        columns = Columns(run.validator, run.summary, missing, encoding.removesuffix("-sig"))
        for cell in columns.faults(reading.shown_name(name), chunks, layout):
            run.report_cell(*cell)
    elif texts:
        run.lines("", [[os.fsencode(t).decode("latin-1") if is_binary else t for t in texts]])
    else:
        run.lines(reading.shown_name(name) if file or summary else "", reading.line_batches(chunks))
    if file or column or summary:
        run.summary.show("cell" if column else "text")
    sys.exit(NEGATIVE if run.summary.invalid else 0)


def _delimiter(given: str | None) -> str | None:
    if given in ("\\t", "tab"):
        return "\t"
    if given is not None and (len(given) != 1 or given in '"\r\n'):
        raise Failure("--delimiter takes one character that is no quote or line end, or `tab`")
    return given


class _Run:
    def __init__(self, validator: Validator, json: bool, quiet: bool) -> None:
        self.validator, self.summary, self._json, self._quiet = validator, Summary(), json, quiet
        self._valid, self._red = terminal.paint("valid", "green"), terminal.paint("{}", "red")

    def lines(self, name: str, batches: Iterable[list[str]]) -> None:
        """Progress is shown if there is a name."""
        done = 0
        with terminal.progress(f"validating {name}", bool(name)) as activity:
            for texts in batches:
                kinds = self.validator.kinds(texts)
                self.summary.kinds.update(kinds)
                for at in invalid(kinds):
                    self.summary.add_fault(
                        self.validator.fault(texts[at]), texts[at], "line", done + at + 1
                    )
                if not self._quiet:
                    print(
                        "\n".join(map(self._json_line if self._json else self._line, texts, kinds))
                    )
                done += len(texts)
                activity.detail = f"{done:,} lines"

    def _line(self, text: str, kind: str | None) -> str:
        if kind is not None:
            return f"{visible(text)}: {self._valid} {visible(kind)}".rstrip(" ")
        fault = self.validator.fault(text)
        line, pointer = point_at(text, fault.caret)
        word, pointer = map(self._red.format, ("invalid", pointer))
        return f"{line}: {word}\n{pointer} {visible(fault.message)}"

    def _json_line(self, text: str, kind: str | None) -> str:
        if kind is None:
            return _as_json(text, self.validator.fault(text))
        return terminal.as_json(text=text, valid=True, kind=kind or None, offset=None, message=None)

    def report_cell(self, row: int, heading: str, text: str, fault: Fault) -> None:
        self.summary.add_fault(fault, text, "row", row)
        if self._json and not self._quiet:
            print(_as_json(text, fault, row=row, field=heading))
        elif not self._quiet:
            print(visible(f"row {row}, {heading}: {quote(clip(text, 80))}: {fault.message}"))


def _as_json(text: str, fault: Fault, **place: object) -> str:
    return terminal.as_json(
        text=text, valid=False, kind=None, offset=fault.offset, message=fault.message, **place
    )
