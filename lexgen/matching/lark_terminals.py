"""Which of lark's literals win over a regex that matches exactly their text."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from lark.lexer import TerminalDef

from lexgen.automata.dfa import DEAD
from lexgen.automata.guessing import Guesser
from lexgen.automata.labels import Lookaround
from lexgen.automata.subset import Budget
from lexgen.matching.rule_sets import Dialect, Regex, build_automaton
from lexgen.text import unicode
from lexgen.text.charset import CharSet


def as_regex(terminal: TerminalDef, skip: bool = False) -> Regex:
    """In the group that lark gives it."""
    return Regex(terminal.name, f"(?P<{terminal.name}>{terminal.pattern.to_regexp()})", skip)


@lru_cache(maxsize=64)
def _whole_matches(
    regexes: tuple[Regex, ...], texts: tuple[str, ...], dialect: Dialect
) -> list[set[str]]:
    """For each regex, the texts that its match takes whole."""
    automaton, left_out = build_automaton(regexes, [[n] for n in range(len(regexes))], dialect)
    guesser, dfa = Guesser(automaton, automaton.dfa, Budget()), automaton.dfa
    encoded = {text: automaton.alphabet.encode(text) for text in texts}

    def takes(index: int, text: str) -> bool:
        if index in left_out:
            found = dialect.engine.match(regexes[index].text, text, dialect.flags)
            return bool(found and found[0] == text)
        start = guesser.start(index)
        if (
            not isinstance(dfa.label(start.state), Lookaround)
            and dfa.move(start.state, encoded[text][0]) == DEAD
        ):
            return False
        return guesser.match(start, encoded[text]) == (len(text), (index,))

    return [{text for text in texts if takes(index, text)} for index in range(len(regexes))]


def keywords_of(terminals: Sequence[TerminalDef], dialect: Dialect) -> dict[str, list[TerminalDef]]:
    """By a regex terminal's name, the literals of its priority that it matches, in their order."""
    literals = [terminal for terminal in terminals if terminal.pattern.type == "str"]
    others = [terminal for terminal in terminals if terminal.pattern.type != "str"]
    if not (literals and others):
        return {}
    regexes = tuple(Regex(terminal.name, terminal.pattern.to_regexp()) for terminal in others)
    matches = _whole_matches(regexes, tuple(t.pattern.value for t in literals), dialect)
    return {
        other.name: [
            t for t in literals if t.priority == other.priority and t.pattern.value in texts
        ]
        for other, texts in zip(others, matches, strict=True)
    }


def is_embedded(literal: TerminalDef, regex: TerminalDef) -> bool:
    """Whether lark finds a keyword only by way of the regex."""
    return set(literal.pattern.flags) <= set(regex.pattern.flags)


def keyword_finder(
    literals: Sequence[TerminalDef], dialect: Dialect
) -> Callable[[Any], str | None]:
    """A function from a token's text to the name of the first literal that it is."""
    is_ascii = dialect.binary or bool(dialect.flags & re.ASCII)

    def as_input(text: str) -> Any:
        return text.encode("latin-1") if dialect.binary else text

    def fold(text: Any) -> Any:
        if dialect.binary or text.isascii():
            return text.upper()
        return "".join(chr(unicode.fold_case(CharSet.of(c), is_ascii).ranges[0][0]) for c in text)

    exact: dict[Any, str] = {}
    caseless: dict[Any, str] = {}
    for literal in literals:
        text = as_input(literal.pattern.value)
        if "i" in literal.pattern.flags or dialect.flags & re.IGNORECASE:
            caseless.setdefault(fold(text), literal.name)
        elif fold(text) not in caseless:
            exact.setdefault(text, literal.name)
    return (lambda text: exact.get(text) or caseless.get(fold(text))) if caseless else exact.get
