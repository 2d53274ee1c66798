"""`lexgen diff`."""

import sys
from typing import NamedTuple

from lexgen import limits, pipeline
from lexgen.analysis.comparison import first_difference, setting_difference
from lexgen.automata.subset import Budget
from lexgen.builds import Build, MachineBuild, SpecBuild
from lexgen.cli import arguments, options, terminal
from lexgen.cli.progress import progress
from lexgen.cli.terminal import NEGATIVE
from lexgen.errors.diagnostics import Example, show_example
from lexgen.errors.failures import Failure
from lexgen.machines import distinguish
from lexgen.machines.model import View
from lexgen.machines.running import describe_run
from lexgen.patterns.tree import capture_names
from lexgen.text.quoting import listing, quote


class _Result(NamedTuple):
    old: str | None = None
    new: str | None = None
    mode: str | None = None
    example: Example | None = None
    before: str = ""  # The text that the example must follow, if any.
    after: str = ""  # The kind that the last token must have, if any.


@options.command()
@options.argument("old", "OLD", options.SOURCE)
@options.argument("new", "NEW", "Likewise.")
@options.json
@options.max_states
def diff(old: str, new: str, json: bool, max_states: int) -> None:
    """Prove that two specs or machines behave alike, or show a shortest input that differs.

    \b
    Examples:
      lexgen diff json_number toml_number
      lexgen diff number by_hand.csv
      git show HEAD:calc.lexgen | lexgen diff - calc.lexgen
    """
    one, other = (arguments.build_and_warn(name, max_states) for name in (old, new))
    with progress("comparing"):
        if isinstance(one, SpecBuild) and isinstance(other, SpecBuild):
            result = _compare_specs(one, other, max_states)
        elif isinstance(one, MachineBuild) and isinstance(other, MachineBuild):
            result = _compare_machines(one, other)
            arguments.warn_if_without_effect(old, one.machine)
            arguments.warn_if_without_effect(new, other.machine)
        else:
            result = _compare_mixed(one, other)
    left_out = _not_compared(one, other)
    if json:
        fields = (result or _Result())._asdict()
        terminal.print_json(equivalent=result is None, **fields, not_compared=left_out)
    elif result is None and left_out:
        print(f"equivalent but for what is not compared: {listing(left_out, 'and')}")
    elif result is None:
        print("equivalent: no input tells them apart")
    else:
        heading = "different" + (
            f" in mode {result.mode}" if result.mode not in (None, "main") else ""
        )
        heading += "" if result.example is None else f" on {show_example(result.example)}"
        heading += f" after {quote(result.before)}" if result.before else ""
        print(heading + (f" when the last token is {result.after}" if result.after else ""))
        terminal.print_table([[f"  {old}:", result.old or ""], [f"  {new}:", result.new or ""]])
    sys.exit(NEGATIVE if result else 0)


def _not_compared(one: Build, other: Build) -> list[str]:
    specs = [built.automaton.spec for built in (one, other) if isinstance(built, SpecBuild)]
    views = [View(built.machine) for built in (one, other) if isinstance(built, MachineBuild)]
    parts = {
        "captures": any(capture_names(rule.pattern) for spec in specs for rule in spec.rules),
        "what hooks do": any(spec.hooks for spec in specs),
        "kinds": bool(specs and views and not views[0].has_labels),
    }
    return [name for name, is_left_out in parts.items() if is_left_out]


def _compare_specs(one: SpecBuild, other: SpecBuild, max_states: int) -> _Result | None:
    specs = one.automaton.spec, other.automaton.spec
    found = setting_difference(*specs)
    if found is None:
        alphabet = pipeline.alphabet_of(*specs)
        old, new = (
            pipeline.build_automaton(built.source, built.automaton.spec, alphabet, max_states)
            for built in (one, other)
        )
        found = first_difference(old, new, Budget(max_states, limits.WORK_PER_PROOF))
    if found is None or found.witness is None:
        return found and _Result(found.old, found.new)
    text, before, after = found.witness
    return _Result(found.old, found.new, found.mode, specs[0].as_input(text), before, after)


def _compare_mixed(one: Build, other: Build) -> _Result | None:
    """A recognizer and a machine. Kinds count only if the machine's states have labels."""
    [view] = (View(built.machine) for built in (one, other) if isinstance(built, MachineBuild))
    if view.has_outputs:
        raise Failure("a spec cannot be compared with a machine that has outputs")
    if words := [symbol for symbol in view.inputs if len(symbol) > 1]:
        raise Failure(f"a spec reads characters, and the machine has the input {quote(words[0])}")
    sides = [
        b.as_machine(view.has_labels) if isinstance(b, SpecBuild) else b.machine
        for b in (one, other)
    ]
    if (symbols := distinguish(*sides)) is None:
        return None
    old, new = (
        describe_run(side, symbols)
        if isinstance(built, MachineBuild)
        else _verdict(built, "".join(symbols))
        for built, side in zip((one, other), sides, strict=True)
    )
    return _Result(old, new, example="".join(symbols))


def _verdict(built: SpecBuild, text: str) -> str:
    spec = built.automaton.spec
    is_input = all(ord(char) in spec.universe for char in text)
    kind = is_input and built.module().recognize(spec.as_input(text))
    return f"accepts as {quote(kind)}" if kind else "rejects"


def _compare_machines(one: MachineBuild, other: MachineBuild) -> _Result | None:
    symbols = distinguish(one.machine, other.machine)
    if symbols is None:
        return None
    old, new = (describe_run(built.machine, symbols) for built in (one, other))
    return _Result(old, new, example=symbols)
