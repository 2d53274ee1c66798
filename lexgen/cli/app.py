"""The list of commands, and the one place where failures become messages and exit statuses."""

import sys
from typing import Annotated

import typer

import lexgen
from lexgen.automata.dfa import TooLarge
from lexgen.cli import (
    catalogue,
    check,
    diff,
    draw,
    generate,
    importing,
    machines,
    sample,
    terminal,
    tokens,
    validate,
)
from lexgen.cli.terminal import BAD_CALL, Failure
from lexgen.diagnostics import SpecError
from lexgen.draw.diagrams import NoGraphviz
from lexgen.emit.native import BuildFailure
from lexgen.extras import MissingExtra
from lexgen.importers.spec_text import CannotImport

_FAILURES = (
    SpecError,
    Failure,
    BuildFailure,
    CannotImport,
    MissingExtra,
    NoGraphviz,
    TooLarge,
    OSError,
    MemoryError,
)
_DASHES_ARE_TEXT = {"ignore_unknown_options": True}

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(generate.generate)
app.command()(tokens.tokenize)
app.command(cls=validate.Command, context_settings=_DASHES_ARE_TEXT)(validate.validate)
app.command()(check.check)
app.command()(diff.diff)
app.command()(draw.draw)
app.command()(sample.sample)
app.command(context_settings=_DASHES_ARE_TEXT)(machines.run)
app.command()(machines.convert)
app.command()(machines.logic)
app.command("import")(importing.import_rules)
app.command("list")(catalogue.list_bundled)


def _print_version(wanted: bool) -> None:
    if wanted:
        from lexgen.runtime.extension import NATIVE

        print(f"lexgen {lexgen.__version__} ({'compiled loop' if NATIVE else 'pure Python'})")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Generate fast, standalone lexers, recognizers and state machines for Python.

    SPEC is a path, the name of a bundled grammar or machine, or - for standard input. The exit
    status is 0 for success, 1 for a negative answer, and 2 for a bad spec, file or call.

    \b
    Examples:
      lexgen generate calc.lexgen
      lexgen tokenize json_tokens data.json
      lexgen validate number 1.2.3
    """


def run(arguments: list[str]) -> int:
    """Carry out a call, and return its exit status."""
    # On Windows, * and ~ are expanded here and not by a shell. Texts must stay as they are.
    try:
        try:
            app(arguments, prog_name="lexgen")
        finally:
            sys.stdout.flush()
    except SystemExit as done:
        return int(done.code or 0)
    except _FAILURES as error:
        terminal.complain(error)
    return BAD_CALL
