"""The DFA that judges whole texts. Knowing where the text ends, it needs no lookahead."""

from collections.abc import Iterable

from lexgen.automata.dfa import DEAD, Dfa, explore
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.lexer import Automaton
from lexgen.automata.minimize import minimize
from lexgen.automata.subset import Budget
from lexgen.automata.verdicts import Verdict

_Runs = frozenset[Run]


def _possible(runs: Iterable[Run]) -> _Runs | None:
    """The runs that are alive, less those that only add duties to another."""
    alive = {run for run in runs if run.state != DEAD}
    kept = (run for run in alive if not run.duties or Run(run.state, run.before) not in alive)
    return frozenset(kept) or None


def whole_text_dfa(automaton: Automaton, budget: Budget, mode: int = 0) -> Dfa[Verdict]:
    """A state offers the earliest rule whose offer is the whole text, if the text ends there."""
    guesser, end = Guesser(automaton, automaton.minimal), automaton.alphabet.end

    def read(run: Run, symbol: int) -> list[Run]:
        onward = [following for _, following in guesser.advance(run, symbol)]
        budget.spend(20 * len(onward))
        if not run.duties and len({following.state for following in onward}) == 1:
            return [Run(*onward[0][:2])]  # Whatever was guessed, it made no difference.
        return onward

    def expand(runs: _Runs) -> tuple[Verdict, list[_Runs | None]]:
        winner = next(filter(None, map(guesser.at_end, runs)), ())
        row = [_possible(to for run in runs for to in read(run, symbol)) for symbol in range(end)]
        return winner, [*row, None]

    start = _possible([guesser.start(mode, end)])
    return minimize(explore([start], expand, budget.max_states)[0])
