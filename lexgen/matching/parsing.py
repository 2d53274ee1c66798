"""Patterns of `re` as trees. One that is not regular is approximated by its regular prefix.

The prefix matches wherever the whole does, and `re` would have read that far too. So to look for it
before asking `re` costs at most a constant factor.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from lexgen import limits
from lexgen.errors.diagnostics import Problem
from lexgen.matching.regexes import Dialect
from lexgen.patterns import tree
from lexgen.patterns.tree import Pattern
from lexgen.syntax.classes import EXACTLY_RE, HOST_UNICODE
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex import parse_regex
from lexgen.syntax.regex_tokens import RegexScanner, flag_letters
from lexgen.text.quoting import escape

ANYWHERE = tree.sequence([])
TOO_LARGE = "its counts are too large"

_IRREGULAR = tree.Sequence(())  # Stands for a construct that is not regular.
# The package `regex` gives these a meaning that `re` does not.
_UNLIKE_RE = re.compile(r"\\[bBdDsSwW]|\[:|\{[0-9<=]*[deis]")
_COMMON_FLAGS = int(re.IGNORECASE | re.MULTILINE | re.DOTALL | re.VERBOSE | re.UNICODE)


class Parsed(NamedTuple):
    pattern: Pattern
    reason: str | None = None  # Why the pattern is only an approximation.


class _TolerantScanner(RegexScanner):
    reason: str | None = None

    def unsupported(self, what: str, hint: str, offset: int) -> Pattern:
        self.reason = self.reason or f"{what} cannot be made into an automaton"
        return _IRREGULAR


@lru_cache(maxsize=4096)
def parse(text: str, flags: int, dialect: Dialect) -> Parsed:
    if reason := _foreign_meaning(text, flags, dialect):
        return Parsed(ANYWHERE, reason)
    if dialect.binary:
        text = "".join(char if char.isascii() else escape(char) for char in text)
    letters = frozenset([*flag_letters(flags), EXACTLY_RE, *[HOST_UNICODE] * dialect.is_re])
    scanner = _TolerantScanner(Reader(text, 0, dialect.binary), letters)
    try:
        pattern = parse_regex(scanner)
    except Problem as problem:
        return Parsed(ANYWHERE, scanner.reason or problem.message)
    if pattern.facts.size > limits.NFA_STATES:
        return Parsed(ANYWHERE, TOO_LARGE)
    return Parsed(_regular_prefix(pattern) if scanner.reason else pattern, scanner.reason)


def _foreign_meaning(text: str, flags: int, dialect: Dialect) -> str | None:
    if not dialect.is_re and (found := _UNLIKE_RE.search(text)):
        return f"{found[0]} means something else to the package regex"
    if not dialect.is_re and flags & ~_COMMON_FLAGS:
        return "it has flags of the package regex"
    return "it depends on the locale" if flags & re.LOCALE else None


def _regular_prefix(pattern: Pattern) -> Pattern:
    prefixes: dict[Pattern, Pattern] = {_IRREGULAR: ANYWHERE}  # Of the nodes that hold one.
    for node in tree.walk([pattern]):
        parts = node.children()
        first = next((index for index, part in enumerate(parts) if part in prefixes), None)
        if first is None:
            continue
        if isinstance(node, tree.Choice):
            prefixes[node] = tree.choice(prefixes.get(part, part) for part in parts)
        elif isinstance(node, tree.Lookaround) or (
            isinstance(node, tree.Repeat) and not node.least
        ):
            prefixes[node] = ANYWHERE
        else:
            prefixes[node] = tree.sequence([*parts[:first], prefixes[parts[first]]])
    return prefixes[pattern]
