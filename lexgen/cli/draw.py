"""`lexgen draw`."""

import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lexgen import files, limits, pipeline
from lexgen.automata.lexer import Automaton
from lexgen.builds import SpecBuild
from lexgen.cli import arguments, terminal
from lexgen.cli.terminal import Failure
from lexgen.draw.diagrams import ENDINGS, Diagram, render_diagram
from lexgen.draw.stages import Stages
from lexgen.machines.drawing import machine_diagram
from lexgen.machines.equivalence import minimized
from lexgen.machines.machine import StateMachine
from lexgen.machines.model import Model, View
from lexgen.patterns.rules import MAIN
from lexgen.text.quoting import listing

_NARROW_SPEC = "draw one mode with --mode, some rules with --kind, or --stage minimal"
_NARROW_MACHINE = "draw it with --stage minimal, or only what follows a state with --from"


class Stage(StrEnum):
    nfa = "nfa"
    dfa = "dfa"
    minimal = "minimal"


def draw(
    spec: arguments.Spec,
    stage: Annotated[
        Stage | None, typer.Option(help="By default a spec's minimal DFA, and a machine as it is.")
    ] = None,
    mode: Annotated[str, typer.Option(metavar="M", help="The mode to draw.")] = MAIN,
    kind: Annotated[
        list[str] | None,
        typer.Option(metavar="K", help="Draw only rules of this kind. Repeatable."),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="STATE", help="Draw a machine from this state.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .dot, .mmd, .svg or .png file."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Draw it however large it is.")] = False,
    max_states: arguments.MaxStates = limits.DFA_STATES,
) -> None:
    """Draw an automaton or a machine. With no -o, DOT goes to standard output.

    \b
    Examples:
      lexgen draw number -o number.svg
      lexgen draw c_tokens --kind NUMBER --stage nfa -o number.png
    """
    output = None if str(output) == "-" else output
    ending = output.suffix.lower() if output else ".dot"
    if ending not in ENDINGS:
        raise Failure(f"{output} must end in {listing(list(ENDINGS))}")
    built = arguments.build(spec, max_states)
    if isinstance(built, SpecBuild):
        if start is not None:
            raise Failure(f"--from is for machines, and {spec} is a spec")
        diagram = _spec_diagram(_only(built, kind or []), mode, stage or Stage.minimal, force)
    else:
        if kind or mode != MAIN:
            raise Failure(f"--kind and --mode are for specs, and {spec} is a machine")
        diagram = _machine_diagram(spec, built.machine, start, stage, force)
    with terminal.progress("drawing"):
        picture = render_diagram(diagram, ending)
    if output:
        files.write_atomically(output, picture)
        terminal.say("note", f"wrote {output}")
    else:
        sys.stdout.buffer.write(picture)


def _only(built: SpecBuild, kinds: list[str]) -> Automaton:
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


def _spec_diagram(automaton: Automaton, mode: str, stage: Stage, force: bool) -> Diagram:
    numbers = automaton.spec.mode_numbers
    stages = Stages(automaton, numbers[arguments.choose("mode", mode, numbers)])
    dfa = automaton.dfa if stage is Stage.dfa else automaton.minimal
    states = len(stages.nfa_states() if stage is Stage.nfa else stages.dfa_states(dfa))
    _check_size(states, 0, _NARROW_SPEC, force)  # Before the labels, which take time.
    diagram = stages.nfa() if stage is Stage.nfa else stages.dfa(dfa)
    _check_size(states, len(diagram.edges), _NARROW_SPEC, force)
    return diagram


def _machine_diagram(
    name: str, machine: StateMachine, start: str | None, stage: Stage | None, force: bool
) -> Diagram:
    model: Model = machine if start is None else machine.submachine(start)
    if stage is Stage.minimal:
        arguments.warn_if_mute(name, machine)
        model = minimized(model)
    elif stage is not Stage.dfa and start is None:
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
