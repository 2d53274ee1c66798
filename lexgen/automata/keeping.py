"""How a scanner finds the end of what `keep` keeps, in time that is linear in that."""

from collections.abc import Iterator
from math import inf

from lexgen.automata.dfa import DEAD
from lexgen.automata.labels import Lookaround, accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.automata.search import Search
from lexgen.errors.diagnostics import Problem
from lexgen.patterns.keep import Keep
from lexgen.patterns.tree import first_characters
from lexgen.text.quoting import clip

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
    yield from _endless_circles(automaton)


def _endless_circles(automaton: Automaton) -> Iterator[Problem]:
    """Each rule with `keep 0` is tried on a shortest text. A scanner stops any other circle."""
    spec, dfa, end = automaton.spec, automaton.minimal, automaton.alphabet.end
    idle = {at for at, r in enumerate(spec.rules) if r.action.keep and r.action.keep.count == 0}
    if not idle or len(spec.rule_sets) > len(spec.modes) or spec.hooks or automaton.nfa.lookarounds:
        return
    for number, mode in enumerate(spec.modes):
        if idle.isdisjoint(mode.rules) or (start := automaton.start(number, end)) == DEAD:
            continue
        search, untried = Search([start], dfa.edges), set(idle)
        for state in search:
            for index in untried.intersection(accepts_before(dfa.labels[state], end)):
                untried.remove(index)
                if circle := _circle(automaton, mode.name, search.path(state), idle):
                    rule, way = spec.rules[index], clip(" -> ".join(circle), 100)
                    message = f"{rule.kind} keeps nothing, and so can go round for ever: {way}"
                    hint = "make one of these rules keep at least one character"
                    yield Problem("empty-match", message, rule.offset, hint)
                    return


def _circle(automaton: Automaton, mode: str, symbols: list[int], idle: set[int]) -> list[str]:
    """The modes that are passed before the first comes again, if nothing is kept on the way."""
    stack, way = [mode], [mode]
    while len(way) == 1 or way[-1] not in way[:-1]:
        if (index := _winner(automaton, stack[-1], symbols)) not in idle:
            return []
        for word, target in automaton.spec.rules[index].action.changes:
            stack[len(stack) - (word != "push") :] = [target] if target else []
            if not stack:
                return []
        way.append(stack[-1])
    return way if way[-1] == mode else []


def _winner(automaton: Automaton, mode: str, symbols: list[int]) -> int:
    dfa, end = automaton.minimal, automaton.alphabet.end
    state = automaton.start(automaton.spec.mode_numbers[mode], end)
    found: tuple[int, ...] = (-1,)
    for symbol in [*symbols, end]:
        found = accepts_before(dfa.label(state), symbol)[:1] or found
        state = dfa.move(state, symbol)
    return found[0]
