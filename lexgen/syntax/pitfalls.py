"""Spellings that are legal here, but that mean something else in other tools."""

import re
from collections.abc import Collection, Iterator

from lark import Token

from lexgen.errors.diagnostics import Problem
from lexgen.patterns.rules import Pitfall
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex_tokens import RegexScanner
from lexgen.syntax.statements import offset_of
from lexgen.text import unicode
from lexgen.text.quoting import clip

# Each of these also takes the other escapes, so that none is searched from its middle.
_BRACES = re.compile(r"\\[pPN]\{|\\.|\{(?P<found>\w+)\}")
_AMPERSANDS = re.compile(r"\\.|(?P<found>&&)")
_RANGE_START = re.compile(r"(?P<found>\\(?:u[\dA-Fa-f]{5,6}|x[\dA-Fa-f]{3,6}))(?=-\\[uUx])|\\.")
_ASTRAL = re.compile(r"(?P<found>\\u(?:10|1)[\dA-Fa-f]{4})(?![\dA-Fa-f]|-[^\]])|\\.")
_BARE_POSIX = re.compile(r"\[(\^?):(\^?(\w+)):\]")


def _found(pattern: re.Pattern[str], text: str, origin: int) -> Iterator[tuple[str, int]]:
    return ((m["found"], origin + m.start()) for m in pattern.finditer(text) if m["found"])


def braced_fragments(regex: Token, fragments: Collection[str]) -> Iterator[tuple[str, int]]:
    return (pair for pair in _found(_BRACES, regex, offset_of(regex)) if pair[0] in fragments)


def fragment_in_regex(name: str, offset: int) -> Pitfall:
    message = f"in a regex, {{{name}}} is plain text and not the fragment {name}"
    hint = f"name the fragment outside the slashes, as in /a/ {name} /b/; for text, write \\{{"
    return Pitfall("fragment-in-regex", message, offset, hint)


def in_spelling(token: Token) -> Iterator[Pitfall]:
    """The pitfalls in a regex or a literal."""
    escapes = list(_found(_ASTRAL, token, offset_of(token)))
    for text, offset in _classes(token):
        escapes += _found(_RANGE_START, text, offset)
        for _, place in _found(_AMPERSANDS, text, offset):
            message = "in a class, && is the character & and not an intersection"
            hint = r"intersect outside the slashes, as in /[a-z]/ & /[^x]/; for text, write one &"
            yield Pitfall("class-intersection", message, place, hint)
            break
        if (bare := _BARE_POSIX.fullmatch(text)) and bare[3] in unicode.POSIX:
            message = f"{text} is a class of those very characters, and not a POSIX class"
            yield Pitfall("bare-posix-class", message, offset, f"write [{bare[1]}[:{bare[2]}:]]")
    if escapes:
        yield _long_escape(*min(escapes, key=lambda pair: pair[1]))


def _classes(token: Token) -> Iterator[tuple[str, int]]:
    """The text of each class of a regex that may hold a pitfall, and its offset."""
    if token.type != "REGEX" or not any(mark in token for mark in ("&&", ":]", "-\\")):
        return
    body, _, flags = token[1:].rpartition("/")
    reader = Reader(body, offset_of(token) + 1, False)
    try:
        for atom in RegexScanner(reader, frozenset(flags)):
            text = body[atom.offset - reader.origin : reader.index]
            if text.startswith("["):
                yield text, atom.offset
    except Problem:  # It has been reported.
        return


def _long_escape(text: str, offset: int) -> Pitfall:
    size = 6 if text[1] == "u" else 4
    message = f"{clip(text)} is {text[:size]} and then the text {text[size:]}"
    return Pitfall("long-escape", message, offset, f"for one character, write \\U{text[2:]:0>8}")
