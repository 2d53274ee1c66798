"""The DFA that recognizes whole texts. Knowing where the text ends, it needs no lookaround."""

from collections.abc import Iterable

from lexgen.automata.dfa import DEAD, Dfa, explore
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.labels import StateLabel
from lexgen.automata.lexer import Automaton
from lexgen.automata.minimize import minimize
from lexgen.automata.subset import Budget

_Runs = frozenset[Run]


def _possible(runs: Iterable[Run]) -> _Runs | None:
    """The runs that are alive, less those that only add obligations to another."""
    alive = {run for run in runs if run.state != DEAD}
    kept = (run for run in alive if not run.obligations or Run(run.state, run.history) not in alive)
    return frozenset(kept) or None


def whole_text_dfa(automaton: Automaton, budget: Budget, mode: int = 0) -> Dfa[StateLabel]:
    """A state accepts the earliest rule whose match is the whole text, if the text ends there."""
    guesser, end = Guesser(automaton, automaton.minimal, budget), automaton.alphabet.end

    def read(run: Run, symbol: int) -> list[Run]:
        onward = [following for _, following in guesser.advance(run, symbol)]
        if not run.obligations and len({following.state for following in onward}) == 1:
            return [Run(*onward[0][:2])]  # Whatever was guessed, it made no difference.
        return onward

    def expand(runs: _Runs) -> tuple[StateLabel, list[_Runs | None]]:
        winner = next(filter(None, map(guesser.at_end, runs)), ())
        row = [_possible(to for run in runs for to in read(run, symbol)) for symbol in range(end)]
        return winner, [*row, None]

    start = _possible([guesser.start(mode)])
    return minimize(explore([start], expand, budget.max_states)[0])
