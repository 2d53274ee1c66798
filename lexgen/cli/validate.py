"""`lexgen validate`."""

import os
from collections.abc import Callable
from typing import Annotated, NamedTuple

import typer

from lexgen import limits
from lexgen.builds import MachineBuild, SpecBuild
from lexgen.cli import arguments, terminal
from lexgen.cli.terminal import NEGATIVE, Failure
from lexgen.diagnostics import point_at
from lexgen.machines.running import Judge, symbols_in
from lexgen.patterns.quoting import visible


class _Result(NamedTuple):
    kind: str | None
    offset: int | None = None
    message: str | None = None
    caret: int = 0  # The offset in characters, where `offset` counts a machine's symbols.


def validate(
    spec: arguments.Spec,
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEXT]...", help="By default, each line of standard input."),
    ] = None,
    json: arguments.Json = False,
    max_states: arguments.MaxStates = limits.DFA_STATES,
) -> None:
    """Say whether each text is accepted as a whole, and if not, where it goes wrong.

    \b
    Examples:
      lexgen validate number -1.5 1.2.3
      lexgen validate python_number --json < constants.txt
    """
    if spec == "-" and not texts:
        raise Failure("the spec and the texts cannot both come from standard input")
    built = arguments.build(spec, max_states)
    judge = _judge_texts(built) if isinstance(built, SpecBuild) else _judge_sequences(built)
    encoding = arguments.UTF8
    if isinstance(built, SpecBuild) and built.automaton.spec.binary:  # One character for each byte.
        encoding, texts = "latin-1", [os.fsencode(text).decode("latin-1") for text in texts or ()]
    all_valid = True
    for text in texts or arguments.input_lines(encoding):
        kind, offset, message, caret = judge(text)
        valid = message is None
        all_valid &= valid
        if json:
            terminal.print_json(text=text, valid=valid, kind=kind, offset=offset, message=message)
        elif message is None:
            words = [terminal.paint("valid", "green"), *([visible(kind)] if kind else [])]
            print(f"{visible(text)}:", *words)
        else:
            line, pointer = point_at(text, caret)
            print(f"{line}: {terminal.paint('invalid', 'red')}")
            print(terminal.paint(pointer, "red"), visible(message))
    raise typer.Exit(0 if all_valid else NEGATIVE)


def _judge_texts(built: SpecBuild) -> Callable[[str], _Result]:
    module = built.module()

    def judge(text: str) -> _Result:
        given = built.automaton.spec.as_input(text)
        if rejection := module.explain(given):
            return _Result(None, rejection.offset, rejection.message, rejection.offset)
        return _Result(module.recognize(given))

    return judge


def _judge_sequences(built: MachineBuild) -> Callable[[str], _Result]:
    module = built.module()
    explain = Judge(built.machine, module).explain

    def judge(text: str) -> _Result:
        symbols = symbols_in(text, built.machine.inputs)
        if not (rejection := explain(symbols)):
            return _Result(module.recognize(symbols))
        caret = 0
        for symbol in symbols[: rejection.offset]:
            caret = text.index(symbol, caret) + len(symbol)
        rest = symbols[rejection.offset :]
        return _Result(None, *rejection, text.index(rest[0], caret) if rest else len(text))

    return judge
