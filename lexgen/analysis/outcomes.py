"""Every way in which the next match of a mode can turn out, each with a shortest input."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexgen.analysis.examples import Speller, Witness
from lexgen.automata.dfa import DEAD
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.labels import Accepts, accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget

Outcomes = dict[Accepts, Witness]


class _Reading(NamedTuple):
    run: Run
    latest: Accepts | None = None  # The longest match so far; None before the first symbol.
    noticed: bool = False


def outcomes(
    automaton: Automaton, speller: Speller, entries: Iterable[int], budget: Budget
) -> Outcomes:
    """By the rules that make the longest match, winner first. `()` is an input with no match."""
    merged: Outcomes = {}
    explored: set[_Reading] = set()  # The entries of one mode soon lead to the same states.
    for entry in entries:
        if automaton.nfa.conditions or automaton.nfa.lookarounds:
            found = with_assertions(automaton, speller, entry, budget, explored=explored)
        else:
            found = _without_assertions(automaton, speller, entry)
        after = automaton.spec.rule_sets[entry % len(automaton.spec.rule_sets)].after[0]
        merged |= {key: w._replace(after=after) for key, w in found.items() if key not in merged}
    return merged


def _without_assertions(automaton: Automaton, speller: Speller, mode: int) -> Outcomes:
    """What follows a match cannot matter here, so each state is an outcome."""
    dfa = automaton.dfa
    start = dfa.starts[mode * automaton.alphabet.size]

    def edges(state: int) -> Iterator[tuple[int, int]]:
        row = dfa.moves[state]
        return ((symbol, row[symbol]) for symbol in speller.symbols if row[symbol] != DEAD)

    found: Outcomes = {}
    search = speller.search([start] if start != DEAD else [], edges)
    for state in search:
        if (final := accepts_before(dfa.labels[state], 0)) and final not in found:
            found[final] = Witness(speller.spell(search.path(state)))
    strays = [s for s in speller.symbols if not dfa.label(dfa.move(start, s))]
    if strays and not dfa.label(start):
        found[()] = Witness(speller.spell(strays[:1]))
    return found


def with_assertions(
    automaton: Automaton,
    speller: Speller,
    mode: int,
    budget: Budget,
    watched: int | None = None,
    explored: set[_Reading] | None = None,
) -> Outcomes:
    """With `watched`, only of the inputs on which that rule matches, however short."""
    guesser, whole = Guesser(automaton, automaton.dfa, budget), automaton.spec.recognizer

    def start(before: tuple[int, ...]) -> _Reading:
        return _Reading(guesser.start(mode, () if whole else before))

    def edges(reading: _Reading) -> Iterator[tuple[int, _Reading]]:
        if reading.run.is_over and reading.latest is not None:
            return
        if explored is not None:
            if reading in explored:
                return
            explored.add(reading)
        for symbol in guesser.distinct(reading.run, speller.symbols):
            for found, run in guesser.advance(reading.run, symbol):
                latest = () if whole else found or reading.latest or ()
                yield symbol, _Reading(run, latest, reading.noticed or watched in found)

    results: Outcomes = {}
    for reading, paths in speller.explore(start, edges):
        last = guesser.at_end(reading.run)
        if last is None or (reading.latest is None and not last):
            continue
        final = last or reading.latest or ()
        if final not in results and (watched is None or reading.noticed or watched in last):
            results[final] = paths.witness(reading)
    return results
