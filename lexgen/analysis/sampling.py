"""Texts that scan as one token of a kind."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache, partial
from types import SimpleNamespace
from typing import Any

from lexgen.analysis.examples import FAVOURITES, SURROGATES, Speller
from lexgen.automata.dfa import DEAD, Dfa, by_target
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.labels import accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.automata.search import Search
from lexgen.automata.subset import Budget
from lexgen.automata.whole import whole_text_dfa
from lexgen.patterns.rules import MAIN, START, RuleSet
from lexgen.text import unicode
from lexgen.text.charset import ASCII, CharSet

# One character of a text: which of so many ways to go, and which character to take. Small is
# plain: way 0 is the quickest to an end, and a character below EXOTIC is printable ASCII.
Turn = tuple[int, int]
EXOTIC = 1000

# Given the text so far, whether it may end here, and the number of ways: a turn, or None to end.
Guide = Callable[[str, bool, int], Turn | None]


class _WholeTexts:
    """The DFA that says which rule takes a whole text in one mode, and its reverse."""

    def __init__(self, automaton: Automaton, mode: int, budget: Budget) -> None:
        self.automaton, end = automaton, automaton.alphabet.end
        self.may_be_empty = automaton.spec.recognizer or mode >= automaton.spec.nonempty_entry(0)
        dfa = Dfa(automaton.minimal.moves, automaton.minimal.labels, (automaton.start(mode, end),))
        self.dfa = whole_text_dfa(automaton, budget, mode) if automaton.nfa.lookarounds else dfa
        self.sources: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self.ends: dict[str, dict[int, int]] = defaultdict(dict)
        for state in sorted(self.dfa.reachable(self.dfa.starts)):
            for target in sorted(set(self.dfa.moves[state]) - {DEAD}):
                self.sources[target].append((0, state))
            for index in accepts_before(self.dfa.labels[state], end):
                self.ends[automaton.spec.rules[index].kind][state] = index


class Texts:
    """The texts of one kind. `alone` tells whether each is a complete input by itself."""

    def __init__(
        self,
        whole: _WholeTexts,
        goals: dict[int, int],
        rule_set: RuleSet,
        alone: bool,
        sampler: "Sampler",
    ) -> None:
        self.mode, self.after, self.alone = rule_set.mode, rule_set.after[0], alone
        self._sampler, self._may_be_empty = sampler, whole.may_be_empty
        self._rules = [whole.automaton.spec.rules[index] for index in set(goals.values())]
        self._automaton, self._dfa, self._goals = whole.automaton, whole.dfa, goals
        self._distances = dict.fromkeys(goals, 0)
        for state in Search(goals, whole.sources.__getitem__):
            for _, source in whole.sources[state]:
                self._distances.setdefault(source, self._distances[state] + 1)
        self._ways = cache(self._find_ways)

    @cached_property
    def exist(self) -> bool:
        start = self._dfa.starts[0]
        if not (start in self._distances and (self._may_be_empty or self._ways(start))):
            return False
        return not self._has_until or bool(self.random(random.Random(0), 1))

    @cached_property
    def _has_until(self) -> bool:
        return any(rule.action.until for rule in self._rules)

    def is_one_token(self, text: str | bytes) -> bool:
        """The DFA knows only the opener of `until`, and a match may run on into the closer."""
        if not self._has_until:
            return True
        modes = [self.mode] * (1 + max(len(rule.action.changes) for rule in self._rules))
        options = {"modes": modes, "partial": True, "errors": "token", "skipped": True}
        module, spec = self._sampler.module(), self._automaton.spec
        wanted = {ask.hook: ask.wanted for rule in self._rules for ask in rule.action.asks}
        answers = {name: wanted.get(name, False) for name in spec.guard_hooks}
        hooks = SimpleNamespace(**{h: lambda *_, h=h: answers.get(h) for h in spec.hooks})
        previous = module.Token(self.after, text[:0]) if self.after else None
        tokens = module.Scanner(text, previous=previous, hooks=hooks, **options)
        return (self._rules[0].kind, text) in ((token.kind, token.text) for token in tokens)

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

    def spell(self, guide: Guide, is_preferred: Callable[[str], bool] = bool) -> str | bytes:
        spec, state, text = self._automaton.spec, self._dfa.starts[0], ""
        while ways := self._ways(state):
            turn = guide(text, state in self._goals and bool(text or self._may_be_empty), len(ways))
            if turn is None:
                break
            state, chars = ways[turn[0]]
            nearby = (_character(chars, turn[1] + step) for step in range(EXOTIC))
            text += next(filter(is_preferred, nearby), _character(chars, turn[1]))
        index = self._goals[state]
        return spec.as_input(self._sampler.kept(index, text) + self._sampler.closer(index, text))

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
            misses += 1
            if text not in found and self.is_one_token(text):
                misses, found[text] = 0, None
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
    """`module` gives the spec's module, which finds the captures that `until` repeats."""

    def __init__(self, automaton: Automaton, budget: Budget, module: Callable[[], Any]) -> None:
        self._automaton, self._spec, self._budget = automaton, automaton.spec, budget
        self._whole_texts = cache(lambda entry: _WholeTexts(automaton, entry, budget))
        self.module = cache(module)

    def texts(self, kind: str) -> Texts | None:
        """Complete inputs if the kind has any; else tokens that need a mode, or change it."""
        return next((texts for texts in self._candidates(kind) if texts.exist), None)

    def _candidates(self, kind: str) -> Iterator[Texts]:
        own = {index for index, rule in enumerate(self._spec.rules) if rule.kind == kind}
        for number, rule_set in enumerate(self._spec.rule_sets):
            if own.isdisjoint(rule_set.rules):
                continue
            for whole in map(self._whole_texts, (number, self._spec.end_entry(number))):
                goals, alone = {}, {}
                for state, index in whole.ends[kind].items():
                    action = self._spec.rules[index].action
                    can_pop = rule_set.mode != MAIN or action.depth_change >= 0
                    if action.error is None and not action.more and can_pop:
                        goals[state] = index
                        if not action.keep and all(word == "goto" for word, _ in action.changes):
                            alone[state] = index
                if rule_set.mode == MAIN and START in rule_set.after:
                    yield Texts(whole, alone, rule_set, True, self)
                yield Texts(whole, goals, rule_set, False, self)

    def kept(self, index: int, text: str) -> str:
        """From a rule and its match, what `keep` leaves of that."""
        if (keep := self._spec.rules[index].action.keep) is None:
            return text
        if keep.count is not None:
            return text[: keep.count]
        spans = self.module()._spans(index + 1, self._spec.as_input(text), 0, len(text))
        return text[: spans[keep.spelling][1]]

    def closer(self, index: int, text: str) -> str:
        """From a rule and its match, the text that `until` needs."""
        if (until := self._spec.rules[index].action.until) is None:
            return ""
        spans = self.module()._spans(index + 1, self._spec.as_input(text), 0, len(text))
        pairs = zip(until.labels, until.texts[1:], strict=True)
        fixed = until.texts[0] + "".join(
            text[slice(*spans[label])] + after for label, after in pairs
        )
        entries = self._spec.auxiliary_entries
        prefix = self._shortest(entries.get((index, "prefix")), text, fixed)
        suffix = self._shortest(entries.get((index, "suffix")), text + prefix + fixed, "")
        return prefix + fixed + suffix

    def _shortest(self, entry: int | None, before: str, after: str) -> str:
        """A shortest text that an entry matches between two others."""
        if entry is None:
            return ""
        alphabet, speller = self._automaton.alphabet, Speller(self._automaton.alphabet)
        guesser = Guesser(self._automaton, self._automaton.minimal, self._budget)

        def edges(run: Run) -> Iterator[tuple[int, Run]]:
            onward = ((s, to) for s in speller.symbols for _, to in guesser.advance(run, s))
            return ((symbol, to) for symbol, to in onward if to.state != DEAD)

        def fits(run: Run) -> bool:
            first, *rest = *alphabet.encode(after), alphabet.end
            runs = {to for found, to in guesser.advance(run, first) if found}
            for symbol in rest:
                runs = {to for run in runs for _, to in guesser.advance(run, symbol)}
            return bool(runs)

        search = speller.search([guesser.start(entry, alphabet.encode(before))], edges)
        return speller.spell(search.shortest(fits) or ())
