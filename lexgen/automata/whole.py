"""The DFA that judges whole texts. Knowing where the text ends, it needs no lookahead."""

from lexgen.automata.dfa import DEAD, Dfa, explore
from lexgen.automata.guessing import NO_DUTIES, Duties, advance
from lexgen.automata.lexer import Automaton
from lexgen.automata.minimize import minimize
from lexgen.automata.subset import Budget
from lexgen.automata.verdicts import Offers, Verdict

_Possible = tuple[frozenset[tuple[int, Duties]], int]  # Every open guess, and the last symbol.


def whole_text_dfa(automaton: Automaton, budget: Budget, mode: int = 0) -> Dfa[Verdict]:
    """A state offers the earliest rule whose offer is the whole text, if the text ends there."""
    alphabet = automaton.alphabet

    def possible(runs: set[tuple[int, Duties]], symbol: int) -> _Possible | None:
        sure = {state for state, duties in runs if not duties}
        kept = frozenset(run for run in runs if run[0] != DEAD and not (run[1] and run[0] in sure))
        return (kept, automaton.contexts[symbol]) if kept else None

    def read(key: _Possible, symbol: int) -> _Possible | None:
        runs: set[tuple[int, Duties]] = set()
        for state, duties in key[0]:
            ways = list(advance(automaton, state, duties, key[1], symbol))
            budget.spend(20 * len(ways))
            targets = {target for _, target, _ in ways}
            if not duties and len(targets) == 1:  # Whatever was guessed, it made no difference.
                runs.add((targets.pop(), NO_DUTIES))
            else:
                runs.update((target, remaining) for _, target, remaining in ways)
        return possible(runs, symbol)

    def expand(key: _Possible) -> tuple[Verdict, list[_Possible | None]]:
        ends = (way for run in key[0] for way in advance(automaton, *run, key[1], alphabet.end))
        winner: Offers = next(((rule,) for rule, _, _ in ends if rule is not None), ())
        return winner, [*(read(key, symbol) for symbol in range(alphabet.end)), None]

    start = possible({(automaton.start(mode, alphabet.end), NO_DUTIES)}, alphabet.end)
    return minimize(explore([start], expand, budget.max_states)[0])
