"""`lexgen tokenize`."""

import codecs
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from enum import StrEnum
from itertools import chain
from typing import Annotated, Any

import typer

from lexgen import limits
from lexgen.builds import SpecBuild
from lexgen.cli import arguments, terminal
from lexgen.cli.terminal import NEGATIVE, Failure
from lexgen.diagnostics import show_example
from lexgen.patterns.quoting import visible


class Errors(StrEnum):
    strict = "strict"
    token = "token"


def _chunks(name: str) -> Iterator[bytes]:
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        while chunk := os.read(file.fileno(), 1 << 16):
            yield chunk
            sys.stdout.flush()  # The next read may wait on a pipe.


def _decoded(chunks: Iterable[bytes], encoding: str, name: str) -> Iterator[str]:
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise Failure(f"{encoding} is no text encoding") from None
    decoder, size = codecs.getincrementaldecoder(encoding)(), 0
    try:
        for chunk in chain(chunks, [b""]):
            size += len(chunk)
            yield decoder.decode(chunk, final=not chunk)
    except UnicodeError as error:
        place = ""
        if isinstance(error, UnicodeDecodeError):
            place = f" at byte {size - len(error.object) + error.start}"
        raise Failure(f"{name} is not {encoding.removesuffix('-sig')} text{place}") from None


def tokenize(
    spec: arguments.Spec,
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="The text to tokenize.")] = "-",
    json: arguments.Json = False,
    skipped: Annotated[bool, typer.Option("--skipped", help="Show skipped tokens too.")] = False,
    errors: Annotated[
        Errors, typer.Option(help="Stop at bad input, or show it as an ERROR token and go on.")
    ] = Errors.strict,
    encoding: Annotated[str, typer.Option(metavar="E", help="The file's encoding.")] = "utf-8",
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
    name = arguments.STDIN if file == "-" else file
    source: Iterator[str | bytes] = _chunks(file)
    if not built.automaton.spec.binary:
        is_utf8 = encoding.lower().replace("-", "").replace("_", "") == "utf8"
        source = _decoded(_chunks(file), arguments.UTF8 if is_utf8 else encoding, name)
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
