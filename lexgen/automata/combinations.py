"""Intersection, difference and complement, each solved as a DFA that the NFA then embeds."""

from collections.abc import Iterable, Mapping

from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import Dfa
from lexgen.automata.labels import accepts_before
from lexgen.automata.minimize import minimize
from lexgen.automata.subset import Budget, determinize
from lexgen.automata.thompson import NfaBuilder
from lexgen.patterns import tree
from lexgen.patterns.tree import Combination, Pattern
from lexgen.text.charset import UNICODE

Solved = dict[Pattern, Dfa[bool]]

_ANY_TEXT = tree.Repeat(tree.Chars(UNICODE), 0, None, 0)


def side_by_side(
    combination: Combination,
    alphabet: Alphabet,
    solved: Mapping[Pattern, Dfa[bool]],
    budget: Budget,
) -> Dfa[frozenset[int]]:
    """Run all operands at once. Labels hold the indexes of those that match: the wanted ones
    from 0 up, and the unwanted ones from -1 down."""
    builder = NfaBuilder(alphabet, solved)
    operands = [
        *enumerate(combination.wanted or [_ANY_TEXT]),
        *((~index, operand) for index, operand in enumerate(combination.unwanted)),
    ]
    entry = [builder.add(operand, label) for label, operand in operands]
    dfa = determinize(builder.finish([entry]), budget)
    return Dfa(dfa.moves, dfa.labels, dfa.starts[:1]).relabel(
        lambda label: frozenset(accepts_before(label, 0))
    )


def wanted_labels(combination: Combination) -> frozenset[int]:
    return frozenset(range(len(combination.wanted) or 1))


def solve(patterns: Iterable[Pattern], alphabet: Alphabet, solved: Solved, budget: Budget) -> None:
    """Add to `solved` every Combination in the patterns, inner ones first."""
    for node in tree.walk(patterns):
        if isinstance(node, Combination) and node not in solved:
            operands = side_by_side(node, alphabet, solved, budget)
            solved[node] = minimize(operands.relabel(wanted_labels(node).__eq__))
