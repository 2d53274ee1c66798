"""`lexgen tokenize`."""

import sys
from contextlib import nullcontext
from typing import Any

import click

from lexgen.cli import options, reading, terminal
from lexgen.cli.hooks import blaming, hooks_object
from lexgen.cli.terminal import NEGATIVE
from lexgen.errors.diagnostics import show_example
from lexgen.errors.failures import Failure
from lexgen.library.loading import takes_bytes
from lexgen.text.quoting import visible


@options.command()
@options.spec
@options.argument(
    "file", "[FILE]", "The text to tokenize. By default, standard input.", default="-"
)
@options.json
@options.flag("--skipped", "Show skipped tokens too.")
@click.option(
    "--errors",
    type=click.Choice(["strict", "token"]),
    default="strict",
    help="Stop at bad input, or show it as an ERROR token and go on.",
)
@click.option("--hooks", metavar="FILE.py:Class", help="The class that has the spec's hooks.")
@options.encoding
@options.max_states
def tokenize(
    spec: str,
    file: str,
    json: bool,
    skipped: bool,
    errors: str,
    hooks: str | None,
    encoding: str,
    max_states: int,
) -> None:
    """Show the tokens of a file or of standard input, as they arrive.

    \b
    Examples:
      lexgen tokenize json_tokens data.json
      echo '1 + 2' | lexgen tokenize calc.lexgen --json
    """
    if spec == file == "-":
        raise Failure("the spec and the text cannot both come from standard input")
    module = reading.module(*reading.source(spec), max_states)
    if not hasattr(module, "tokenize"):
        raise Failure(f"{spec} has no tokenizer; `lexgen validate` checks whole texts with it")
    if hasattr(module, "Hooks") and not hooks:
        needed = ", ".join(module._HOOK_NAMES)
        raise Failure(
            f"{spec} needs the hooks {needed}; name their class with --hooks FILE.py:Class"
        )
    given = hooks_object(hooks, spec, module) if hooks else None
    name = reading.shown_name(file)
    source = (
        reading.byte_chunks(file) if takes_bytes(module) else reading.text_chunks(file, encoding)
    )
    width, clean = min(max(map(len, module.KINDS)), 24), True
    with blaming(hooks) if hooks else nullcontext():
        try:
            for token in module.tokenize(source, errors=errors, skipped=skipped, hooks=given):
                clean &= token.kind != "ERROR"
                _print_token(token, json, width)
        except module.LexError as error:
            _print_error(error, name)
            clean = False
    sys.exit(0 if clean else NEGATIVE)


def _print_error(error: Any, name: str) -> None:
    sys.stdout.flush()
    heading = visible(f"{name}:{error.line}:{error.column}: error[bad-input]: {error.message}")
    terminal.show_rendered("\n".join([heading, *str(error).split("\n")[-2:]]))


def _print_token(token: Any, as_json: bool, width: int) -> None:
    if as_json:
        names = ["kind", "text", "start", "end", "line", "column"]
        names += ["message"] if token.message is not None else []
        terminal.print_json(**{name: getattr(token, name) for name in names})
    else:
        place = f"{token.line}:{token.column}"
        remark = "" if token.message is None else "  " + visible(token.message)
        print(f"{place:8} {token.kind:{width}}  {show_example(token.text)}{remark}")
