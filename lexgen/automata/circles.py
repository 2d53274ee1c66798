"""Finds rules that keep nothing, and so could lead a scanner round in a circle.

A running scanner stops any circle that is missed here, as one that depends on a hook is.
"""

from collections.abc import Iterator
from contextlib import suppress

from lexgen import limits
from lexgen.automata.dfa import DEAD, TooLarge
from lexgen.automata.labels import Lookaround, accepts_before, all_accepts
from lexgen.automata.lexer import Automaton
from lexgen.automata.search import Search
from lexgen.errors.diagnostics import Problem
from lexgen.patterns.rules import START, Spec
from lexgen.text.quoting import clip

_OTHER = -1  # In place of a winner that takes some text, or of none.
_Attempts = tuple[tuple[int, int], ...]  # For each rule set, a state and the winner so far.


def refusals(automaton: Automaton) -> Iterator[Problem]:
    """A rule that relies on its guard is tried on every text, and any other on a shortest one."""
    spec = automaton.spec
    keeps = {at: rule.action.keep for at, rule in enumerate(spec.rules) if rule.action.keep}
    idle = {at for at, keep in keeps.items() if not keep.kept.shortest}
    guarded = {at for at in idle if spec.rules[at].stays}
    if not guarded:
        is_plain = len(spec.rule_sets) == len(spec.modes) and not automaton.nfa.lookarounds
        idle = {at for at in idle if keeps[at].count == 0 and is_plain and not spec.hooks}
    tried = set()
    with suppress(TooLarge):
        for winners in _idle_winners(automaton, idle, bool(guarded)) if idle else ():
            for entry, index in winners.items():
                if index in guarded or not (guarded or (entry, index) in tried):
                    tried.add((entry, index))
                    if way := _circle(spec, entry, winners):
                        yield _refusal(spec, index, way)
                        return


def _idle_winners(automaton: Automaton, idle: set[int], in_full: bool) -> Iterator[dict[int, int]]:
    """For each kind of text, the shortest first, the rule sets in which an idle rule wins it.

    `in_full` adds texts that do not start the input, and the rules that match the empty text.
    """
    spec, dfa, end = automaton.spec, automaton.minimal, automaton.alphabet.end
    empty = {at for at, rule in enumerate(spec.rules) if in_full and rule.may_take_nothing}
    entries = [
        entry
        for entry, rule_set in enumerate(spec.rule_sets)
        if rule_set.asks and not (idle | empty).isdisjoint(rule_set.rules)
    ]
    hopeful = dfa.reaching(
        state
        for state, label in enumerate(dfa.labels)
        if any(found and found[0] in idle | empty for found in all_accepts(label))
    )

    def read(attempts: _Attempts, symbol: int, wanted: set[int]) -> _Attempts:
        following = []
        for state, winner in attempts:
            if isinstance(label := dfa.label(state), Lookaround):
                state, winner = DEAD, _OTHER
            elif found := accepts_before(label, symbol):
                winner = found[0] if found[0] in wanted else _OTHER
            state = dfa.move(state, symbol)
            following.append((state if state in hopeful or winner != _OTHER else DEAD, winner))
        return tuple(following)

    def edges(attempts: _Attempts) -> Iterator[tuple[int, _Attempts]]:
        wanted = idle | empty if attempts in starts else idle
        return ((symbol, read(attempts, symbol, wanted)) for symbol in range(end))

    starts = dict.fromkeys(
        tuple((automaton.start(entry, before), _OTHER) for entry in entries)
        for before in (range(end, -1, -1) if in_full else [end])
    )
    for attempts in Search(starts, edges, max_nodes=limits.SEARCH_STATES // len(entries or [0])):
        final = zip(entries, read(attempts, end, idle), strict=True)
        yield {entry: winner for entry, (_, winner) in final if winner != _OTHER}


def _circle(spec: Spec, first: int, winners: dict[int, int]) -> list[int]:
    """The rule sets that are passed before the first comes again, if nothing is kept on the way."""
    stack, after, way = [spec.rule_sets[first].mode], spec.rule_sets[first].after[0], [first]
    while len(way) == 1 or way[-1] not in way[:-1]:
        if way[-1] not in winners:
            return []
        action = spec.rules[winners[way[-1]]].action
        for word, target in action.changes:
            stack[len(stack) - (word != "push") :] = [target] if target else []
            if not stack:
                return []
        after = action.last_kind or after
        way.append(spec.entry_after(stack[-1], after))
    return way if way[-1] == first else []


def _refusal(spec: Spec, index: int, way: list[int]) -> Problem:
    places = (spec.rule_sets[entry] for entry in way)
    names = (p.mode if START in p.after else f"{p.mode} after {p.after[0]}" for p in places)
    rule, shown = spec.rules[index], clip(" -> ".join(names), 100)
    message = f"{rule.kind} keeps nothing, and so can go round for ever: {shown}"
    hint = "make one of these rules keep at least one character"
    return Problem("empty-match", message, rule.offset, hint)
