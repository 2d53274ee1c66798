"""Writes rules from elsewhere as the text of a spec, with a note for what is left behind."""

import re
import string
import textwrap
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from lexgen.errors.failures import Failure
from lexgen.importers.expressions import NEVER
from lexgen.importers.modes import Rule
from lexgen.patterns.rules import MAIN
from lexgen.syntax.statements import WORDS
from lexgen.text.quoting import visible

_SIGN_NAMES = """BANG DQUOTE HASH DOLLAR PERCENT AMPERSAND QUOTE LPAREN RPAREN STAR PLUS COMMA MINUS
DOT SLASH COLON SEMICOLON LESS EQUAL GREATER QUESTION AT LBRACKET BACKSLASH RBRACKET CARET
UNDERSCORE BACKTICK LBRACE BAR RBRACE TILDE SPACE NEWLINE"""
_SIGNS = dict(zip(string.punctuation + " \n", _SIGN_NAMES.split(), strict=True))


class CannotImport(Failure):
    pass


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


class SpecText:
    def __init__(self, source: str, *settings: str) -> None:
        self.notes: list[str] = []
        self._margin = ""
        self._lines = [f"# Imported by lexgen from {visible(source)}.", *settings, ""]

    def __str__(self) -> str:
        return "\n".join(self._lines) + "\n"

    def add(self, line: str) -> None:
        self._lines += ((self._margin + part).rstrip() for part in line.split("\n"))

    def note(self, subject: str, message: str) -> None:
        note = visible(f"{subject}: {message}")
        self.notes += [note] if note not in self.notes else []
        for line in textwrap.wrap(note, 94, subsequent_indent="  "):
            self.add(f"# {line}")

    @contextmanager
    def mode(self, name: str) -> Iterator[None]:
        if name != MAIN:
            self._lines += ["", f"mode {name} {{"]
            self._margin = "    "
        yield
        self._margin = ""
        self._lines += ["}"] if name != MAIN else []

    def identifier(self, name: str, taken: tuple[str, ...] = ("ERROR",)) -> str:
        if (fit := spec_name(name, taken, ())) != name:
            self.note(name, f"a spec cannot have this name, so it is {fit} here")
        return fit

    def write_rule(self, rule: Rule, pattern: str) -> None:
        for note in rule.notes:
            self.note(rule.source, note)
        if rule.pattern != NEVER:
            self.add(rule.action.spelling(pattern))
