"""Writes once the rules that all inclusive start conditions have.

The order of rules counts only between those that tie, by matching one text. So a mode's own rules
can mostly stand before or after all the common ones. Where one cannot, those are cut into parts.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from lexgen import limits
from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import TooLarge
from lexgen.automata.labels import all_accepts
from lexgen.automata.subset import Budget, determinize
from lexgen.importers import expressions as ex
from lexgen.importers.modes import Modes
from lexgen.importers.names import spec_name
from lexgen.importers.spec_text import Rule
from lexgen.patterns import tree
from lexgen.patterns.rules import MAIN, Spec
from lexgen.patterns.tree import Pattern

Members = list[Rule | str]  # A text is the name of a mode to include.


def _widened(pattern: Pattern) -> Pattern:
    """A plain pattern that matches at least the same texts."""

    def meaning(node: Pattern) -> Pattern:
        if isinstance(node, tree.Lookaround | tree.Assertion):
            return ex.EMPTY
        return node if isinstance(node, tree.Chars) else _widened(node.children()[-1])

    return ex.substitute(pattern, meaning)


def _ties(rules: Sequence[Rule]) -> Mapping[Rule, set[Rule]]:
    """For each rule, at least those that match one of its texts."""
    spec = Spec.of_patterns([_widened(rule.pattern) for rule in rules], first=False)
    budget = Budget(steps_per_state=limits.WORK_FOR_IMPORTS)
    try:
        nfa = lexer.build_nfa(spec, Alphabet.of(spec.patterns, spec.universe), {})
        dfa = determinize(nfa, budget)
    except TooLarge:
        return defaultdict(lambda: set(rules))
    ties: dict[Rule, set[Rule]] = defaultdict(set)
    for found in {found for label in dfa.labels for found in all_accepts(label)}:
        for index in found:
            ties[rules[index]].update(rules[other] for other in found)
    return ties


def _place(
    rules: list[Rule], common: Mapping[Rule, int], ties: Mapping[Rule, set[Rule]], cuts: list[int]
) -> dict[int, list[Rule]]:
    """A mode's own rules, by how many common ones come first. It adds to the `cuts` if it must."""
    ranges, passed = [], 0
    for rule in rules:
        passed += rule in common
        if rule not in common:
            rivals = sorted(common[other] for other in ties[rule] if other in common)
            at = bisect_left(rivals, passed)
            ranges.append((rule, rivals[at - 1] + 1 if at else 0, [*rivals, len(common)][at]))
    placed: dict[int, list[Rule]] = defaultdict(list)
    cut = 0
    for number, (rule, least, _) in enumerate(ranges):  # They keep their order among themselves.
        most = min(most for _, _, most in ranges[number:])
        cut = min(cuts[bisect_left(cuts, max(cut, least))], most)
        if cut not in cuts:
            cuts.insert(bisect_right(cuts, cut), cut)
        placed[cut].append(rule)
    return placed


def with_includes(modes: Modes, inclusive: list[str]) -> dict[str, Members]:
    members: dict[str, Members] = {mode: list(dict.fromkeys(own)) for mode, own in modes.items()}
    own = {mode: dict.fromkeys(modes[mode]) for mode in inclusive}
    shared = [rule for rule in own[MAIN] if all(rule in rules for rules in own.values())]
    if len(own) < 2 or len(shared) < 2:
        return members
    common, cuts = {rule: number for number, rule in enumerate(shared)}, [0, len(shared)]
    ties = _ties(list({rule: None for rules in own.values() for rule in rules}))
    placed = {mode: _place(list(rules), common, ties, cuts) for mode, rules in own.items()}
    if len(cuts) == 2 and not placed[MAIN]:
        parts = {0: MAIN}
        del placed[MAIN]
    else:
        names = ["common"] if len(cuts) == 2 else [f"common_{n}" for n in range(1, len(cuts))]
        parts = {cut: spec_name(name, modes, ()) for cut, name in zip(cuts, names, strict=False)}
        members |= {parts[start]: [*shared[start:end]] for start, end in pairwise(cuts)}
    for mode, rules in placed.items():
        members[mode] = []
        for cut in cuts:
            members[mode] += rules[cut]
            members[mode] += [parts[cut]] if cut in parts else []
    return members
