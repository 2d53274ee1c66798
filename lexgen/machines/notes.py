"""What is worth knowing about a machine, though nothing need be wrong with it."""

from collections import defaultdict
from collections.abc import Iterator

from lexgen.errors.diagnostics import Diagnostic
from lexgen.machines.draft import named
from lexgen.machines.equivalence import leaders
from lexgen.machines.model import View
from lexgen.text.quoting import listing

_MOST_NAMED = 8


def equivalent_states(view: View) -> Iterator[Diagnostic]:
    groups = defaultdict(list)
    for state, leader in ({} if view.stack_move else leaders(view)).items():
        groups[leader].append(state)
    for states in (states for states in groups.values() if len(states) > 1):
        names = [
            *map(named, states[:_MOST_NAMED]),
            *(["others"] if len(states) > _MOST_NAMED else []),
        ]
        message = f"no input tells the states {listing(names, 'and')} apart"
        hint = "`lexgen convert --minimize` merges them"
        yield view.origin.source.diagnostic(
            "note", "equivalent-states", message, view.place(states[1]), hint
        )
