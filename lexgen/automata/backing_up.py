"""How far a scanner may read past the end of the token that it finally takes."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from lexgen.automata.dfa import DEAD, Dfa, reachable_from
from lexgen.automata.labels import Lookaround, StateLabel, accepts_before
from lexgen.automata.search import Search


class Backup(NamedTuple):
    """After `token`, which leads to `state`, the scanner reads `excess` and then `loop` any number
    of times, all in vain."""

    state: int
    token: list[int]
    excess: list[int]
    loop: list[int]


def longest_backup(dfa: Dfa[StateLabel], start: int, symbols: Sequence[int]) -> Backup | None:
    """`symbols` is all but the end, in order of preference. Lookahead is not followed."""
    end = len(symbols)

    def moves(state: int) -> Iterator[tuple[int, int]]:
        row = dfa.moves[state]
        return ((symbol, row[symbol]) for symbol in symbols if row[symbol] != DEAD)

    def unmatched(state: int, matched: bool) -> dict[int, int]:
        """The next states at which nothing would match, each with a symbol that leads there."""
        label = dfa.labels[state]
        return {
            target: symbol
            for symbol, target in reversed(list(moves(state)))
            if bool(accepts_before(label, symbol)) == matched
            and not accepts_before(dfa.labels[target], end)
            and not isinstance(dfa.labels[target], Lookaround)
        }

    if start == DEAD:
        return None
    tokens = Search([start], moves)
    entries: dict[int, tuple[int, int]] = {}  # How each such state follows a match.
    for state in tokens:
        for target, symbol in unmatched(state, True).items() if state != start else ():
            entries.setdefault(target, (state, symbol))
    if not entries:
        return None
    excess_states = sorted(reachable_from(entries, lambda state: unmatched(state, False)))
    graph = {state: unmatched(state, False) for state in excess_states}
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
    return Backup(state, tokens.path(state), [symbol, *excess], loop)
