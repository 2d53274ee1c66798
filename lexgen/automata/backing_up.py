"""How far a scanner may read past the end of the token that it finally takes."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from lexgen.automata.dfa import DEAD, Dfa
from lexgen.automata.verdicts import Depends, Verdict


def undecided_moves(dfa: Dfa[Verdict], state: int) -> Iterable[tuple[int, int]]:
    """The (symbol, target) moves out of a state before which no rule has matched."""
    label = dfa.labels[state]
    if label and isinstance(label, tuple):
        return ()
    matched = label.by_symbol if isinstance(label, Depends) else ()
    return (
        (symbol, target)
        for symbol, target in enumerate(dfa.moves[state])
        if target != DEAD and not (matched and matched[symbol])
    )


def reads_far_in_vain(dfa: Dfa[Verdict]) -> bool:
    """Whether an attempt can read any amount of text without a further match."""
    graph = {
        state: {target for _, target in undecided_moves(dfa, state)} for state in range(len(dfa))
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False
