"""`lexgen sample`."""

import random
import sys

import click

from lexgen.analysis.sampling import Sampler
from lexgen.automata.subset import Budget
from lexgen.builds import SpecBuild
from lexgen.cli import arguments, options, terminal
from lexgen.cli.terminal import NEGATIVE
from lexgen.errors.diagnostics import choose, show_example
from lexgen.errors.failures import Failure
from lexgen.text.quoting import clip


@options.command()
@options.spec
@click.option("--kind", metavar="K", help="Only this kind.")
@click.option(
    "-n",
    "count",
    type=click.IntRange(min=0),
    default=5,
    metavar="N",
    help="How many texts of each kind, at most.",
)
@click.option("--seed", default=0, metavar="S", help="The same seed gives the same texts.")
@options.json
@options.max_states
def sample(spec: str, kind: str | None, count: int, seed: int, json: bool, max_states: int) -> None:
    """Show varied texts that each scan as exactly one token.

    \b
    Examples:
      lexgen sample json_tokens
      lexgen sample c_number --kind HEX_FLOAT -n 100 --seed 7 --json
    """
    built = arguments.build_and_warn(spec, max_states)
    if not isinstance(built, SpecBuild):
        raise Failure("a machine has no tokens to sample; `lexgen run` traces one")
    kinds = built.automaton.spec.kinds[:-1]
    kinds = kinds if kind is None else (choose("kind", kind, kinds),)
    sampler, left_out = Sampler(built.automaton, Budget(max_states), built.module), []
    width = max(map(len, kinds))
    for name in kinds:
        texts = sampler.texts(name)
        if texts is None and kind:
            terminal.say("error", f"no single match makes a token of the kind {name}")
            sys.exit(NEGATIVE)
        if texts is None or not (texts.alone or kind):
            left_out.append(name)
            continue
        if not texts.alone:
            where = f"of mode {texts.mode}" + (f" after {texts.after}" if texts.after else "")
            terminal.say("note", f"these are tokens {where}, and no complete inputs")
        for text in texts.random(random.Random(f"{seed} {name}"), count):
            if json:
                terminal.print_json(kind=name, text=text)
            else:
                terminal.print_row([name, show_example(text)], [width])
    if built.automaton.spec.hooks:
        terminal.say("note", "hooks were not run, and may refuse or change these tokens")
    if left_out:
        names = clip(", ".join(left_out), 200)
        terminal.say(
            "note", f"left out, as no single match in main is a whole input: {names}; try --kind"
        )
