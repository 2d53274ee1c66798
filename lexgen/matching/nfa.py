"""From patterns of `re` to one NFA. Only this part of the engine needs a parser."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from lexgen import limits
from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import TooLarge
from lexgen.automata.nfa import Nfa
from lexgen.diagnostics import Problem
from lexgen.matching.regexes import Dialect, Modes, Regex
from lexgen.patterns import tree
from lexgen.patterns.rules import Action, Mode, Rule, Spec
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex import parse_regex
from lexgen.syntax.rule_list import flag_letters
from lexgen.text.charset import NOTHING
from lexgen.text.quoting import escape

_NEVER = tree.Chars(NOTHING)
# The package `regex` gives these a meaning that `re` does not.
_UNLIKE_RE = re.compile(r"\\[bBsSwW]|\[:|\{[0-9<=]*[deis]")
_COMMON_FLAGS = int(re.IGNORECASE | re.MULTILINE | re.DOTALL | re.VERBOSE | re.UNICODE)
_PIECE = re.compile(
    r"\\[0-7]{3}|(?P<reference>\\[1-9][0-9]?|\(\?P=\w+\))|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]"
    r"|\((?:\?<?!)?|\)",
    re.DOTALL,
)

Parsed = tree.Pattern | str  # A pattern, or why no automaton can do as the regex does.


class Rules(NamedTuple):
    spec: Spec
    alphabet: Alphabet
    nfa: Nfa
    left_out: dict[int, str]  # By index, the reason.


@lru_cache(maxsize=4096)
def parse(text: str, flags: int, dialect: Dialect = Dialect()) -> Parsed:  # noqa: B008
    if not dialect.is_re and (found := _UNLIKE_RE.search(text)):
        return f"{found[0]} means something else to the package regex"
    if not dialect.is_re and flags & ~_COMMON_FLAGS:
        return "it has flags of the package regex"
    if flags & re.LOCALE:
        return "it depends on the locale"
    if dialect.binary:
        text = "".join(char if char.isascii() else escape(char) for char in text)
    try:
        pattern = parse_regex(Reader(text, 0, dialect.binary), flag_letters(flags), True)
    except Problem as problem:
        return problem.message
    return pattern if pattern.facts.size <= limits.NFA_STATES else "its counts are too large"


def parse_all(regexes: Sequence[Regex], dialect: Dialect) -> list[Parsed]:
    return [parse(regex.text, regex.flags, dialect) for regex in regexes]


def approximation(regex: Regex, dialect: Dialect) -> tree.Pattern:
    """For a regex that is left out, a pattern that matches wherever it does, and seldom elsewhere.

    A back-reference becomes any text, or no text at all where it must not match.
    """
    is_negated = [False]

    def replace(found: re.Match[str]) -> str:
        if found["reference"]:
            return r"[^\s\S]" if is_negated[-1] else "(?s:.*?)"
        if found[0][0] == "(":
            is_negated.append(is_negated[-1] != found[0].endswith("!"))
        elif found[0] == ")" and is_negated[1:]:
            is_negated.pop()
        return found[0]

    has_comments = "(?#" in regex.text or ("#" in regex.text and _may_be_verbose(regex))
    parsed = "" if has_comments else parse(_PIECE.sub(replace, regex.text), regex.flags, dialect)
    return tree.sequence([]) if isinstance(parsed, str) else parsed


def _may_be_verbose(regex: Regex) -> bool:
    return bool(regex.flags & re.VERBOSE or re.search(r"\(\?[a-z]*x", regex.text))


def build_lazily(regexes: Sequence[Regex], modes: Modes, dialect: Dialect) -> Rules:
    """With approximations for what is left out. The same modes follow once more, without those."""
    parsed = parse_all(regexes, dialect)
    left_out = {index: why for index, why in enumerate(parsed) if isinstance(why, str)}
    for index in left_out:
        parsed[index] = approximation(regexes[index], dialect)
    while True:
        exact = [[index for index in mode if index not in left_out] for mode in modes]
        rules = build_rules(parsed, [*modes, *exact] if left_out else modes, dialect.binary)
        if not rules.left_out:
            return rules._replace(left_out=left_out)
        left_out |= rules.left_out  # Together they were too large.
        parsed = [tree.sequence([]) if n in rules.left_out else p for n, p in enumerate(parsed)]


def build_rules(
    parsed: Sequence[Parsed], modes: Sequence[Sequence[int]], binary: bool, first: bool = True
) -> Rules:
    rules = tuple(Rule(_NEVER if isinstance(p, str) else p, Action("K"), 0) for p in parsed)
    numbered = tuple(Mode(f"m{number}", tuple(own)) for number, own in enumerate(modes))
    # As a recognizer's, these rules may match the empty text.
    spec = Spec(rules, numbered, (), {}, recognizer=True, binary=binary, first=first)
    alphabet = Alphabet.of(spec.patterns, spec.universe)
    try:
        nfa = lexer.build_nfa(spec, alphabet, {})
    except TooLarge:
        rest = list(parsed)
        rest[lexer.largest_rule(spec)] = "its counts are too large"
        return build_rules(rest, modes, binary, first)
    left_out = {index: why for index, why in enumerate(parsed) if isinstance(why, str)}
    return Rules(spec, alphabet, nfa, left_out)
