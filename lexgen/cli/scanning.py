"""`lexgen tokenize` and `lexgen validate`: a generated module, run on the user's text."""

import codecs
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from enum import StrEnum
from itertools import chain
from types import ModuleType
from typing import Annotated, Any

import typer

from lexgen import limits
from lexgen.cli import arguments, terminal
from lexgen.cli.terminal import NEGATIVE, Failure
from lexgen.diagnostics import point_at, show_example
from lexgen.patterns.quoting import visible

_UTF8 = "utf-8-sig"  # UTF-8, less the BOM that some editors write.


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
        known = isinstance(error, UnicodeDecodeError)
        place = f" at byte {size - len(error.object) + error.start}" if known else ""  # type: ignore[attr-defined]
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
    module = arguments.module(built)
    if not hasattr(module, "tokenize"):
        raise Failure(f"{spec} has no tokenizer; `lexgen validate` judges whole texts with it")
    name = arguments.STDIN if file == "-" else file
    source: Iterator[str | bytes] = _chunks(file)
    if not built.automaton.spec.binary:
        is_utf8 = encoding.lower().replace("-", "").replace("_", "") == "utf8"
        source = _decoded(_chunks(file), _UTF8 if is_utf8 else encoding, name)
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
        names += ["message"] * (token.message is not None)
        terminal.print_json(**{name: getattr(token, name) for name in names})
    else:
        place = f"{token.line}:{token.column}"
        remark = "" if token.message is None else "  " + visible(token.message)
        print(f"{place:8} {token.kind:{width}}  {show_example(token.text)}{remark}")


def validate(
    spec: arguments.Spec,
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEXT]...", help="By default, each line of standard input."),
    ] = None,
    json: arguments.Json = False,
    max_states: arguments.MaxStates = limits.DFA_STATES,
) -> None:
    """Say whether each text is one whole token, and if not, where it goes wrong.

    \b
    Examples:
      lexgen validate number -1.5 1.2.3
      lexgen validate python_number --json < constants.txt
    """
    if spec == "-" and not texts:
        raise Failure("the spec and the texts cannot both come from standard input")
    built = arguments.build(spec, max_states)
    module, binary = arguments.module(built), built.automaton.spec.binary
    given = [os.fsencode(text) if binary else text for text in texts or ()]
    all_valid = True
    for text in given or _input_lines(binary):
        all_valid &= _print_verdict(module, text, json)
    raise typer.Exit(0 if all_valid else NEGATIVE)


def _input_lines(binary: bool) -> Iterator[str | bytes]:
    encoding = "latin-1" if binary else _UTF8
    with open(sys.stdin.fileno(), encoding=encoding, closefd=False) as lines:
        try:
            for line in lines:
                text = line.removesuffix("\n")
                yield text.encode(encoding) if binary else text
                sys.stdout.flush()
        except UnicodeDecodeError:
            raise Failure(f"{arguments.STDIN} is not UTF-8 text") from None


def _print_verdict(module: ModuleType, text: str | bytes, as_json: bool) -> bool:
    rejection, kind = module.explain(text), module.recognize(text)
    if as_json:
        offset, message = (rejection.offset, rejection.message) if rejection else (None, None)
        terminal.print_json(
            text=text, valid=not rejection, kind=kind, offset=offset, message=message
        )
        return not rejection
    shown = text.decode("latin-1") if isinstance(text, bytes) else text
    if rejection:
        line, caret = point_at(shown, rejection.offset)
        print(f"{line}: {terminal.paint('invalid', 'red')}")
        print(terminal.paint(caret, "red"), visible(rejection.message))
    else:
        print(f"{visible(shown)}: {terminal.paint('valid', 'green')} {kind}")
    return not rejection
