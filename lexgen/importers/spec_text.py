"""Writes rules from elsewhere as the text of a spec, with a note for what is left behind."""

import re
import string
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from lexgen.automata.dfa import DEAD
from lexgen.failures import Failure
from lexgen.importers.automata import build_automaton
from lexgen.matching.nfa import parse
from lexgen.matching.regexes import Regex
from lexgen.patterns import boundary, tree
from lexgen.patterns.spelling import spell_class
from lexgen.syntax.classes import EXACTLY_RE
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex_tokens import RegexScanner, RegexToken
from lexgen.syntax.rule_list import flag_letters
from lexgen.syntax.statements import WORDS
from lexgen.text.quoting import clip, escape, quote, visible

_ANCHORS = {
    boundary.TEXT_START: r"\A",
    boundary.AFTER_LF: r"(?<![^\n])",
    boundary.BEFORE_LF: r"(?![^\n])",
}


_SIGN_NAMES = """BANG DQUOTE HASH DOLLAR PERCENT AMPERSAND QUOTE LPAREN RPAREN STAR PLUS COMMA MINUS
DOT SLASH COLON SEMICOLON LESS EQUAL GREATER QUESTION AT LBRACKET BACKSLASH RBRACKET CARET
UNDERSCORE BACKTICK LBRACE BAR RBRACE TILDE SPACE NEWLINE"""
_SIGNS = dict(zip(string.punctuation + " \n", _SIGN_NAMES.split(), strict=True))


class CannotImport(Failure):
    pass


def _respelt(token: RegexToken, source: str) -> str:
    """One token of a regex, as it must stand between a spec's slashes to mean the same."""
    if token.terminal == "ATOM" and source in ("^", "$"):
        value = token.value
        return _ANCHORS[value.boundary] if isinstance(value, tree.Assertion) else "(?-m:$)"
    if source == "{":
        return r"\{"
    pieces: list[str] = []
    chars = iter(source)
    for char in chars:
        unit = char + next(chars) if char == "\\" else char
        if visible(unit[-1]) != unit[-1]:
            unit = escape(unit[-1])
        elif unit == "/" or (unit == ":" and pieces[-1:] == ["["]):
            unit = "\\" + unit
        pieces.append(unit)
    return "".join(pieces)


def spell_regex(text: str, flags: int) -> str:
    """A regex of `re` as a pattern: a literal if it is one, and on one line though verbose."""
    letters = flag_letters(flags)
    reader = Reader(text, 0, False)
    tokens = [
        (t, text[t.offset : reader.index])
        for t in RegexScanner(reader, frozenset([*letters, EXACTLY_RE]))
    ]
    atoms = [t for t, _ in tokens if t.terminal not in ("_OPEN", "_CLOSE")]
    sets = [t.value.chars for t in atoms if isinstance(t.value, tree.Chars)]
    if len(sets) == len(atoms) and all(len(chars) == 1 for chars in sets):
        return quote("".join(chr(chars.ranges[0][0]) for chars in sets), '"')
    # The tokens leave out flags for the whole regex, and those must come first.
    start = text[: tokens[0][0].offset]
    start = "".join(start.split()) if start.lstrip().startswith("(?") and "#" not in start else ""
    body = "".join(_respelt(token, source) for token, source in tokens)
    return f"/{start}{body}/{letters.replace('m', '').replace('x', '')}"


def name_of(text: str) -> str:
    """A kind for a token that has only its text."""
    if text.isascii() and text.isidentifier():
        return text.upper()
    return "_".join(
        _SIGNS.get(c, c.upper() if c.isascii() and c.isalnum() else f"U{ord(c):04X}") for c in text
    )


def unnamed_kinds(texts: Iterable[str], named: Iterable[str]) -> dict[str, str]:
    """For each token that has only its text, a kind that no other token has."""
    kinds, taken = {}, set(named)
    for text in dict.fromkeys(texts):
        kind = name_of(text)
        while kind in taken:
            kind += "_"
        taken.add(kind)
        kinds[text] = kind
    return kinds


class SpecText:
    def __init__(self, source: str, flags: int) -> None:
        self.notes: list[str] = []
        self._flags, self._margin = flags, ""
        self._lines = [f"# Imported by lexgen from {visible(source)}.", "order first", ""]

    def __str__(self) -> str:
        return "\n".join(self._lines) + "\n"

    def add(self, line: str) -> None:
        self._lines.append((self._margin + line).rstrip())

    def note(self, subject: str, message: str) -> None:
        note = visible(f"{subject}: {message}")
        self.notes += [note] if note not in self.notes else []
        for line in textwrap.wrap(note, 94, subsequent_indent="  "):
            self.add(f"# {line}")

    @contextmanager
    def mode(self, name: str) -> Iterator[None]:
        self._lines += ["", f"mode {name} {{"]
        self._margin = "    "
        yield
        self._margin = ""
        self.add("}")

    def identifier(self, name: str, taken: tuple[str, ...] = ("ERROR",)) -> str:
        """The name, or one like it that a spec can have."""
        fit = "".join(
            char if char.isascii() and (char.isalnum() or char == "_") else name_of(char)
            for char in name
        )
        fit = fit if fit.isidentifier() else f"_{fit}"
        fit = f"{fit}_" if fit in (*WORDS, *taken) else fit
        if fit != name:
            self.note(name, f"a spec cannot have this name, so it is {fit} here")
        return fit

    def rule(
        self, kind: str, regex: str, skip: bool = False, actions: str = "", *, after: str = ""
    ) -> None:
        """`after` is more of the pattern, as a spec writes it."""
        pattern = parse(regex, self._flags)
        if not isinstance(pattern, str) and not pattern.facts.shortest:
            pattern = "it can match the empty text"
        if isinstance(pattern, str):
            self.note(kind, f"left out, as {pattern}: {clip(regex, 300)}")
            return
        parts = [self.identifier(kind), "=", spell_regex(regex, self._flags), after]
        parts += ["->", actions] if actions else []
        self.add(" ".join(filter(None, ["skip" if skip else "", *parts])))

    def exactly(self, regex: str) -> str:
        """A regex that keeps its letter case under any flags."""
        return f"(?-i:{regex})" if self._flags & re.IGNORECASE else regex

    def keyword(
        self, kind: str, word: str, spelling: str, regex: str, *rest: Any, covers_all: bool = True
    ) -> None:
        """A rule that takes a word wherever a later regex would take just that word."""
        automaton, left_out = build_automaton([Regex(kind, regex, self._flags)], first=True)
        dfa, alphabet = automaton.dfa, automaton.alphabet
        state = automaton.start(0, alphabet.end)
        for symbol in alphabet.encode(word):
            state = dfa.move(state, symbol)
        onward = {} if state == DEAD else dict(dfa.edges(state))
        if (
            left_out
            or automaton.nfa.lookarounds
            or any(dfa.labels[to] != (0,) for to in onward.values())
        ):
            self.note(kind, r"\b only comes close to where the rule for names would end")
            self.rule(kind, spelling, *rest, after=r"/\b/")
        elif dfa.label(state):
            if not covers_all:  # In other letter cases, the regex takes less than the word.
                self.note(kind, "in some letter cases, lark takes only a part of it as a name")
            after = f"/(?!{spell_class(alphabet.chars(onward))})/" if onward else ""
            self.rule(kind, spelling, *rest, after=after)


def any_of(characters: str) -> str:
    """A regex for a run of some characters."""
    return "[" + "".join(re.escape(c) if c in "\\]^-[&~|" else c for c in characters) + "]+"
