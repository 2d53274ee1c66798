"""What could have come next in each state, in words, for the messages of a generated module."""

from collections.abc import Collection, Sequence
from functools import cache

from lexgen.automata.dfa import Dfa
from lexgen.automata.labels import AcceptsByNext, StateLabel, accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.patterns.wording import in_words


def expectations(
    automaton: Automaton, dfa: Dfa[StateLabel]
) -> tuple[list[str], list[int], list[int]]:
    """The phrases; by state, that for what a token needs; and that for what a whole text needs."""
    spec, alphabet = automaton.spec, automaton.alphabet
    good = {(index,) for index, rule in enumerate(spec.rules) if rule.action.error is None}
    phrases = {"": 0}

    @cache
    def words(symbols: tuple[int, ...]) -> str:
        return in_words(alphabet.chars(symbols), spec.universe)

    def closers(label: StateLabel, ends: Collection[int]) -> Collection[int]:
        """Which of `ends` may follow a match that is no error."""
        if isinstance(label, AcceptsByNext):
            return {symbol for symbol in ends if label.by_symbol[symbol] in good}
        return ends if accepts_before(label, 0) in good else ()

    def expected(ends: Collection[int], states: Sequence[int]) -> list[int]:
        closing = [closers(label, ends) for label in dfa.labels]
        matching = {state for state, symbols in enumerate(closing) if symbols}
        live = dfa.reaching(matching)
        found = [0] * len(dfa)
        for state in states:
            row = dfa.moves[state][: alphabet.size]
            onward = {symbol for symbol, target in enumerate(row) if target in live}
            phrase = words(tuple(sorted(onward.union(closing[state]))))
            if phrase.startswith("any ") and state in row and state not in matching:
                # Inside a string or a comment, what helps to know is the way out.
                exits = [symbol for symbol in sorted(onward) if row[symbol] != state]
                way_out = words(tuple([s for s in exits if row[s] in matching] or exits))
                phrase = f"{way_out} or more text" if way_out else phrase
            found[state] = phrases.setdefault(phrase, len(phrases))
        return found

    whole = expected([alphabet.end], range(len(dfa)))
    unsure = [
        s for s, label in enumerate(dfa.labels) if not label or isinstance(label, AcceptsByNext)
    ]
    needed = [] if spec.recognizer else expected(range(alphabet.size), unsure)
    return list(phrases), needed, whole
