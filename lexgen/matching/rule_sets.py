"""Lists of `re` patterns as one automaton, for lexers that keep their own state."""

import re
import warnings
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from lexgen import limits
from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import TooLarge
from lexgen.automata.subset import Budget, determinize
from lexgen.diagnostics import Problem
from lexgen.emit.tables import build_tables
from lexgen.matching.matcher import Match, matcher_for
from lexgen.patterns import tree
from lexgen.patterns.rules import Action, Mode, Rule, Spec
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex import parse_regex
from lexgen.syntax.rule_list import flag_letters
from lexgen.text.charset import NOTHING
from lexgen.text.quoting import escape, listing

_NEVER = tree.Chars(NOTHING)
# The package `regex` gives these a meaning that `re` does not.
_UNLIKE_RE = re.compile(r"\\[bBsSwW]|\[:|\{[0-9<=]*[deis]")


class Regex(NamedTuple):
    name: str
    text: str
    skip: bool = False


class Dialect(NamedTuple):
    flags: int
    binary: bool = False
    engine: ModuleType = re


@lru_cache(maxsize=4096)
def parse(text: str, dialect: Dialect) -> tree.Pattern | str:
    """A pattern, or why no automaton can do as the regex does."""
    if dialect.engine is not re and (found := _UNLIKE_RE.search(text)):
        return f"{found[0]} means something else to the package regex"
    if dialect.flags & re.LOCALE:
        return "it depends on the locale"
    if dialect.binary:
        text = "".join(char if char.isascii() else escape(char) for char in text)
    try:
        pattern = parse_regex(Reader(text, 0, dialect.binary), flag_letters(dialect.flags), True)
    except Problem as problem:
        return problem.message
    return pattern if pattern.facts.size <= limits.NFA_STATES else "it is too large"


def build_automaton(
    regexes: Sequence[Regex], modes: Sequence[Sequence[int]], dialect: Dialect, first: bool = True
) -> tuple[lexer.Automaton, dict[int, str]]:
    """The automaton, and by index the reason for each regex that it had to leave out."""
    parsed = [parse(regex.text, dialect) for regex in regexes]
    numbered = tuple(Mode(f"m{number}", tuple(rules)) for number, rules in enumerate(modes))
    while True:
        left_out = {index: why for index, why in enumerate(parsed) if isinstance(why, str)}
        rules = tuple(
            Rule(_NEVER if isinstance(p, str) else p, Action("K", r.skip and not left_out), 0)
            for r, p in zip(regexes, parsed, strict=True)
        )
        # As a recognizer's, these rules may match the empty text.
        spec = Spec(rules, numbered, (), {}, recognizer=True, binary=dialect.binary, first=first)
        alphabet, nfa = Alphabet.of(spec.patterns, spec.universe), None
        try:
            nfa = lexer.build_nfa(spec, alphabet, {})
            dfa = determinize(nfa, Budget(steps_per_state=limits.WORK_FOR_ADAPTERS))
        except TooLarge as error:
            culprit = lexer.rule_at(spec, nfa, error.culprit or 0) if nfa else error.culprit or 0
            culprit = culprit if culprit not in left_out else lexer.largest_rule(spec)
            parsed[culprit] = "its DFA would be too large"
        else:
            return lexer.Automaton(spec, alphabet, {}, nfa, dfa, dfa), left_out


@lru_cache(maxsize=64)
def compile_rules(
    regexes: tuple[Regex, ...], modes: tuple[tuple[int, ...], ...], dialect: Dialect
) -> Callable[[Any], Match]:
    """A function from a text to its `Match`. In a mode, the first regex that matches wins."""
    automaton, left_out = build_automaton(regexes, modes, dialect)
    matcher = matcher_for(automaton.spec, build_tables(automaton, None, worded=False))
    if not left_out:
        return matcher
    reasons = dict.fromkeys(f"{regexes[index].name} ({why})" for index, why in left_out.items())
    message = f"{dialect.engine.__name__} stands in for {listing(list(reasons), 'and')}"
    warnings.warn(f"lexgen: {message}, so linear time is lost", RuntimeWarning, stacklevel=2)

    @cache
    def stand_ins(mode: int) -> list[tuple[int, Any, set[int]]]:
        """Each regex that was left out, and the rules that would win over it."""
        found = []
        for place, index in enumerate(modes[mode]):
            if index in left_out:
                earlier = modes[mode][:place]
                # The earlier ones are there only so that groups keep their numbers.
                text = "|".join(regexes[other].text for other in earlier)
                text = f"(?:{text}){{0}}{regexes[index].text}"
                source = text.encode("latin-1") if dialect.binary else text
                match = dialect.engine.compile(source, dialect.flags).match
                found.append((index + 1, match, {other + 1 for other in earlier}))
        return found

    def with_stand_ins(text: Any) -> Match:
        by_automaton = matcher(text)

        def match(mode: int, at: int) -> tuple[int, int, Any]:
            while True:
                rule, _, value = by_automaton(mode, at)
                for other, stand_in, winners in stand_ins(mode):
                    if rule not in winners and (found := stand_in(text, at)):
                        rule, value = other, found[0]
                        break
                if not (value and regexes[rule - 1].skip):
                    return rule, at, value
                at += len(value)

        return match

    return with_stand_ins
