"""Which of lark's literals win over a regex that matches exactly their text."""

import re
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from lark.lexer import TerminalDef

from lexgen.matching.lazy_rules import lazy_rules
from lexgen.matching.regexes import Dialect, Regex


def as_regex(terminal: TerminalDef, flags: int, skip: bool = False) -> Regex:
    """In the group that lark gives it."""
    text = f"(?P<{terminal.name}>{terminal.pattern.to_regexp()})"
    return Regex(terminal.name, text, flags, skip)


def keywords_of(
    terminals: Sequence[TerminalDef], flags: int, binary: bool = False, engine: ModuleType = re
) -> dict[str, list[TerminalDef]]:
    """By a regex terminal's name, the literals of its priority that it matches, in their order."""
    literals = [terminal for terminal in terminals if terminal.pattern.type == "str"]
    others = [terminal for terminal in terminals if terminal.pattern.type != "str"]
    if not (literals and others):
        return {}
    regexes = tuple(Regex(t.name, t.pattern.to_regexp(), flags) for t in others)
    modes = tuple((index,) for index in range(len(others)))
    rules = lazy_rules(regexes, modes, Dialect(binary, engine is re))
    keywords: dict[str, list[TerminalDef]] = {other.name: [] for other in others}
    stand_ins = rules.joined(engine)
    for literal in literals:
        text = literal.pattern.value.encode("latin-1") if binary else literal.pattern.value
        match = rules.matcher(text, None, stand_ins)
        for mode, other in enumerate(others):
            if literal.priority == other.priority and match(mode, 0) == (mode + 1, 0, text):
                keywords[other.name].append(literal)
    return keywords


def is_embedded(literal: TerminalDef, regex: TerminalDef) -> bool:
    """Whether lark finds a keyword only by way of the regex."""
    return set(literal.pattern.flags) <= set(regex.pattern.flags)


def keyword_finder(
    literals: Sequence[TerminalDef], flags: int, binary: bool
) -> Callable[[Any], str | None]:
    """A function from a token's text to the name of the first literal that it is."""
    is_ascii = binary or bool(flags & re.ASCII)

    def as_input(text: str) -> Any:
        return text.encode("latin-1") if binary else text

    def fold(text: Any) -> Any:
        if binary or text.isascii():
            return text.upper()
        if is_ascii:
            return "".join(char.upper() if char.isascii() else char for char in text)
        from lexgen.text.charset import CharSet
        from lexgen.text.host_unicode import fold_case

        return "".join(chr(fold_case(CharSet.of(char)).ranges[0][0]) for char in text)

    exact: dict[Any, str] = {}
    caseless: dict[Any, str] = {}
    for literal in literals:
        text = as_input(literal.pattern.value)
        if "i" in literal.pattern.flags or flags & re.IGNORECASE:
            caseless.setdefault(fold(text), literal.name)
        elif fold(text) not in caseless:
            exact.setdefault(text, literal.name)
    return (lambda text: exact.get(text) or caseless.get(fold(text))) if caseless else exact.get
