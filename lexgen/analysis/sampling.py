"""Texts that scan as one token of a kind."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial

from lexgen.analysis.examples import FAVOURITES, SURROGATES
from lexgen.automata.dfa import DEAD, Dfa, by_target
from lexgen.automata.labels import accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.automata.search import Search
from lexgen.automata.subset import Budget
from lexgen.automata.whole import whole_text_dfa
from lexgen.patterns import unicode
from lexgen.patterns.charset import ASCII, CharSet
from lexgen.patterns.rules import MAIN, Action

# One character of a text: which of so many ways to go, and which character to take. Small is
# plain: way 0 is the quickest to an end, and a character below EXOTIC is printable ASCII.
Turn = tuple[int, int]
EXOTIC = 1000

# Given the text so far, whether it may end here, and the number of ways: a turn, or None to end.
Guide = Callable[[str, bool, int], Turn | None]


class _Judge:
    """The DFA that says which rule takes a whole text in one mode, and its reverse."""

    def __init__(self, automaton: Automaton, mode: int, budget: Budget) -> None:
        self.automaton, end = automaton, automaton.alphabet.end
        dfa = Dfa(automaton.minimal.moves, automaton.minimal.labels, (automaton.start(mode, end),))
        self.dfa = whole_text_dfa(automaton, budget, mode) if automaton.nfa.lookarounds else dfa
        self.sources: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self.ends: dict[str, dict[int, Action]] = defaultdict(dict)
        for state in sorted(self.dfa.reachable(self.dfa.starts)):
            for target in sorted(set(self.dfa.moves[state]) - {DEAD}):
                self.sources[target].append((0, state))
            for index in accepts_before(self.dfa.labels[state], end):
                action = automaton.spec.rules[index].action
                self.ends[action.kind][state] = action


class Texts:
    """The texts of one kind. `alone` tells whether each is a complete input by itself."""

    def __init__(self, judge: _Judge, goals: dict[int, Action], mode: str, alone: bool) -> None:
        self.mode, self.alone = mode, alone
        self._automaton, self._dfa, self._goals = judge.automaton, judge.dfa, goals
        self._distances = dict.fromkeys(goals, 0)
        for state in Search(goals, judge.sources.__getitem__):
            for _, source in judge.sources[state]:
                self._distances.setdefault(source, self._distances[state] + 1)
        self._ways = cache(self._find_ways)

    @cached_property
    def exist(self) -> bool:
        start = self._dfa.starts[0]
        is_recognizer = self._automaton.spec.recognizer
        return start in self._distances and (is_recognizer or bool(self._ways(start)))

    def _find_ways(self, state: int) -> list[tuple[int, CharSet]]:
        """The moves after which a text of the kind can still be finished, the quickest first."""
        ways = [
            (target, self._automaton.alphabet.chars(symbols))
            for target, symbols in by_target(self._dfa.moves[state]).items()
            if target in self._distances
        ]
        ways.sort(key=lambda way: (self._distances[way[0]], -len(_pools(way[1])[0])))
        # A way that allows more to follow is listed again, or a string would close at once.
        return ways + [way for way in ways if self._goes_on(way[0])] * 2

    def _goes_on(self, state: int) -> bool:
        return any(target in self._distances for target in self._dfa.moves[state])

    def spell(self, guide: Guide) -> str | bytes:
        spec, state, text = self._automaton.spec, self._dfa.starts[0], ""
        while ways := self._ways(state):
            turn = guide(text, state in self._goals and bool(text or spec.recognizer), len(ways))
            if turn is None:
                break
            state, chars = ways[turn[0]]
            text += _character(chars, turn[1])
        if until := self._goals[state].until:
            text += text[until.before : len(text) - until.after].join(until.pieces)
        return spec.as_input(text)

    def random(self, chance: random.Random, count: int) -> list[str | bytes]:
        """Different texts: `count` of them, unless the kind has too few."""

        def guide(length: int, text: str, may_end: bool, ways: int) -> Turn | None:
            pick = chance.randrange(EXOTIC if chance.random() < 0.9 else 1 << 30)
            if len(text) < length:
                return chance.randrange(ways), pick
            return None if may_end else (0, pick)

        found: dict[str | bytes, None] = {}
        misses = 0
        while len(found) < count and misses < 60 + len(found):
            text = self.spell(partial(guide, chance.randrange(14 + misses)))
            misses = misses + 1 if text in found else 0
            found[text] = None
        return list(found)


@lru_cache(maxsize=1024)
def _pools(chars: CharSet) -> tuple[str, CharSet]:
    plain = "".join(char for char in FAVOURITES if ord(char) in chars)
    return plain, chars & (unicode.printable() | ASCII) or chars - SURROGATES or chars


def _character(chars: CharSet, pick: int) -> str:
    plain, others = _pools(chars)
    if plain and pick < EXOTIC:
        return plain[pick % len(plain)]
    pick, index = divmod(pick % EXOTIC + pick // EXOTIC, len(others.ranges))
    first, stop = others.ranges[index]
    return chr(first + pick % (stop - first))


class Sampler:
    def __init__(self, automaton: Automaton, budget: Budget) -> None:
        self._spec = automaton.spec
        self._judge = cache(lambda mode: _Judge(automaton, mode, budget))

    def texts(self, kind: str) -> Texts | None:
        """Complete inputs if the kind has any; else tokens that need a mode, or change it."""
        return next((texts for texts in self._candidates(kind) if texts.exist), None)

    def _candidates(self, kind: str) -> Iterator[Texts]:
        for number, mode in enumerate(self._spec.modes):
            judge = self._judge(number)
            goals = _keeping(
                judge.ends[kind].items(), [None, "goto", "push", *(["pop"] if number else [])]
            )
            if mode.name == MAIN:
                yield Texts(judge, _keeping(goals.items(), (None, "goto")), MAIN, alone=True)
            yield Texts(judge, goals, mode.name, alone=False)


def _keeping(
    goals: Iterable[tuple[int, Action]], changes: Sequence[str | None]
) -> dict[int, Action]:
    """The goals that make a token, and change the mode only in the given ways."""
    return {
        state: action
        for state, action in goals
        if action.error is None and not action.more and action.change in changes
    }
