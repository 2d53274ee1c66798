"""Proves that two specs scan alike, or finds a shortest text on which they do not."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from lexgen.analysis.candidates import Candidate, Candidates, may_differ, ranked, with_matches
from lexgen.analysis.examples import Speller, Witness
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.labels import Accepts
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget
from lexgen.patterns.rules import START, Action, Spec
from lexgen.text.quoting import quote

_Runs = tuple[Run, ...]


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
    # Where an empty match may not be taken, `order first` uncovers the rules that it hid.
    hides = any(spec.first and rule.may_take_nothing for spec in specs for rule in spec.rules)
    found: list[tuple[Witness, str, list[_Side]]] = []
    proved: set[_Pair] = set()
    for name in {**old.spec.mode_numbers, **new.spec.mode_numbers}:
        if name in helpers and not all(name in spec.mode_numbers for spec in specs):
            continue
        if any(spec.guard_hooks for spec in specs):  # The candidates' places are one mode's.
            proved = set()
        for (entries, after), nonempty in product(
            _counterparts(specs, name).items(), {False, hides}
        ):
            sides = [
                _Side(a, e, nonempty, budget) for a, e in zip((old, new), entries, strict=True)
            ]
            searches = (
                _search(sides[0], sides[1], speller, proved),
                None if nonempty else _search_ends(sides, after, speller),
            )
            found += ((w._replace(after=after), name, sides) for w in filter(None, searches))
    if not found:
        return None
    witness, name, sides = min(found, key=lambda item: (len(item[0].before), len(item[0].text)))
    one, other = (side.describe(witness) for side in sides)
    if one == other:  # Only `until` or `keep` differs, in a way that the example need not show.
        other += " (its labels or regexes are built differently, so the token may end elsewhere)"
    return Difference(one, other, name, witness)


def _counterparts(specs: tuple[Spec, Spec], mode: str) -> dict[tuple[int | None, ...], str]:
    """The rule sets that stand against each other, and a kind of token after which they do."""
    # A kind that only one spec's rules give shows up as another difference. A hook may give any.
    kinds = dict.fromkeys(specs[0].kinds + specs[1].kinds)
    possible = [kind for kind in kinds if all(_may_give(spec, kind) for spec in specs)]
    pairs: dict[tuple[int | None, ...], str] = {}
    for kind in (START, *possible):
        entries = (s.entry_after(mode, kind) if mode in s.mode_numbers else None for s in specs)
        pairs.setdefault(tuple(entries), kind)
    return pairs


def _may_give(spec: Spec, kind: str) -> bool:
    return bool(spec.called_hooks) or kind in spec.last_kinds


class _Side:
    """One spec's part in the comparison of one rule set."""

    def __init__(
        self, automaton: Automaton, entry: int | None, nonempty: bool, budget: Budget
    ) -> None:
        self.spec, self._alphabet, self._entry = automaton.spec, automaton.alphabet, entry
        spec, self.budget, self.end = self.spec, budget, automaton.alphabet.end
        dfa = automaton.dfa if spec.guarded_ends else automaton.minimal  # Those need the losers.
        self.guesser = Guesser(automaton, dfa, budget)
        rules = () if entry is None else spec.rule_sets[entry].rules
        # As in a module, the rules that no hook guards run together, and each of the others alone.
        self._entries = [
            spec.auxiliary_entries[at, "alone"] for at in rules if spec.rules[at].action.asks
        ]
        if entry is not None:
            unguarded = spec.without_asks(entry)
            self._entries.append(spec.nonempty_entry(unguarded) if nonempty else unguarded)
        mode = spec.modes[entry % len(spec.modes)].rules if entry is not None else ()
        self._places = {index: place for place, index in enumerate(mode)}

    def start(self, before: tuple[int, ...]) -> _Runs:
        before = () if self.spec.recognizer else before
        return tuple(self.guesser.start(entry, before) for entry in self._entries)

    def advance(self, runs: _Runs, symbol: int) -> Iterator[tuple[Accepts, _Runs]]:
        """Each way to read a symbol: the rules that match before it, and the runs that go on."""
        for ways in product(*(self.guesser.advance(run, symbol) for run in runs)):
            yield (
                tuple(found[0] for found, _ in ways if found),
                tuple(run for _, run in ways if not run.is_over),
            )

    def candidates(self, earlier: Candidates, found: Accepts, end: int, length: int) -> Candidates:
        """Those that are left once some rules have matched `length` symbols, up to `end`."""
        matches = [
            Candidate(end, self._places[at], self.spec.rules[at].action.for_length(length))
            for at in found
        ]
        return with_matches(() if self.spec.recognizer else earlier, matches, self.spec.first)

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

    def describe(self, witness: Witness) -> str:
        """The next match on a text. At the end of the input, also the rules for that."""
        if self._entry is None:
            return "has no such mode"
        before, symbols = map(self._alphabet.encode, (witness.before, witness.text))
        matches = [
            Candidate(length, self._places[found[0]], self.spec.rules[found[0]].action)
            for length, found in (self.guesser.match(r, symbols) for r in self.start(tuple(before)))
            if found
        ]
        tried = with_matches((), matches, self.spec.first)
        steps = [", else ".join(c.action.spelling(quote(witness.text[: c.end])) for c in tried)]
        steps += (a.spelling("''") for a in self.ending(before, witness.after) if not witness.text)
        return ", then ".join(filter(None, steps)) or "no match"


class _Pair(NamedTuple):
    old: _Runs
    new: _Runs
    candidates: tuple[Candidates, Candidates] = ((), ())  # Their ends are ranks, and not offsets.
    length: int = 0  # As far as `keep` counts.


def _search(old: _Side, new: _Side, speller: Speller, proved: set[_Pair]) -> Witness | None:
    """No text tells the pairs in `proved` apart. It grows, since rule sets share most states."""
    has_guards = old.spec.guard_hooks or new.spec.guard_hooks
    keeps = (rule.action.keep for side in (old, new) for rule in side.spec.rules)
    longest = max((keep.count + 1 for keep in keeps if keep and keep.count is not None), default=0)

    @cache
    def update(
        both: tuple[Candidates, Candidates], one: Accepts, other: Accepts, length: int
    ) -> tuple[Candidates, Candidates]:
        end = len(both[0] + both[1])  # Above every rank.
        both = (
            old.candidates(both[0], one, end, length),
            new.candidates(both[1], other, end, length),
        )
        # With no guards, all that counts of the matches so far is whether they differ.
        return ranked(*both) if has_guards or differ(both) else ((), ())

    def advance(pair: _Pair, symbol: int) -> Iterator[_Pair]:
        ways = product(old.advance(pair.old, symbol), new.advance(pair.new, symbol))
        for (one, left), (other, right) in ways:
            candidates = update(pair.candidates, one, other, pair.length)
            yield _Pair(left, right, candidates, min(pair.length + 1, longest))

    @cache
    def differ(both: tuple[Candidates, Candidates]) -> bool:
        return may_differ(*both, old.budget)

    def edges(pair: _Pair) -> Iterator[tuple[int, _Pair]]:
        for symbol in speller.symbols if (pair.old or pair.new) and pair not in proved else ():
            yield from ((symbol, following) for following in advance(pair, symbol))

    seen = set()
    for pair, paths in speller.explore(lambda b: _Pair(old.start(b), new.start(b)), edges):
        if any(differ(last.candidates) for last in advance(pair, old.end)):
            return paths.witness(pair)
        seen.add(pair)
    proved |= seen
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
