"""Runs a lexer's DFA without looking around, so that proofs need only ever read forward.

At a Lookaround, every outcome is tried. Each guess becomes an obligation: the lookaround's own
automaton runs alongside and must bear it out. On any whole text exactly one series of guesses
survives. For lookbehind, a run keeps as many of the last symbols as may still matter.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from lexgen.automata.dfa import DEAD, Dfa, reachable_from
from lexgen.automata.labels import Accepts, Lookaround, StateLabel, accepts_before, all_accepts
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget, representatives

Obligation = tuple[int, Accepts]  # A state of a lookaround's automaton, and the outcome assumed.
# The last symbols, each the first of those that act alike. The oldest serves only as a context.
History = tuple[int, ...]
_STEP = 12  # What a step here costs, in the steps of subset construction.
_HASHED = 4  # So many symbols of a history cost one of those steps to copy and hash.


class Run(NamedTuple):
    state: int
    history: History
    obligations: frozenset[Obligation] = frozenset()

    @property
    def is_over(self) -> bool:
        """Whether nothing more can match, and no guess is still open."""
        return self.state == DEAD and not self.obligations


class Guesser:
    """`dfa` is the automaton's own, or its minimal one."""

    def __init__(self, automaton: Automaton, dfa: Dfa[StateLabel], budget: Budget) -> None:
        self._automaton, self._dfa, self._budget = automaton, dfa, budget
        self._end = automaton.alphabet.end
        tests = (label for label in dfa.labels if isinstance(label, Lookaround))
        self._lookbehinds = list(dict.fromkeys(test for test in tests if test.behind))
        self._extend, self._outcomes = cache(self._extended), cache(self._find_outcomes)

    def start(self, entry: int, before: Iterable[int] = ()) -> Run:
        """A run from an entry, after the symbols that the input starts with."""
        history: History = (self._automaton.contexts[self._end],)
        for symbol in before:
            self._budget.spend(_STEP)
            history = self._extend(history, symbol)
        return Run(self._first_state(entry, history), history)

    def start_at(self, entry: int, run: Run) -> Run:
        """A run from an entry, at the place that another has come to."""
        return Run(self._first_state(entry, run.history), run.history)

    def advance(self, run: Run, symbol: int) -> Iterator[tuple[Accepts, Run]]:
        """Each way to read a symbol: what matches just before it, and how the run goes on."""
        dfa, history = self._dfa, self._extend(run.history, symbol)
        self._budget.spend(_STEP + len(history) // _HASHED)
        if not run.obligations and not isinstance(label := dfa.label(run.state), Lookaround):
            yield accepts_before(label, symbol), Run(dfa.move(run.state, symbol), history)
            return
        for state, guesses in self._guess(run.state, run.history):
            for left in self._fulfil((*sorted(run.obligations), *guesses), run.history, symbol):
                found = accepts_before(dfa.label(state), symbol)
                yield found, Run(dfa.move(state, symbol), history, left)

    def distinct(self, run: Run, symbols: list[int]) -> Iterable[int]:
        """Some symbols, less those on which a run plainly goes as it does on an earlier one."""
        label = self._dfa.label(run.state)
        if run.obligations or run.state == DEAD or isinstance(label, Lookaround):
            return symbols
        self._budget.spend(len(symbols))
        row, alike = self._dfa.moves[run.state], self._alike
        firsts = {(row[s], accepts_before(label, s), alike[s]): s for s in reversed(symbols)}
        return filter(set(firsts.values()).__contains__, symbols)

    def at_end(self, run: Run) -> Accepts | None:
        """What matches if the text ends here; None if that proves a guess wrong."""
        return next((found for found, _ in self.advance(run, self._end)), None)

    def match(self, start: Run, symbols: Iterable[int]) -> tuple[int, Accepts]:
        """The length of the match at the start of a whole input, and what it accepts."""
        runs: dict[Run, tuple[int, Accepts]] = {start: (0, ())}
        whole = self._automaton.spec.recognizer
        for length, symbol in enumerate([*symbols, self._end]):
            runs = {
                following: (length, found) if found or whole else latest
                for run, latest in runs.items()
                for found, following in self.advance(run, symbol)
            }
        [result] = runs.values()
        return result

    def _first_state(self, entry: int, history: History) -> int:
        return self._dfa.starts[entry * (self._end + 1) + history[-1]]

    def _guess(self, state: int, history: History) -> Iterator[tuple[int, tuple[Obligation, ...]]]:
        """The states that passing every Lookaround can lead to, each with the guesses made."""
        stack: list[tuple[int, tuple[Obligation, ...]]] = [(state, ())]
        while stack:
            state, guesses = stack.pop()
            test = self._dfa.label(state)
            if not isinstance(test, Lookaround):
                yield state, guesses
                continue
            self._budget.spend(_STEP * len(test.outcomes))
            for outcome, target in test.branches(self._dfa.moves[state]):
                stack += (
                    (target, (*guesses, *left))
                    for left in self._obligations_for(test, outcome, history)
                )

    def _obligations_for(
        self, test: Lookaround, outcome: Accepts, history: History
    ) -> list[list[Obligation]]:
        """Those of each way to an outcome. A lookbehind first catches up on the history."""
        start = len(history) - test.behind
        if start < 1:
            return [] if outcome else [[]]
        ways = [[(self._first_state(test.entry, history[:start]), outcome)]]
        for at in range(start, len(history)):
            lefts = (self._fulfil(tuple(way), history[:at], history[at]) for way in ways)
            ways = [sorted(left) for found in lefts for left in found]
        return ways

    def _fulfil(
        self, obligations: tuple[Obligation, ...], history: History, symbol: int
    ) -> Iterator[frozenset[Obligation]]:
        """The obligations that may remain after a symbol. None, if it proves a guess wrong."""
        stack: list[tuple[tuple[Obligation, ...], dict[int, Accepts]]] = [(obligations, {})]
        while stack:
            pending, kept = stack.pop()
            self._budget.spend(_STEP + len(history) // _HASHED)
            if not pending:
                yield frozenset(kept.items())
                continue
            state, assumed = pending[0]
            for source, guesses in self._guess(state, history):
                rest, target = (*pending[1:], *guesses), self._dfa.move(source, symbol)
                if target == DEAD:
                    if accepts_before(self._dfa.label(source), symbol) == assumed:
                        stack.append((rest, kept))
                elif (
                    assumed in (possible := self._outcomes(target))
                    and kept.get(target, assumed) == assumed
                ):
                    stack.append((rest, kept | {target: assumed} if len(possible) > 1 else kept))

    def _find_outcomes(self, state: int) -> set[Accepts]:
        """All that a lookaround's automaton may yet end with, and perhaps more."""
        states = self._dfa.reachable([state])
        self._budget.spend(len(states) * self._end)
        return {found for other in states for found in all_accepts(self._dfa.labels[other])}

    @cached_property
    def _seen_behind(self) -> set[int]:
        """The states of the lookbehinds' automata, and of the lookarounds in those."""
        size = self._end + 1

        def starts(label: StateLabel | None) -> tuple[int, ...]:
            if not isinstance(label, Lookaround):
                return ()
            return self._dfa.starts[label.entry * size : (label.entry + 1) * size]

        def neighbours(state: int) -> tuple[int, ...]:
            return () if state == DEAD else self._dfa.moves[state] + starts(self._dfa.labels[state])

        return reachable_from(
            (s for test in self._lookbehinds for s in starts(test)), neighbours
        ) - {DEAD}

    @cached_property
    def _alike(self) -> list[int]:
        dfa, states = self._dfa, sorted(self._seen_behind)
        return representatives(
            (context, *((dfa.moves[s][at], accepts_before(dfa.labels[s], at)) for s in states))
            for at, context in enumerate(self._automaton.contexts)
        )

    @cached_property
    def _lookbehinds_nest(self) -> bool:
        return any(label in self._lookbehinds for label in map(self._dfa.label, self._seen_behind))

    def _extended(self, history: History, symbol: int) -> History:
        history = (*history, self._alike[symbol])
        while len(history) > 1 and not self._matters(history):
            history = (self._automaton.contexts[history[1]], *history[2:])
        return history

    def _matters(self, history: History) -> bool:
        """Whether some lookbehind may yet need all of it."""
        self._budget.spend(len(history) * (len(self._lookbehinds) + 1))
        if self._lookbehinds_nest:
            return len(history) <= self._automaton.spec.lookbehind + 1
        for test in (test for test in self._lookbehinds if len(history) <= test.behind + 1):
            state = self._first_state(test.entry, history[:1])
            for symbol in history[1:]:
                if not isinstance(self._dfa.label(state), Lookaround):
                    state = self._dfa.move(state, symbol)
            if state != DEAD:
                return True
        return False
