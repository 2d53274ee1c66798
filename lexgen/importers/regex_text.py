"""Writes patterns of `re` as the rules of a spec."""

import re
from typing import Any

from lexgen.automata.dfa import DEAD
from lexgen.importers.automata import build_automaton, parse
from lexgen.importers.spec_text import SpecText
from lexgen.matching.regexes import Regex
from lexgen.matching.rule_sets import one_mode
from lexgen.patterns import boundary, tree
from lexgen.patterns.spelling import spell_class
from lexgen.syntax.classes import EXACTLY_RE
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex_tokens import RegexScanner, RegexToken, flag_letters
from lexgen.text.quoting import clip, escape, quote, visible

_ANCHORS = {
    boundary.TEXT_START: r"\A",
    boundary.AFTER_LF: r"(?<![^\n])",
    boundary.BEFORE_LF: r"(?![^\n])",
}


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
    atoms = [t for t, _ in tokens if t.terminal not in ("OPEN", "CLOSE")]
    sets = [t.value.chars for t in atoms if isinstance(t.value, tree.Chars)]
    if len(sets) == len(atoms) and all(len(chars) == 1 for chars in sets):
        return quote("".join(chr(chars.ranges[0][0]) for chars in sets), '"')
    # The tokens leave out flags for the whole regex, and those must come first.
    start = text[: tokens[0][0].offset]
    start = "".join(start.split()) if start.lstrip().startswith("(?") and "#" not in start else ""
    body = "".join(_respelt(token, source) for token, source in tokens)
    return f"/{start}{body}/{letters.replace('m', '').replace('x', '')}"


class RegexText(SpecText):
    def __init__(self, source: str, flags: int) -> None:
        super().__init__(source, "order first")
        self.flags = flags

    def rule(
        self, kind: str, regex: str, skip: bool = False, actions: str = "", *, after: str = ""
    ) -> None:
        """`after` is more of the pattern, as a spec writes it."""
        pattern = parse(regex, self.flags)
        if not isinstance(pattern, str) and not pattern.facts.shortest:
            pattern = "it can match the empty text"
        if isinstance(pattern, str):
            self.note(kind, f"left out, as {pattern}: {clip(regex, 300)}")
            return
        parts = [self.identifier(kind), "=", spell_regex(regex, self.flags), after]
        parts += ["->", actions] if actions else []
        self.add(" ".join(filter(None, ["skip" if skip else "", *parts])))

    def matches(self, regex: str, word: str) -> bool:
        rules = one_mode((Regex("rule", regex, self.flags),))
        return rules.matcher(word, None, rules.joined())(0, 0) == (1, 0, word)

    def exactly(self, regex: str) -> str:
        """A regex that keeps its letter case under any flags."""
        return f"(?-i:{regex})" if self.flags & re.IGNORECASE else regex

    def keyword(
        self, kind: str, word: str, spelling: str, regex: str, *rest: Any, covers_all: bool = True
    ) -> None:
        """A rule that takes a word wherever a later regex would take just that word."""
        automaton, left_out = build_automaton([Regex(kind, regex, self.flags)], first=True)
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
