"""Finds where a spec's lexer gives another token than lark's does in some state of its parser.

Both run on every text side by side. A text counts only if lark can go on after its own token, with
one that may follow it or with the end of the input.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from lexgen import limits
from lexgen.analysis.examples import Speller
from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.subset import Budget
from lexgen.importers.lark.contexts import END, Context, Contexts, followers
from lexgen.importers.lark.lexers import Lexers, Rule
from lexgen.patterns.rules import Spec

_Outcome = tuple[int, int | None, bool]  # lark's rule, the spec's, and whether they end alike.


class Conflict(NamedTuple):
    """After some terminal, lark's match is one of the rule `wanted`, and the spec's of `taken`."""

    after: str
    wanted: Rule
    taken: Rule | None
    ends_alike: bool
    text: str
    strangers: frozenset[str]  # The terminals to blame that the parser's state does not take.


class _Reading(NamedTuple):
    lark: Run
    spec: Run
    wanted: int | None = None  # The rules of the two matches so far.
    taken: int | None = None
    ends_alike: bool = True
    following: Run | bool = False  # Of the token after lark's, or whether there has been one.


class _Search:
    def __init__(self, lexers: Lexers, contexts: Contexts, allowed: Mapping[str, Context]) -> None:
        self._names = [rule.terminal.name for rule in lexers.rules]
        self._tokens = [(rule.terminal.name, lexers.skips(rule)) for rule in lexers.rules]
        everything = frozenset([*self._names, END])
        self._next = {name: followers(contexts.get(name, [everything])) for name in self._names}
        self._next |= dict.fromkeys(lexers.ignored, everything)
        sets = {*self._next.values(), *allowed.values()}.union(*contexts.values())
        rules = {names: tuple(lexers.in_force(names)) for names in sets}
        modes = {own: number for number, own in enumerate(sorted(set(rules.values())))}
        self._entries = {names: modes[own] for names, own in rules.items()}
        spec = Spec.of_patterns([rule.pattern for rule in lexers.rules], list(modes), first=True)
        alphabet = Alphabet.of(spec.patterns, spec.universe)
        budget = Budget(steps_per_state=limits.WORK_FOR_CONFLICTS)
        automaton = lexer.of_patterns(spec, alphabet, budget)
        self._guesser, self._end = Guesser(automaton, automaton.minimal, budget), alphabet.end
        self._speller = Speller(alphabet)
        self._edges, self._advance = cache(self._find_edges), cache(self._ways)
        self._start, self._differs = cache(self._guesser.start), cache(self._differs_at_end)

    def _ways(self, run: Run, symbol: int) -> list[tuple[int | None, Run]]:
        return [
            (found[0] if found else None, on) for found, on in self._guesser.advance(run, symbol)
        ]

    def _read(self, reading: _Reading, symbol: int) -> Iterator[_Reading]:
        ways = self._advance(reading.lark, symbol), self._advance(reading.spec, symbol)
        for (wanted, lark), (taken, spec) in product(*ways):
            new = reading._replace(lark=lark, spec=spec)
            if wanted is not None:
                names = self._next[self._names[wanted]]
                following = self._guesser.start_at(self._entries[names], reading.lark)
                may_end = symbol == self._end and END in names
                new = new._replace(wanted=wanted, following=may_end or following, ends_alike=False)
            if taken is not None:
                new = new._replace(taken=taken, ends_alike=wanted is not None)
            if isinstance(new.following, bool):
                yield new
                continue
            for found, run in self._advance(new.following, symbol):
                yield new._replace(following=found is not None or (not run.is_over and run))

    def _agrees(self, reading: _Reading) -> bool:
        tokens = {at if at is None else self._tokens[at] for at in (reading.wanted, reading.taken)}
        return reading.ends_alike and len(tokens) == 1

    def _find_edges(self, reading: _Reading) -> list[tuple[int, _Reading]]:
        is_stuck = reading.lark.is_over and reading.following is False
        is_over = reading.lark.is_over and reading.spec.is_over and reading.following is True
        if is_stuck or is_over or (reading.lark == reading.spec and self._agrees(reading)):
            return []
        firsts: dict[_Reading, int] = {}
        for symbol in self._speller.symbols:
            for new in self._read(reading, symbol):
                firsts.setdefault(new, symbol)
        return [(symbol, new) for new, symbol in firsts.items()]

    def _differs_at_end(self, reading: _Reading) -> _Reading | None:
        last = next(self._read(reading, self._end), None)
        return last if last and last.following is True and not self._agrees(last) else None

    def differences(self, context: Context, allowed: Context) -> dict[_Outcome, str]:
        """Each with a shortest text."""

        def start(before: tuple[int, ...]) -> _Reading:
            lark, spec = (self._start(self._entries[names], before) for names in (context, allowed))
            return _Reading(lark, spec)

        found: dict[_Outcome, str] = {}
        for reading, paths in self._speller.explore(start, self._edges):
            last = self._differs(reading)
            if last and last.wanted is not None:
                key = last.wanted, last.taken, last.ends_alike
                found[key] = found.get(key) or paths.witness(reading).text
        return found


def conflicts(lexers: Lexers, contexts: Contexts, allowed: Mapping[str, Context]) -> list[Conflict]:
    """`allowed` has the terminals that the spec tries after each one. Raises TooLarge."""
    differences, found = cache(_Search(lexers, contexts, allowed).differences), []
    for after in sorted(contexts):
        for context in sorted(contexts[after], key=sorted):
            for (one, other, ends_alike), text in differences(context, allowed[after]).items():
                wanted, taken = lexers.rules[one], None if other is None else lexers.rules[other]
                # A host hides its keyword even where an assertion makes it fail.
                hosts = {host.name for host in lexers.hosts[wanted.terminal.name]}
                strangers = (taken and taken.names - context) or hosts & allowed[after] - context
                found.append(Conflict(after, wanted, taken, ends_alike, text, frozenset(strangers)))
    return found
