"""Hopcroft's minimisation, for automata with labels and with moves missing."""

from collections import defaultdict
from collections.abc import Callable, Collection

from lexgen.automata.dfa import DEAD, Dfa, Label, explore


def minimize(dfa: Dfa[Label], matters: Callable[[Label], bool] = bool) -> Dfa[Label]:
    """The smallest DFA with the same labels. States that lead to none that `matters` are DEAD."""
    return quotient(dfa, equivalence(dfa, matters))[0]


def quotient(dfa: Dfa[Label], leaders: list[int | None]) -> tuple[Dfa[Label], list[int]]:
    """The DFA of the leaders that can be reached, and which leader each of its states is."""
    leader = [*leaders, None].__getitem__  # DEAD indexes the last.
    return explore(
        map(leader, dfa.starts),
        lambda state: (dfa.labels[state], list(map(leader, dfa.moves[state]))),
    )


def equivalence(dfa: Dfa[Label], matters: Callable[[Label], bool] = bool) -> list[int | None]:
    """For each state its leader, the first one equivalent to it; None if it is as good as DEAD."""
    live = dfa.reaching(state for state, label in enumerate(dfa.labels) if matters(label))
    leaders: list[int | None] = [None] * len(dfa)
    for block in _refine(dfa, live):
        leader = min(block)
        for state in block:
            leaders[state] = leader
    return leaders


def _refine(dfa: Dfa[Label], live: Collection[int]) -> list[set[int]]:
    """Split the live states by label, then until each block's states agree on every move."""
    width = max(map(len, dfa.moves), default=1)
    arrivals: list[list[int]] = [[] for _ in dfa.moves]  # Each as source * width + symbol.
    by_label: dict[Label, set[int]] = defaultdict(set)
    for state in live:
        by_label[dfa.labels[state]].add(state)
        for arrival, target in enumerate(dfa.moves[state], state * width):
            if target != DEAD:
                arrivals[target].append(arrival)
    blocks = list(by_label.values())
    block_of = [0] * len(dfa)
    for number, block in enumerate(blocks):
        for state in block:
            block_of[state] = number

    # With moves missing, no block is implied by the others: all of them start as splitters.
    splitters = list(range(len(blocks)))
    while splitters:
        sources: dict[int, list[int]] = defaultdict(list)
        for state in blocks[splitters.pop()]:
            for arrival in arrivals[state]:
                sources[arrival % width].append(arrival // width)
        for states in sources.values():
            touched: dict[int, list[int]] = defaultdict(list)
            for state in states:
                touched[block_of[state]].append(state)
            for number, inside in touched.items():
                block = blocks[number]
                if len(inside) == len(block):
                    continue
                # The smaller half leaves and becomes a splitter, which is what gives n log n.
                half = set(inside) if 2 * len(inside) <= len(block) else block.difference(inside)
                block -= half
                for state in half:
                    block_of[state] = len(blocks)
                splitters.append(len(blocks))
                blocks.append(half)
    return blocks
