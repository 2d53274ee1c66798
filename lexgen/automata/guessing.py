"""Runs a lexer's DFA without looking ahead, so that proofs need only ever read forward.

At a Question, both answers are tried. Each guess becomes a duty: the lookahead's own automaton
runs alongside and must bear it out. On any whole text exactly one series of guesses survives.
"""

from collections.abc import Iterator

from lexgen.automata.dfa import DEAD
from lexgen.automata.lexer import Automaton
from lexgen.automata.verdicts import FAILS, HOLDS, Question, offers

Duty = tuple[int, bool]  # A state of a lookahead's automaton, and whether it has to match.
Duties = frozenset[Duty]
NO_DUTIES: Duties = frozenset()


def advance(
    automaton: Automaton, state: int, duties: Duties, before: int, symbol: int
) -> Iterator[tuple[int | None, int, Duties]]:
    """Each way to read a symbol: the rule that matches just before it, the next state, duties."""
    dfa = automaton.minimal
    for settled, guesses in _settle(automaton, state, before):
        winner = next(iter(offers(dfa.label(settled), symbol)), None)
        for remaining in _fulfil(automaton, (*duties, *guesses), before, symbol):
            yield winner, dfa.move(settled, symbol), remaining


def _settle(
    automaton: Automaton, state: int, before: int
) -> Iterator[tuple[int, tuple[Duty, ...]]]:
    """The states that answering every Question can lead to, each with the guesses made."""
    dfa = automaton.minimal
    stack: list[tuple[int, tuple[Duty, ...]]] = [(state, ())]
    while stack:
        state, guesses = stack.pop()
        question = dfa.label(state)
        if isinstance(question, Question):
            start = automaton.lookahead_start(question.lookahead, before)
            stack.append((dfa.moves[state][HOLDS], (*guesses, (start, True))))
            stack.append((dfa.moves[state][FAILS], (*guesses, (start, False))))
        else:
            yield state, guesses


def _fulfil(
    automaton: Automaton, duties: tuple[Duty, ...], before: int, symbol: int
) -> Iterator[Duties]:
    """What may remain of the duties after a symbol. Nothing, if it proves a guess wrong."""
    dfa = automaton.minimal
    stack = [(duties, NO_DUTIES)]
    while stack:
        pending, kept = stack.pop()
        if not pending:
            yield kept
            continue
        state, wanted = pending[0]
        for settled, guesses in _settle(automaton, state, before):
            rest, target = (*pending[1:], *guesses), dfa.move(settled, symbol)
            matches = bool(offers(dfa.label(settled), symbol))
            if matches or target == DEAD:
                if matches == wanted:
                    stack.append((rest, kept))
            elif (target, not wanted) not in kept:
                stack.append((rest, kept | {(target, wanted)}))
