"""Proves that two specs scan alike, or finds a shortest text on which they do not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import inf
from typing import NamedTuple

from lexgen.analysis.examples import Speller, Witness
from lexgen.automata.dfa import DEAD
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.labels import Accepts
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget
from lexgen.errors.failures import Failure
from lexgen.patterns.rules import START, Action, Spec
from lexgen.patterns.tree import digest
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
    found: list[tuple[Witness, str, list[_Side]]] = []
    for name in {**old.spec.mode_numbers, **new.spec.mode_numbers}:
        if all(name in spec.mode_numbers for spec in specs) or name not in helpers:
            for entries, after in _counterparts(specs, name).items():
                sides = [_Side(a, e, budget) for a, e in zip((old, new), entries, strict=True)]
                searches = _search(sides[0], sides[1], speller), _search_ends(sides, after, speller)
                found += ((w._replace(after=after), name, sides) for w in filter(None, searches))
    if not found:
        _check_hidden_guards(*specs)
        return None
    witness, name, sides = min(found, key=lambda item: (len(item[0].before), len(item[0].text)))
    one, other = (side.describe(witness) for side in sides)
    if one == other:  # Only `until` or `keep` differs, in a way that the example need not show.
        other += " (its labels or regexes are built differently, so the token may end elsewhere)"
    return Difference(one, other, name, witness)


def _counterparts(specs: tuple[Spec, Spec], mode: str) -> dict[tuple[int | None, ...], str]:
    """The rule sets that stand against each other, and a kind of token after which they do."""

    def by_context(spec: Spec) -> dict[tuple[str, bool], int]:
        entries = spec.entries_of(mode) if mode in spec.mode_numbers else ()
        sets = ((entry, spec.rule_sets[entry]) for entry in entries)
        return {(kind, s.asks): entry for entry, s in sets for kind in s.after}

    def entry(table: dict[tuple[str, bool], int], kind: str, asks: bool) -> int | None:
        return table.get((kind, asks), table.get((kind, True)))

    tables = list(map(by_context, specs))
    pairs: dict[tuple[int | None, ...], str] = {}
    # A kind that only one spec gives, or that none keeps, shows up as another difference.
    shared = set.intersection(*map(_kept_kinds, specs))
    for asks, kind in product((True, False), (START, *filter(shared.__contains__, specs[0].kinds))):
        pairs.setdefault(tuple(entry(table, kind, asks) for table in tables), kind)
    return pairs


def _kept_kinds(spec: Spec) -> set[str]:
    kept = filter(None, (rule.action.last_kind for rule in spec.rules))
    return set(spec.kinds) if spec.called_hooks else {*kept, "ERROR"}


def _check_hidden_guards(old: Spec, new: Spec) -> None:
    """Under `order first`, the DFA knows nothing of a guarded rule that another one hides."""

    def guarded(spec: Spec) -> list[object]:
        rules = ((mode.name, spec.rules[index]) for mode in spec.modes for index in mode.rules)
        return [(name, r.action, r.after, digest(r.pattern)) for name, r in rules if r.action.asks]

    one, other = guarded(old), guarded(new)
    if (old.first or new.first) and len(one + other) > 2 and one != other:
        raise Failure("under order first, rules that hooks guard must be written alike")


class _Side:
    """One spec's part in the comparison of one rule set."""

    def __init__(self, automaton: Automaton, entry: int | None, budget: Budget) -> None:
        self.spec, self._alphabet, self._entry = automaton.spec, automaton.alphabet, entry
        needs_losers = self.spec.guard_hooks or self.spec.guarded_ends
        dfa = automaton.dfa if needs_losers else automaton.minimal
        self.guesser = Guesser(automaton, dfa, budget)

    def start(self, before: tuple[int, ...]) -> Run:
        if self._entry is None:
            return _NOWHERE
        return self.guesser.start(self._entry, () if self.spec.recognizer else before)

    def end_starts(self, before: tuple[int, ...]) -> tuple[Run, ...]:
        """They hold all that the text before the end of the input can matter for."""
        entries = range(len(self.spec.rule_sets)) if self.spec.guarded_ends else [self._entry or 0]
        return tuple(self.guesser.start(self.spec.end_entry(entry), before) for entry in entries)

    def ending(self, before: Sequence[int], after: str) -> list[Action]:
        """Those of the rules that have their turns at the end of the input."""
        spec, entry, ended = self.spec, self._entry, list[int]()
        while entry is not None:
            found = self.guesser.at_end(self.guesser.start(spec.end_entry(entry), before)) or ()
            if (index := next((index for index in found if index not in ended), None)) is None:
                break
            ended.append(index)
            action, mode = spec.rules[index].action, spec.rule_sets[entry].mode
            mode, after = (
                action.changes[-1].mode if action.changes else mode,
                action.last_kind or after,
            )
            entry = spec.entry_after(mode, after) if mode and index in spec.guarded_ends else None
        return [spec.rules[index].action for index in ended]

    def actions(self, found: Accepts, length: float = inf) -> list[Action]:
        """Those that may be taken for a text: up to the first that no hook guards."""
        actions = []
        for index in found:
            action = self.spec.rules[index].action
            keeps_all = (
                action.keep and action.keep.count is not None and action.keep.count >= length
            )
            actions.append(replace(action, keep=None) if keeps_all else action)
            if not action.asks:
                break
        return actions

    def describe(self, witness: Witness) -> str:
        """The next match on a text. At the end of the input, also the rules for that."""
        if self._entry is None:
            return "has no such mode"
        before, symbols = map(self._alphabet.encode, (witness.before, witness.text))
        length, found = self.guesser.match(self.guesser.start(self._entry, before), symbols)
        text = quote(witness.text[:length])
        steps = [", else ".join(action.spelling(text) for action in self.actions(found))]
        steps += (a.spelling(text) for a in self.ending(before, witness.after) if not witness.text)
        return ", then ".join(filter(None, steps)) or "no match"


class _Pair(NamedTuple):
    old: Run
    new: Run
    differs: bool = False  # Whether the longest matches so far differ.
    length: int = 0  # As far as `keep` counts.


def _search(old: _Side, new: _Side, speller: Speller) -> Witness | None:
    keeps = (rule.action.keep for side in (old, new) for rule in side.spec.rules)
    longest = max((keep.count + 1 for keep in keeps if keep and keep.count is not None), default=0)

    def differ(one: Accepts, other: Accepts, pair: _Pair) -> bool:
        if not (one or other):
            return pair.differs
        actions = old.actions(one, pair.length)
        return actions != new.actions(other, pair.length) or (
            pair.differs and bool(actions[-1].asks)
        )

    def edges(pair: _Pair) -> Iterator[tuple[int, _Pair]]:
        for symbol in speller.symbols:
            for one, left in old.guesser.advance(pair.old, symbol):
                for other, right in new.guesser.advance(pair.new, symbol):
                    differs = not old.spec.recognizer and differ(one, other, pair)
                    if differs or left.state != DEAD or right.state != DEAD:
                        yield symbol, _Pair(left, right, differs, min(pair.length + 1, longest))

    for pair, paths in speller.explore(lambda b: _Pair(old.start(b), new.start(b)), edges):
        one, other = old.guesser.at_end(pair.old), new.guesser.at_end(pair.new)
        if one is not None and other is not None and differ(one, other, pair):
            return paths.witness(pair)
    return None


def _search_ends(sides: list[_Side], after: str, speller: Speller) -> Witness | None:
    befores: dict[object, tuple[int, ...]] = {}

    def start(before: tuple[int, ...]) -> object:
        befores.setdefault(runs := tuple(side.end_starts(before) for side in sides), before)
        return runs

    for runs, paths in speller.explore(start, lambda _: ()):
        one, other = (side.ending(befores[runs], after) for side in sides)
        if one != other:
            return paths.witness(runs)
    return None
