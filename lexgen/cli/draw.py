"""`lexgen draw`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from lexgen import limits, pipeline
from lexgen.automata.lexer import Automaton
from lexgen.builds import SpecBuild
from lexgen.cli import arguments, options, terminal
from lexgen.cli.progress import progress
from lexgen.draw.diagrams import ENDINGS, Diagram, render_diagram
from lexgen.draw.stages import Stages
from lexgen.errors.failures import Failure
from lexgen.machines.drawing import machine_diagram
from lexgen.machines.equivalence import minimized
from lexgen.machines.machine import StateMachine
from lexgen.machines.model import Model, View
from lexgen.patterns.rules import MAIN
from lexgen.storage import files
from lexgen.text.quoting import listing

_NARROW_SPEC = "draw one mode with --mode, some rules with --kind, or --stage minimal"
_NARROW_MACHINE = "draw it with --stage minimal, or only what follows a state with --from"


@options.command()
@options.spec
@click.option(
    "--stage",
    type=click.Choice(["nfa", "dfa", "minimal"]),
    help="By default a spec's minimal DFA, and a machine as it is.",
)
@click.option("--mode", default=MAIN, metavar="M", help="The mode to draw.")
@click.option(
    "--kind", multiple=True, metavar="K", help="Draw only rules of this kind. Repeatable."
)
@click.option("--from", "start", metavar="STATE", help="Draw a machine from this state.")
@options.output("A .dot, .mmd, .svg or .png file.")
@options.flag("--force", "Draw it however large it is.")
@options.max_states
def draw(
    spec: str,
    stage: str | None,
    mode: str,
    kind: Sequence[str],
    start: str | None,
    output: str | None,
    force: bool,
    max_states: int,
) -> None:
    """Draw an automaton or a machine. With no -o, DOT goes to standard output.

    \b
    Examples:
      lexgen draw number -o number.svg
      lexgen draw c_tokens --kind NUMBER --stage nfa -o number.png
    """
    output = None if output == "-" else output
    ending = Path(output).suffix.lower() if output else ".dot"
    if ending not in ENDINGS:
        raise Failure(f"{output} must end in {listing(list(ENDINGS))}")
    built = arguments.build(spec, max_states)
    if isinstance(built, SpecBuild):
        if start is not None:
            raise Failure(f"--from is for machines, and {spec} is a spec")
        diagram = _spec_diagram(_only(built, kind), mode, stage or "minimal", force)
    else:
        if kind or mode != MAIN:
            raise Failure(f"--kind and --mode are for specs, and {spec} is a machine")
        diagram = _machine_diagram(spec, built.machine, start, stage, force)
    with progress("drawing"):
        picture = render_diagram(diagram, ending)
    if output:
        files.write_atomically(Path(output), picture)
        terminal.say("note", f"wrote {output}")
    else:
        sys.stdout.buffer.write(picture)


def _only(built: SpecBuild, kinds: Sequence[str]) -> Automaton:
    spec = built.automaton.spec
    if not kinds:
        return built.automaton
    for kind in kinds:
        arguments.choose("kind", kind, spec.kinds[:-1])
    modes = tuple(
        replace(mode, rules=tuple(index for index in mode.rules if spec.rules[index].kind in kinds))
        for mode in spec.modes
    )
    alphabet = built.automaton.alphabet
    return pipeline.build_automaton(
        built.source, replace(spec, modes=modes), alphabet, built.max_states
    )


def _spec_diagram(automaton: Automaton, mode: str, stage: str, force: bool) -> Diagram:
    numbers = automaton.spec.mode_numbers
    stages = Stages(automaton, numbers[arguments.choose("mode", mode, numbers)])
    dfa = automaton.dfa if stage == "dfa" else automaton.minimal
    states = len(stages.nfa_states() if stage == "nfa" else stages.dfa_states(dfa))
    _check_size(states, 0, _NARROW_SPEC, force)  # Before the labels, which take time.
    diagram = stages.nfa() if stage == "nfa" else stages.dfa(dfa)
    _check_size(states, len(diagram.edges), _NARROW_SPEC, force)
    return diagram


def _machine_diagram(
    name: str, machine: StateMachine, start: str | None, stage: str | None, force: bool
) -> Diagram:
    model: Model = machine if start is None else machine.submachine(start)
    if stage == "minimal":
        arguments.warn_if_without_effect(name, machine)
        model = minimized(model)
    elif stage != "dfa" and start is None:
        model = View(model).origin.as_written or model
    diagram = machine_diagram(model)
    _check_size(len(model.states), len(diagram.edges), _NARROW_MACHINE, force)
    return diagram


def _check_size(states: int, edges: int, advice: str, force: bool) -> None:
    if not force and (states > limits.DIAGRAM_STATES or edges > limits.DIAGRAM_EDGES):
        size = f"{states:,} states" + (
            f" and {edges:,} edges" if edges > limits.DIAGRAM_EDGES else ""
        )
        raise Failure(
            f"a diagram of {size} is too large to read; {advice}; --force draws it anyway"
        )
