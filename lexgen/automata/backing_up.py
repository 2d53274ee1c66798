"""How far a scanner may read past the end of the token that it finally takes."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from lexgen.automata.dfa import DEAD, Dfa, flood
from lexgen.automata.search import Search
from lexgen.automata.verdicts import Question, Verdict, offers


def reads_far_in_vain(dfa: Dfa[Verdict]) -> bool:
    """Whether an attempt can read any amount of text without a further match."""
    graph = {
        state: {target for symbol, target in dfa.edges(state) if not offers(label, symbol)}
        for state, label in enumerate(dfa.labels)
        if not (label and isinstance(label, tuple))
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False


class Retreat(NamedTuple):
    """After `token`, which leads to `state`, the scanner reads `excess` and then `loop` any number
    of times, all in vain."""

    state: int
    token: list[int]
    excess: list[int]
    loop: list[int]


def deepest_retreat(dfa: Dfa[Verdict], start: int, symbols: Sequence[int]) -> Retreat | None:
    """`symbols` is all but the end, in order of preference. Lookahead is not followed."""
    end = len(symbols)

    def moves(state: int) -> Iterator[tuple[int, int]]:
        row = dfa.moves[state]
        return ((symbol, row[symbol]) for symbol in symbols if row[symbol] != DEAD)

    def into_doubt(state: int, matched: bool) -> dict[int, int]:
        """The next states at which nothing would match, each with a symbol that leads there."""
        label = dfa.labels[state]
        return {
            target: symbol
            for symbol, target in reversed(list(moves(state)))
            if bool(offers(label, symbol)) == matched
            and not offers(dfa.labels[target], end)
            and not isinstance(dfa.labels[target], Question)
        }

    if start == DEAD:
        return None
    tokens = Search([start], moves)
    entries: dict[int, tuple[int, int]] = {}  # How each doubtful state follows a match.
    for state in tokens:
        for target, symbol in into_doubt(state, True).items() if state != start else ():
            entries.setdefault(target, (state, symbol))
    if not entries:
        return None
    doubtful = sorted(flood(entries, lambda state: into_doubt(state, False)))
    graph = {state: into_doubt(state, False) for state in doubtful}
    try:
        chains: dict[int, tuple[int, int | None]] = {}  # The longest way on: its length and step.
        for state in TopologicalSorter(graph).static_order():
            ways = ((chains[target][0] + 1, target) for target in graph[state])
            chains[state] = max(ways, default=(0, None))
        entry, loop = max(entries, key=lambda state: chains[state][0]), []
        path = [entry]
        while (following := chains[path[-1]][1]) is not None:
            path.append(following)
        excess = [graph[one][other] for one, other in pairwise(path)]
    except CycleError as error:
        cycle = error.args[1][::-1]
        loop = [graph[one][other] for one, other in pairwise(cycle)]
        search = Search(entries, lambda state: ((s, target) for target, s in graph[state].items()))
        entry, excess = search.trace(next(state for state in search if state == cycle[0]))
    state, symbol = entries[entry]
    return Retreat(state, tokens.path(state), [symbol, *excess], loop)
