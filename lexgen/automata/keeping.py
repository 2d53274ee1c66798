"""How a scanner finds the end of what `keep` keeps, in time that is linear in that."""

from collections.abc import Iterator
from math import inf

from lexgen.automata.dfa import DEAD
from lexgen.automata.labels import Lookaround, accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.errors.diagnostics import Problem
from lexgen.patterns.keep import Keep
from lexgen.patterns.tree import first_characters

Method = tuple[str, int | str]  # An action of runtime/slow/keep.py, and its argument.


def methods(automaton: Automaton) -> dict[int, Method | None]:
    """By the index of each rule with `keep`. None where all of the tail would be read each time."""
    keeps = ((index, rule.action.keep) for index, rule in enumerate(automaton.spec.rules))
    return {index: _method(automaton, index, keep) for index, keep in keeps if keep}


def _method(automaton: Automaton, index: int, keep: Keep) -> Method | None:
    if keep.count is not None:
        return "keep", keep.count
    if keep.given_back.is_fixed:
        return "give_back", keep.given_back.shortest
    if keep.tail:
        entry = automaton.spec.auxiliary_entries[index, "head"]
        firsts = first_characters(keep.tail) & automaton.spec.universe
        if not _goes_on_after_a_match(automaton, entry, automaton.alphabet.symbols(firsts)):
            return "keep_match", entry
    return ("keep_capture", keep.spelling) if keep.given_back.longest < inf else None


def _goes_on_after_a_match(automaton: Automaton, entry: int, symbols: tuple[int, ...]) -> bool:
    """If a head cannot go on with what starts its tail, its own longest match is the cut."""
    dfa = automaton.minimal
    starts = {automaton.start(entry, before) for before in range(automaton.alphabet.size)}
    return any(
        isinstance(label := dfa.labels[state], Lookaround)
        or any(accepts_before(label, s) and dfa.moves[state][s] != DEAD for s in symbols)
        for state in dfa.reachable(starts)
    )


def refusals(automaton: Automaton) -> Iterator[Problem]:
    rules = automaton.spec.rules
    for index, method in methods(automaton).items():
        if method is None:
            message = f"{rules[index].kind} gives back a text of any length, which could also "
            message += "belong to the part that it keeps, so finding the cut is not linear"
            hint = "limit the length of either part, or use lookahead, as in /a+(?=a*b)/"
            yield Problem("ambiguous-keep", message, rules[index].offset, hint)
