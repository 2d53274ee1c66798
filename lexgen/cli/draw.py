"""`lexgen draw`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from lexgen.builds import SpecBuild
from lexgen.cli import arguments, options, terminal
from lexgen.cli.progress import progress
from lexgen.diagrams.diagram import Diagram, ending_of, excess, render_diagram
from lexgen.errors.failures import Failure
from lexgen.library.drawing import stages_of
from lexgen.machines.drawing import machine_diagram
from lexgen.machines.equivalence import merged_states, minimized
from lexgen.machines.machine import StateMachine
from lexgen.machines.model import Model, View
from lexgen.patterns.rules import MAIN
from lexgen.storage import files

_NARROW_SPEC = "draw only some rules with --kind"
_NARROW_MACHINE = "draw only what follows a state with --from"


@options.command()
@options.spec
@click.option(
    "--stage",
    type=click.Choice(["nfa", "dfa", "minimal"]),
    help="Each shows what it makes of the one before. By default, a plain minimal DFA.",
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
    ending = ending_of(output) if output else ".dot"
    built = arguments.build_and_warn(spec, max_states)
    smaller = "" if stage == "minimal" else ", or give --stage minimal"
    if isinstance(built, SpecBuild):
        advice = _NARROW_SPEC + (smaller if stage else "")
        if start is not None:
            raise Failure(f"--from is for machines, and {spec} is a spec")
        stages = stages_of(built, mode, kind)
        _check_size(stages.size(stage), 0, advice, force)
        diagram = stages.draw(stage)
        _check_size(diagram.states, len(diagram.edges), advice, force)
    else:
        if kind or mode != MAIN:
            raise Failure(f"--kind and --mode are for specs, and {spec} is a machine")
        diagram = _machine_diagram(spec, built.machine, start, stage)
        _check_size(diagram.states, len(diagram.edges), _NARROW_MACHINE + smaller, force)
    with progress("drawing"):
        picture = render_diagram(diagram, ending)
    if output:
        files.write_atomically(Path(output), picture)
        terminal.say("note", f"wrote {output}")
    else:
        sys.stdout.buffer.write(picture)


def _machine_diagram(
    name: str, machine: StateMachine, start: str | None, stage: str | None
) -> Diagram:
    model: Model = machine if start is None else machine.submachine(start)
    merged = None
    if stage == "minimal":
        arguments.warn_if_without_effect(name, machine)
        model, merged = minimized(model), merged_states(View(model))
    elif stage != "dfa" and start is None:
        model = View(model).origin.as_written or model
    return machine_diagram(model, merged)


def _check_size(states: int, edges: int, advice: str, force: bool) -> None:
    if not force and (problem := excess(states, edges)):
        raise Failure(f"{problem}; {advice}; --force draws it anyway")
