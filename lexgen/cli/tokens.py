"""`lexgen tokenize`."""

import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

from lexgen import limits
from lexgen.builds import SpecBuild
from lexgen.cli import arguments, reading, terminal
from lexgen.cli.terminal import NEGATIVE, Failure
from lexgen.diagnostics import show_example
from lexgen.text.quoting import visible


class Errors(StrEnum):
    strict = "strict"
    token = "token"


def tokenize(
    spec: arguments.Spec,
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="The text to tokenize.")] = "-",
    json: arguments.Json = False,
    skipped: Annotated[bool, typer.Option("--skipped", help="Show skipped tokens too.")] = False,
    errors: Annotated[
        Errors, typer.Option(help="Stop at bad input, or show it as an ERROR token and go on.")
    ] = Errors.strict,
    encoding: arguments.Encoding = "utf-8",
    max_states: arguments.MaxStates = limits.DFA_STATES,
) -> None:
    """Show the tokens of a file or of standard input, as they arrive.

    \b
    Examples:
      lexgen tokenize json_tokens data.json
      echo '1 + 2' | lexgen tokenize calc.lexgen --json
    """
    if spec == file == "-":
        raise Failure("the spec and the text cannot both come from standard input")
    built = arguments.build(spec, max_states)
    if not isinstance(built, SpecBuild) or built.automaton.spec.recognizer:
        raise Failure(f"{spec} has no tokenizer; `lexgen validate` judges whole texts with it")
    module = built.module()
    name = reading.shown_name(file)
    source = (
        reading.byte_chunks(file)
        if built.automaton.spec.binary
        else reading.text_chunks(file, encoding)
    )
    width, clean = min(max(map(len, module.KINDS)), 24), True
    try:
        for token in module.tokenize(source, errors=errors.value, skipped=skipped):
            clean &= token.message is None
            _print_token(token, json, width)
    except module.LexError as error:
        sys.stdout.flush()
        heading = visible(f"{name}:{error.line}:{error.column}: error[bad-input]: {error.message}")
        terminal.show_rendered("\n".join([heading, *str(error).split("\n")[-2:]]))
        clean = False
    raise typer.Exit(0 if clean else NEGATIVE)


def _print_token(token: Any, as_json: bool, width: int) -> None:
    if as_json:
        names = ["kind", "text", "start", "end", "line", "column"]
        names += ["message"] if token.message is not None else []
        terminal.print_json(**{name: getattr(token, name) for name in names})
    else:
        place = f"{token.line}:{token.column}"
        remark = "" if token.message is None else "  " + visible(token.message)
        print(f"{place:8} {token.kind:{width}}  {show_example(token.text)}{remark}")
