"""What is worth knowing about a machine, though nothing need be wrong with it."""

from collections.abc import Iterator

from lexgen.errors.diagnostics import Diagnostic
from lexgen.machines.draft import named
from lexgen.machines.equivalence import merged_states
from lexgen.machines.model import View
from lexgen.text.quoting import first_few

_MOST_NAMED = 20


def _named(states: list[str]) -> str:
    return first_few(list(map(named, states)), _MOST_NAMED)


def equivalent_states(view: View) -> Iterator[Diagnostic]:
    groups = {} if view.stack_move else merged_states(view)
    for states in (states for states in groups.values() if len(states) > 1):
        message = f"no input tells the states {_named(states)} apart"
        hint = "`lexgen convert --minimize` merges them"
        yield view.origin.source.diagnostic(
            "note", "equivalent-states", message, view.place(states[1]), hint
        )


def reductions(view: View) -> Iterator[str]:
    """What minimising does, in words."""
    groups = merged_states(view)
    for leader, states in groups.items():
        if len(states) > 1:
            yield f"merged {_named(states)} as {named(leader)}"
    kept = {state for states in groups.values() for state in states}
    reached = view.reachable(view.initial)
    if unreachable := [name for name in view.states if name not in reached]:
        yield f"dropped {_named(unreachable)}, which no input leads to"
    if traps := [name for name in view.states if name in reached and name not in kept]:
        yield f"dropped {_named(traps)}, from which nothing is accepted"
    if len(groups) == len(view.states):
        yield "the machine is minimal already"
