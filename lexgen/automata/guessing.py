"""Runs a lexer's DFA without looking ahead, so that proofs need only ever read forward.

At a Question, both answers are tried. Each guess becomes a duty: the lookahead's own automaton
runs alongside and must bear it out. On any whole text exactly one series of guesses survives.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lexgen.automata.dfa import DEAD, Dfa
from lexgen.automata.lexer import Automaton
from lexgen.automata.verdicts import FAILS, HOLDS, Offers, Question, Verdict, offers

Duty = tuple[int, bool]  # A state of a lookahead's automaton, and whether it has to match.


class Run(NamedTuple):
    state: int
    before: int  # The last symbol, or one that no assertion tells from it.
    duties: frozenset[Duty] = frozenset()


class Guesser:
    """`dfa` is the automaton's own, or its minimal one."""

    def __init__(self, automaton: Automaton, dfa: Dfa[Verdict]) -> None:
        self._automaton, self._dfa = automaton, dfa

    def start(self, entry: int, before: int) -> Run:
        state = self._dfa.starts[entry * self._automaton.alphabet.size + before]
        return Run(state, self._automaton.contexts[before])

    def advance(self, run: Run, symbol: int) -> Iterator[tuple[Offers, Run]]:
        """Each way to read a symbol: what matches just before it, and how the run goes on."""
        dfa, context = self._dfa, self._automaton.contexts[symbol]
        if not run.duties and not isinstance(label := dfa.label(run.state), Question):
            yield offers(label, symbol), Run(dfa.move(run.state, symbol), context)
            return
        for state, guesses in self._settle(run.state, run.before):
            for duties in self._fulfil((*sorted(run.duties), *guesses), run.before, symbol):
                yield (
                    offers(dfa.label(state), symbol),
                    Run(dfa.move(state, symbol), context, duties),
                )

    def at_end(self, run: Run) -> Offers | None:
        """What matches if the text ends here; None if that proves a guess wrong."""
        return next((found for found, _ in self.advance(run, self._automaton.alphabet.end)), None)

    def _settle(self, state: int, before: int) -> Iterator[tuple[int, tuple[Duty, ...]]]:
        """The states that answering every Question can lead to, each with the guesses made."""
        stack: list[tuple[int, tuple[Duty, ...]]] = [(state, ())]
        while stack:
            state, guesses = stack.pop()
            question = self._dfa.label(state)
            if isinstance(question, Question):
                entry = len(self._automaton.spec.modes) + question.lookahead
                start, row = self.start(entry, before).state, self._dfa.moves[state]
                stack.append((row[HOLDS], (*guesses, (start, True))))
                stack.append((row[FAILS], (*guesses, (start, False))))
            else:
                yield state, guesses

    def _fulfil(
        self, duties: tuple[Duty, ...], before: int, symbol: int
    ) -> Iterator[frozenset[Duty]]:
        """What may remain of the duties after a symbol. Nothing, if it proves a guess wrong."""
        stack = [(duties, frozenset[Duty]())]
        while stack:
            pending, kept = stack.pop()
            if not pending:
                yield kept
                continue
            state, wanted = pending[0]
            for settled, guesses in self._settle(state, before):
                rest, target = (*pending[1:], *guesses), self._dfa.move(settled, symbol)
                matches = bool(offers(self._dfa.label(settled), symbol))
                if matches or target == DEAD:
                    if matches == wanted:
                        stack.append((rest, kept))
                elif (target, not wanted) not in kept:
                    stack.append((rest, kept | {(target, wanted)}))
