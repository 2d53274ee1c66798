"""Names that a spec can have, for kinds, fragments and modes."""

import re
import string
from collections.abc import Collection, Iterable

from lexgen.syntax.statements import WORDS

_SIGN_NAMES = """BANG DQUOTE HASH DOLLAR PERCENT AMPERSAND QUOTE LPAREN RPAREN STAR PLUS COMMA MINUS
DOT SLASH COLON SEMICOLON LESS EQUAL GREATER QUESTION AT LBRACKET BACKSLASH RBRACKET CARET
UNDERSCORE BACKTICK LBRACE BAR RBRACE TILDE SPACE NEWLINE"""
_SIGNS = dict(zip(string.punctuation + " \n", _SIGN_NAMES.split(), strict=True))


def name_of(text: str) -> str:
    """A kind for a token that has only its text."""
    if text.isascii() and text.isidentifier():
        return text.upper()
    pieces = re.findall(r"[A-Za-z0-9]+|[\s\S]", text)
    return "_".join(
        _SIGNS.get(p) or (p.upper() if p.isascii() and p.isalnum() else f"U{ord(p):04X}")
        for p in pieces
    )


def unnamed_kinds(texts: Iterable[str], named: Iterable[str]) -> dict[str, str]:
    """For each token that has only its text, a kind that no other token has."""
    kinds, taken = {}, {*named, "ERROR"}
    for text in dict.fromkeys(texts):
        kind = name_of(text)
        kind = kind if kind.isidentifier() else f"_{kind}"
        while kind in taken:
            kind += "_"
        taken.add(kind)
        kinds[text] = kind
    return kinds


def spec_name(name: str, reserved: Collection[str], others: Collection[str]) -> str:
    """The name, or one like it that a spec can have and that is none of the others."""
    fit = re.sub(r"(?a)\W", lambda found: "_" if found[0] == "-" else name_of(found[0]), name)
    fit = fit if fit.isidentifier() else f"_{fit}"
    while fit in WORDS or fit in reserved or (fit != name and fit in others):
        fit += "_"
    return fit
