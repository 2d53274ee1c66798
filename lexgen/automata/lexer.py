"""The automata of a whole spec: one NFA and one DFA, with an entry for each mode and lookahead."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from lexgen.automata.alphabet import Alphabet
from lexgen.automata.combinations import Solved, solve
from lexgen.automata.dfa import Dfa, TooLarge
from lexgen.automata.minimize import minimize
from lexgen.automata.nfa import Accept, Nfa
from lexgen.automata.subset import Budget, contexts
from lexgen.automata.thompson import NfaBuilder
from lexgen.automata.verdicts import Verdict, may_match, rewrite
from lexgen.patterns import tree
from lexgen.patterns.rules import Spec


@dataclass(frozen=True)
class Automaton:
    """Offers are rule indexes; a lookahead's automaton offers the index past the last rule.

    In `dfa` a state offers every rule that matches, in `minimal` only the winner.
    """

    spec: Spec
    alphabet: Alphabet
    solved: Solved
    nfa: Nfa
    dfa: Dfa[Verdict]
    minimal: Dfa[Verdict]

    @cached_property
    def contexts(self) -> list[int]:
        return contexts(self.nfa)

    @property
    def lookaheads(self) -> int:
        return len(self.nfa.entries) - len(self.spec.modes)

    def start(self, mode: int, before: int) -> int:
        """The minimal DFA's start for a mode, after the symbol `before`."""
        return self.minimal.starts[mode * self.alphabet.size + before]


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
    """Each mode has its own copy of its rules, so that state order is the order of precedence."""
    builder = NfaBuilder(alphabet, solved)
    entries: list[list[int]] = [[] for _ in spec.modes]
    with _blaming(max(range(len(spec.rules)), key=lambda at: spec.rules[at].pattern.facts.size)):
        for entry, mode in zip(entries, spec.modes, strict=True):
            for index in mode.rules:
                rule = spec.rules[index]
                entry.append(
                    builder.add(rule.pattern, index, "preferred" if rule.ordered else "longest")
                )
        for body in builder.lookaheads:  # The list grows if they nest.
            entries.append([builder.add(body, len(spec.rules), "any")])
    return builder.finish(entries)


def rule_at(spec: Spec, nfa: Nfa, part_entry: int) -> int:
    """The rule that a part of the NFA belongs to; for a lookahead, that with the largest one."""
    accept = nfa.nodes[part_entry + 1]
    if isinstance(accept, Accept) and accept.label < len(spec.rules):
        return accept.label
    return rule_with_largest_lookahead(spec)


def rule_with_largest_lookahead(spec: Spec) -> int:
    def size(index: int) -> int:
        nodes = tree.walk([spec.rules[index].pattern])
        return sum(node.facts.size for node in nodes if isinstance(node, tree.Lookahead))

    return max(range(len(spec.rules)), key=size)


def keep_winners(dfa: Dfa[Verdict]) -> Dfa[Verdict]:
    """The minimal DFA in which each state offers only its earliest rule."""
    return minimize(dfa.relabel(lambda verdict: rewrite(verdict, lambda all: all[:1])), may_match)
