"""`lexgen validate`."""

import os
import sys
from collections.abc import Sequence
from itertools import pairwise, takewhile

import click

from lexgen.cli import options, reading, terminal
from lexgen.cli.terminal import BAD_CALL, NEGATIVE
from lexgen.cli.validate.files import exported_bytes
from lexgen.cli.validate.report import Report
from lexgen.cli.validate.summary import Summary
from lexgen.cli.validate.validator import Validator
from lexgen.errors.failures import Failure
from lexgen.text.quoting import visible


class _Command(options.Command):
    """A text may start with dashes, as -1.5 and --1 do, unless it looks like a long option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        takes_value = {name: not option.is_flag for option in known for name in option.opts}
        for before, argument in pairwise(["", *takewhile("--".__ne__, args)]):
            name = "" if takes_value.get(before) else argument.partition("=")[0]
            if name[:2] == "--" and name[2:3].isalpha() and name not in takes_value:
                from lexgen.errors.diagnostics import suggest

                hint = suggest(name, takes_value) or "to validate it as a text, put -- before it"
                ctx.fail(visible(f"No such option: {name}; {hint}"))
        return super().parse_args(ctx, args)


@options.command(_Command, dashes_are_text=True)
@options.spec
@options.argument(
    "texts", "[TEXT]...", "By default, each line of standard input. With --column, files.", nargs=-1
)
@options.json
@options.max_states
@click.option("--file", "files", multiple=True, metavar="FILE", help="Read this file. Repeatable.")
@options.flag("--summary", "Show only the counts.")
@options.encoding
@click.option(
    "--column", multiple=True, metavar="NAME", help="Validate a column of a CSV file. Repeatable."
)
@click.option(
    "--missing", multiple=True, metavar="TEXT", help="Count this cell as missing. Repeatable."
)
@options.flag("--required", "A missing cell is invalid, and a column with no cell fails.")
@click.option("--header-row", type=click.IntRange(1, 10**6), metavar="N", help="The header's row.")
@options.flag("--no-header", "Every row is data, and columns go by number from 1.")
@options.flag("--short-rows", "Allow rows that are shorter than the header.")
@click.option("--delimiter", metavar="C", help="The character between cells, or `tab`.")
@options.flag("--quotes", "Quotes are meant, even around lines that look like rows.")
@options.flag("--no-quotes", "A quote in a cell is plain text.")
@click.option("--escape", metavar="C", help="The character before a quote that is plain text.")
@click.option("--comment", metavar="PREFIX", help="Pass over the lines that start so.")
@click.option(
    "--footer", type=click.IntRange(0, 10**4), metavar="N", help="Pass over the last N rows."
)
def validate(
    spec: str,
    texts: Sequence[str],
    json: bool,
    max_states: int,
    files: Sequence[str],
    summary: bool,
    encoding: str,
    column: Sequence[str],
    missing: Sequence[str],
    required: bool,
    header_row: int | None,
    no_header: bool,
    short_rows: bool,
    delimiter: str | None,
    quotes: bool,
    no_quotes: bool,
    escape: str | None,
    comment: str | None,
    footer: int | None,
) -> None:
    """Say whether each text is accepted as a whole, and if not, where it goes wrong.

    \b
    Examples:
      lexgen validate number -1.5 1.2.3
      lexgen validate python_number --json < constants.txt
      lexgen validate number --column price *.csv
    """
    if column:
        texts, files = (), [*files, *_expanded(texts)]
    if texts and files:
        raise Failure("give texts or files, not both; repeat --file for several")
    if spec == "-" and not texts and "-" in (files or ["-"]):
        raise Failure("the spec and the texts cannot both come from standard input")
    _check_csv_options(click.get_current_context())
    validator = Validator(spec, max_states, encoding)
    if column:  # Without it, the command starts sooner.
        from lexgen.cli.validate.columns import Columns
        from lexgen.cli.validate.layout import Layout

        layout = Layout(
            columns=column,
            has_header=not no_header,
            header_row=header_row,
            delimiter=_delimiter(delimiter),
            quotes=quotes if quotes or no_quotes else None,
            short_rows=short_rows,
            escape=_escape(escape),
            comment=_comment(comment),
            footer=footer or 0,
        )
    report, status = Report(validator, json, quiet=summary), 0
    if texts:
        # A spec for bytes takes one character for each byte.
        given = [os.fsencode(t).decode("latin-1") if validator.is_binary else t for t in texts]
        report.add_lines(None, [given])
    for name in () if texts else files or ["-"]:
        file = None if name == "-" else name
        try:
            if column:
                chunks = reading.text_chunks(name, encoding, exported_bytes(name))
                report.add_columns(file, chunks, layout, Columns(validator, missing, required))
            else:
                as_input = "latin-1" if validator.is_binary else encoding
                chunks = reading.text_chunks(name, as_input, exported_bytes(name))
                report.add_lines(file, reading.line_batches(chunks))
        except (Failure, FileNotFoundError, IsADirectoryError, PermissionError) as error:
            terminal.complain(error)  # The other files are still validated.
            status = BAD_CALL
    for counts in report.summaries:
        if summary and json:
            counts.show_as_json()
        elif summary or files or column:
            counts.show(is_one_of_several=len(files) > 1 or len(column) > 1)
        status = max(status, _status(counts, required))
    sys.exit(status)


def _expanded(names: Sequence[str]) -> list[str]:
    """The shells of Windows leave * to the program."""
    if sys.platform != "win32":
        return list(names)
    from glob import glob

    return [path for name in names for path in glob(name) or [name]]


def _check_csv_options(ctx: click.Context) -> None:
    names = ["missing", "required", "header_row", "no_header", "short_rows", "delimiter"]
    names += ["quotes", "no_quotes", "escape", "comment", "footer"]
    given = [f"--{name.replace('_', '-')}" for name in names if ctx.params[name]]
    if given and not ctx.params["column"]:
        raise Failure(f"{given[0]} needs --column")
    for one, other in [("--header-row", "--no-header"), ("--quotes", "--no-quotes")]:
        if one in given and other in given:
            raise Failure(f"give {one} or {other}, not both")


def _delimiter(given: str | None) -> str | None:
    if given in ("\\t", "tab"):
        return "\t"
    if given is not None and (len(given) != 1 or given in '"\r\n'):
        raise Failure("--delimiter takes one character that is no quote or line end, or `tab`")
    return given


def _escape(given: str | None) -> str | None:
    if given == '"':  # A doubled quote is always understood.
        return None
    if given is not None and (len(given) != 1 or given.isspace()):
        raise Failure("--escape takes one character that is no blank, as in --escape '\\'")
    return given


def _comment(given: str | None) -> str | None:
    if given is not None and (not given.strip() or "\n" in given):
        raise Failure("--comment takes the text that a comment starts with, as in --comment '#'")
    return given


def _status(counts: Summary, required: bool) -> int:
    is_empty = counts.field is not None and not (counts.valid or counts.invalid)
    if is_empty:
        message = f"{counts.file or reading.STDIN}: {counts.field} has no cell to validate"
        terminal.say("error" if required else "warning", message)
    return NEGATIVE if counts.invalid or (is_empty and required) else 0
