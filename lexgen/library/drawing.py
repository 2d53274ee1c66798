"""Chooses the part of a spec that is drawn."""

from collections.abc import Sequence
from dataclasses import replace

from lexgen import pipeline
from lexgen.builds import SpecBuild
from lexgen.diagrams.stages import Stages
from lexgen.errors.diagnostics import choose


def stages_of(built: SpecBuild, mode: str, kinds: Sequence[str]) -> Stages:
    """With `kinds`, the automata are built anew from only those rules."""
    automaton, spec = built.automaton, built.automaton.spec
    number = spec.mode_numbers[choose("mode", mode, spec.mode_numbers)]
    if wanted := {choose("kind", kind, spec.kinds[:-1]) for kind in kinds}:
        modes = tuple(
            replace(one, rules=tuple(at for at in one.rules if spec.rules[at].kind in wanted))
            for one in spec.modes
        )
        automaton = pipeline.build_automaton(
            built.source, replace(spec, modes=modes), automaton.alphabet, built.max_states
        )
    return Stages(automaton, number, built.max_states)
