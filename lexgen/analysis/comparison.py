"""Proves that two specs scan alike, or finds a shortest text on which they do not."""

from collections.abc import Iterator
from typing import NamedTuple

from lexgen.analysis.examples import Speller, Witness
from lexgen.automata.dfa import DEAD
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.labels import Accepts
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget
from lexgen.patterns.rules import Action, Spec
from lexgen.text.quoting import quote

_NOWHERE = Run(DEAD, (0,))


class Difference(NamedTuple):
    """`old` and `new` say in words what each spec does."""

    old: str
    new: str
    mode: str | None = None
    witness: Witness | None = None


def setting_difference(old: Spec, new: Spec) -> Difference | None:
    """A difference that no one text shows."""

    def settings(spec: Spec) -> list[str]:
        return [
            "takes bytes" if spec.binary else "takes text",
            "is a recognizer" if spec.recognizer else "is a lexer",
            f"indents after {spec.newline}" if spec.newline else "does not indent",
        ]

    pairs = zip(settings(old), settings(new), strict=True)
    return next((Difference(one, other) for one, other in pairs if one != other), None)


def first_difference(old: Automaton, new: Automaton, budget: Budget) -> Difference | None:
    """Both must have one alphabet. A mode that only one has counts unless it is only included."""
    speller, specs = Speller(old.alphabet), (old.spec, new.spec)
    helpers = {name for spec in specs for mode in spec.modes for name in mode.includes}
    found = []
    for name in {**old.spec.mode_numbers, **new.spec.mode_numbers}:
        if all(name in spec.mode_numbers for spec in specs) or name not in helpers:
            for at_end in (False, True):
                sides = _Side(old, name, at_end, budget), _Side(new, name, at_end, budget)
                if witness := _search(*sides, speller):
                    found.append((witness, name, sides))
    if not found:
        return None
    witness, name, sides = min(found, key=lambda item: (len(item[0].before), len(item[0].text)))
    # At the end of the input, a mode's empty matches and its end rules both have a turn.
    one, other = (side.describe(witness, entries=1 if witness.text else 2) for side in sides)
    if one == other:
        one, other = (side.describe(witness, entries=1) for side in sides)
    if one == other:  # Only the closers differ, and the example shows no more than the opener.
        other += " (its labels or regexes are built differently, so it may close elsewhere)"
    return Difference(one, other, name, witness)


class _Side:
    """One spec's part in the comparison of one mode, or of its rules for the end of the input."""

    def __init__(self, automaton: Automaton, mode: str, at_end: bool, budget: Budget) -> None:
        self.spec, self._alphabet = automaton.spec, automaton.alphabet
        self.guesser = Guesser(automaton, automaton.minimal, budget)
        self._entries: list[int] = []  # The one that is compared, and then the mode's other one.
        if (number := self.spec.mode_numbers.get(mode)) is not None:
            self._entries = [number, self.spec.end_entry(number)][:: -1 if at_end else 1]

    def start(self, before: tuple[int, ...]) -> Run:
        if not self._entries:
            return _NOWHERE
        return self.guesser.start(self._entries[0], () if self.spec.recognizer else before)

    def action(self, found: Accepts) -> Action | None:
        return self.spec.rules[found[0]].action if found else None

    def describe(self, witness: Witness, entries: int) -> str:
        """The next match on a text, from the first of so many entries that has one."""
        before, symbols = map(self._alphabet.encode, (witness.before, witness.text))
        for entry in self._entries[:entries]:
            length, found = self.guesser.match(self.guesser.start(entry, before), symbols)
            if action := self.action(found):
                return action.spelling(quote(witness.text[:length]))
        return "no match" if self._entries else "has no such mode"


class _Pair(NamedTuple):
    old: Run
    new: Run
    differs: bool = False  # Whether the longest matches so far differ.


def _search(old: _Side, new: _Side, speller: Speller) -> Witness | None:
    def differ(one: Accepts, other: Accepts, so_far: bool) -> bool:
        return old.action(one) != new.action(other) if one or other else so_far

    def edges(pair: _Pair) -> Iterator[tuple[int, _Pair]]:
        for symbol in speller.symbols:
            for one, left in old.guesser.advance(pair.old, symbol):
                for other, right in new.guesser.advance(pair.new, symbol):
                    differs = not old.spec.recognizer and differ(one, other, pair.differs)
                    if differs or left.state != DEAD or right.state != DEAD:
                        yield symbol, _Pair(left, right, differs)

    for pair, paths in speller.explore(lambda b: _Pair(old.start(b), new.start(b)), edges):
        one, other = old.guesser.at_end(pair.old), new.guesser.at_end(pair.new)
        if one is not None and other is not None and differ(one, other, pair.differs):
            return paths.witness(pair)
    return None
