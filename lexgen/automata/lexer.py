"""The automata of a whole spec: one NFA and one DFA, with an entry for each mode."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from lexgen.automata.alphabet import Alphabet
from lexgen.automata.combinations import Solved, solve
from lexgen.automata.dfa import Dfa, TooLarge
from lexgen.automata.labels import StateLabel, may_match, rewrite
from lexgen.automata.minimize import minimize
from lexgen.automata.nfa import Accept, Nfa, Policy
from lexgen.automata.subset import Budget, contexts, determinize
from lexgen.automata.thompson import NfaBuilder
from lexgen.patterns import tree
from lexgen.patterns.boundary import TEXT_END
from lexgen.patterns.rules import Mode, Spec

_AT_END = tree.Assertion(TEXT_END, 0)


@dataclass(frozen=True)
class Automaton:
    """Accepts are rule indexes, and higher numbers in the automata of lookarounds.

    In `dfa` a state accepts every rule that matches, in `minimal` only the winner. The entries are
    the spec's rule sets; those without their empty matches; their rules for the end of the input;
    the spec's auxiliary patterns; and the groups of lookarounds.
    """

    spec: Spec
    alphabet: Alphabet
    solved: Solved
    nfa: Nfa
    dfa: Dfa[StateLabel]
    minimal: Dfa[StateLabel]

    @cached_property
    def contexts(self) -> list[int]:
        return contexts(self.nfa)

    def start(self, entry: int, before: int) -> int:
        """The minimal DFA's start for an entry, after the symbol `before`."""
        return self.minimal.starts[entry * self.alphabet.size + before]


@contextmanager
def _blaming(rule: int) -> Iterator[None]:
    try:
        yield
    except TooLarge as error:
        raise TooLarge(error.limit, rule) from None


def solve_combinations(spec: Spec, alphabet: Alphabet, budget: Budget) -> Solved:
    solved: Solved = {}
    for index, rule in enumerate(spec.rules):
        with _blaming(index):
            solve([rule.pattern], alphabet, solved, budget)
    return solved


def build_nfa(spec: Spec, alphabet: Alphabet, solved: Solved) -> Nfa:
    """State order is the order of precedence. Modes share a rule's states where that allows."""
    builder = NfaBuilder(alphabet, solved)
    added: dict[int, tuple[int, int]] = {}  # By rule, its entries with and without empty matches.

    def add(index: int) -> tuple[int, int]:
        rule = spec.rules[index]
        policy: Policy = "first" if spec.first else "preferred" if rule.ordered else "longest"
        entry = builder.add(rule.pattern, index, policy)
        if rule.pattern.facts.shortest or spec.recognizer:
            return entry, entry
        nonempty = builder.without_empty(entry)
        return entry if rule.may_take_nothing else nonempty, nonempty

    def add_ends(mode: Mode) -> dict[int, int]:
        rules = ((index, spec.rules[index]) for index in mode.rules)
        ends = ((index, rule) for index, rule in rules if rule.is_end_rule and not spec.recognizer)
        return {at: builder.add(tree.sequence([_AT_END, rule.pattern]), at) for at, rule in ends}

    def add_auxiliary(index: int, role: str, pattern: tree.Pattern) -> int:
        if role == "alone":
            return added[index][0] if index in added else add(index)[0]
        if role == "end":
            return builder.add(tree.sequence([_AT_END, pattern]), index)
        if role != "prefix":
            return builder.add(pattern, index, "preferred" if role == "suffix" else "longest")
        anything = tree.Repeat(tree.Chars(spec.universe), 0, None, 0)
        return builder.add(tree.sequence([anything, pattern]), index)

    def add_mode(mode: Mode) -> dict[int, tuple[int, int]]:
        pairs, last = {}, (-1, -1)
        for index in mode.rules:
            if index not in added or added[index] < last:
                added[index] = add(index)
            pairs[index] = last = added[index]
        return pairs

    with _blaming(largest_rule(spec)):
        if all(list(mode.rules) == sorted(mode.rules) for mode in spec.modes):
            added = {i: add(i) for i in sorted({i for mode in spec.modes for i in mode.rules})}
        pairs = {mode.name: add_mode(mode) for mode in spec.modes}
        ends = {mode.name: add_ends(mode) for mode in spec.modes}
        sets = spec.rule_sets
        entries = [[pairs[s.mode][at][which] for at in s.rules] for which in (0, 1) for s in sets]
        entries += ([ends[s.mode][at] for at in s.rules if at in ends[s.mode]] for s in sets)
        entries += ([add_auxiliary(*key, pattern)] for key, pattern in spec.auxiliaries.items())
        return builder.finish(entries, len(spec.rules))


def of_patterns(spec: Spec, alphabet: Alphabet, budget: Budget) -> Automaton:
    """For a spec with no `~`, `&` or `-`, and with no file to point into. Raises TooLarge."""
    nfa = build_nfa(spec, alphabet, {})
    dfa = determinize(nfa, budget)
    return Automaton(spec, alphabet, {}, nfa, dfa, keep_winners(dfa))


def rule_at(spec: Spec, nfa: Nfa, part_entry: int) -> int:
    """The rule that a part of the NFA belongs to; for a lookaround, that with the largest one."""
    accept = nfa.nodes[part_entry + 1]
    if isinstance(accept, Accept) and accept.label < len(spec.rules):
        return accept.label
    return rule_with_largest_lookaround(spec)


def largest_rule(spec: Spec) -> int:
    sizes = [rule.pattern.facts.size for rule in spec.rules]
    return max(range(len(sizes)), key=sizes.__getitem__, default=0)


def rule_with_largest_lookaround(spec: Spec) -> int:
    def size(index: int) -> int:
        nodes = tree.walk([spec.rules[index].pattern])
        return sum(node.facts.size for node in nodes if isinstance(node, tree.Lookaround))

    return max(range(len(spec.rules)), key=size)


def keep_winners(dfa: Dfa[StateLabel]) -> Dfa[StateLabel]:
    """The minimal DFA in which each state accepts only its earliest rule."""
    return minimize(dfa.relabel(lambda label: rewrite(label, lambda all: all[:1])), may_match)
