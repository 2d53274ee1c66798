"""Patterns of a spec that match what a rule of ANTLR's does, with the proof that they do."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from lexgen.automata.dfa import DEAD, Dfa
from lexgen.importers import expressions as ex
from lexgen.importers import pattern_dfa
from lexgen.importers.antlr.code import Predicate, predicates_in
from lexgen.importers.expressions import END, NEVER
from lexgen.importers.pattern_dfa import Outcome
from lexgen.patterns import tree
from lexgen.patterns.tree import Pattern

_MOST_VARIANTS = 16
_NO_MATCH, _MATCHES = Outcome(0), Outcome.MATCH | Outcome.MATCH_WITH_END


class Inexact(Exception):
    """No pattern has been found that is known to match alike."""


class Translation(NamedTuple):
    patterns: list[Pattern]  # The longest match of any of them is the rule's.
    too_deep: Pattern = NEVER  # The starts of the texts that they may miss.


def is_lazy(node: Pattern) -> bool:
    return "lazy" in node.facts.features


def translate_lazy(pattern: Pattern, marked: Pattern) -> Translation:
    """`marked` is the same pattern with TOO_DEEP where its recursion ends.

    In a spec, a match of a rule with a lazy repeat ends all of that rule's later options. In ANTLR
    it ends only those that have come to such a repeat. Where that makes a difference, the options
    are tried as rules of their own. If that too differs, the pattern is made from the DFA.
    """
    alphabet = pattern_dfa.alphabet_of(pattern, marked)
    dfa = pattern_dfa.dfa_of(marked, "lazy", alphabet)

    def texts(wanted: Outcome, unless: Outcome = _NO_MATCH) -> Pattern:
        return pattern_dfa.pattern_of(
            dfa, alphabet, lambda s: dfa.labels[s] & (wanted | unless) == wanted
        )

    def is_alike(candidates: list[Pattern]) -> bool:
        own = [pattern_dfa.dfa_of(c, pattern_dfa.cuts_in_spec(c), alphabet) for c in candidates]
        for state, *states in pattern_dfa.together([dfa, *own], alphabet.end):
            wanted, found = _outcome(dfa, state), _NO_MATCH
            for other, at in zip(own, states, strict=True):
                found |= _outcome(other, at)
            if wanted != Outcome.TOO_DEEP and any(
                bool(wanted & test) != bool(found & test) for test in (Outcome.MATCH, _MATCHES)
            ):
                return False
        return True

    # An empty match is going to be taken out, which a lazy repeat would not survive.
    candidates = [[pattern], _by_laziness(pattern)] if pattern.facts.shortest else []
    patterns = next(filter(is_alike, candidates), None)
    if patterns is None:
        tests = _leading_tests(pattern)
        at_end = ex.series([texts(Outcome.MATCH_WITH_END, unless=Outcome.MATCH), END])
        patterns = [ex.series([*tests, ex.choice([texts(Outcome.MATCH), at_end])])]
    return Translation(patterns, texts(Outcome.TOO_DEEP))


def _leading_tests(pattern: Pattern) -> list[Pattern]:
    """A DFA knows nothing of predicates, so none may stand further in."""
    parts = ex.parts_of(pattern)
    tests = list(takewhile(lambda part: isinstance(part, tree.Lookaround | Predicate), parts))
    rest = ex.series(parts[len(tests) :])
    if "lookaround" in rest.facts.features or predicates_in(rest):
        raise Inexact
    return tests


def _outcome(dfa: Dfa[Outcome], state: int) -> Outcome:
    return dfa.label(state) or _NO_MATCH


def _by_laziness(pattern: Pattern) -> list[Pattern]:
    """Each way to come to a lazy repeat, and all the options that come to none."""
    groups: dict[object, list[Pattern]] = {}
    for variant in _variants(pattern):
        parts = ex.parts_of(variant)
        first = next((at for at, part in enumerate(parts) if is_lazy(part)), None)
        lead = None if first is None else tree.digest(ex.series(parts[:first]))
        groups.setdefault(lead, []).append(variant)
    return list(map(ex.choice, groups.values()))


def _variants(node: Pattern) -> list[Pattern]:
    """The options of the first choice that leads to a lazy repeat, each with all around it."""
    parts = ex.parts_of(node)
    at = next((at for at, part in enumerate(parts) if is_lazy(part)), None)
    if at is None or isinstance(inner := ex.unnamed(parts[at]), tree.Repeat):
        return [node]
    options = [variant for option in ex.options_of(inner) for variant in _variants(option)]
    if not 1 < len(options) <= _MOST_VARIANTS:
        return [node]
    return [ex.series([*parts[:at], option, *parts[at + 1 :]]) for option in options]


def _rivalry(pattern: Pattern, rival: Pattern) -> Iterator[tuple[Outcome, Outcome, bool]]:
    """For each text that both can go on with: their outcomes, as ANTLR has them for the first."""
    if tree.first_characters(pattern) & tree.first_characters(rival):
        alphabet = pattern_dfa.alphabet_of(pattern, rival)
        one = pattern_dfa.dfa_of(pattern, "lazy", alphabet)
        other = pattern_dfa.dfa_of(rival, pattern_dfa.cuts_in_spec(rival), alphabet)
        for state, at in pattern_dfa.together([one, other], alphabet.end):
            yield _outcome(one, state), _outcome(other, at), at != DEAD


def ties_at_the_end(pattern: Pattern, earlier: Pattern) -> bool:
    """Whether an earlier rule matches a last text too, which ANTLR gives to the rule with EOF."""
    return any(
        Outcome.MATCH_WITH_END in own and other & _MATCHES
        for own, other, _ in _rivalry(pattern, earlier)
    )


def with_the_end(pattern: Pattern) -> Pattern:
    """The matches that take EOF."""
    tests = _leading_tests(pattern)
    alphabet = pattern_dfa.alphabet_of(pattern)
    dfa = pattern_dfa.dfa_of(pattern, "lazy", alphabet)
    texts = pattern_dfa.pattern_of(dfa, alphabet, lambda s: Outcome.MATCH_WITH_END in dfa.labels[s])
    return ex.series([*tests, texts, END])


def may_outlast(rival: Pattern, piece: Pattern) -> bool:
    """Whether a rule can match a text that starts with a match of a piece."""
    return any(own & _MATCHES and is_alive for own, _, is_alive in _rivalry(piece, rival))
