"""`Lexer.tokenize` for SLY, with lexgen's automaton in place of `re`."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from sly.lex import Lexer, Token

from lexgen.adapters._patching import log_left_out
from lexgen.matching.lazy_rules import blanks, one_mode
from lexgen.matching.regexes import Match, Regex

_TOKENIZE = Lexer.tokenize


@lru_cache(maxsize=256)
def _rules_of(cls: Any, ignore: frozenset[str]) -> tuple[Callable[[str], Match], list[str]]:
    """From a text to its matcher, and by rule the type of its tokens."""
    flags = cls._master_re.flags
    regexes = list(blanks(ignore, flags))
    for key, value in cls._rules:
        name = key.removeprefix("ignore_")
        text = f"(?P<{name}>{value if isinstance(value, str) else value.pattern})"
        is_plain = name not in cls._token_funcs and name not in cls._remapping
        regexes.append(Regex(name, text, flags, is_plain and name in cls._ignored_tokens))
    names = ["", *(regex.name for regex in regexes)]
    if cls.regex_module is not re:
        return partial(_by_master, cls._master_re, ignore, names), names
    rules = one_mode(tuple(regexes))
    log_left_out(rules, cls.__name__)
    return partial(rules.matcher, stop=None, stand_ins=rules.joined()), names


def _by_master(master: Any, ignore: frozenset[str], names: list[str], text: str) -> Match:
    """For a lexer whose patterns are in the language of another engine."""
    numbers = {name: number for number, name in enumerate(names)}

    def match(mode: int, at: int) -> tuple[int, int, str]:
        while at < len(text) and text[at] in ignore:
            at += 1
        found = master.match(text, at)
        return (numbers[found.lastgroup], at, found.group()) if found else (0, at, "")

    return match


def tokenize(self: Any, text: Any, lineno: int = 1, index: int = 0) -> Any:
    is_served = isinstance(text, str) and hasattr(self, "_master_re") and index >= 0
    return (_tokens if is_served else _TOKENIZE)(self, text, lineno, index)


def _tokens(lexer: Any, text: str, lineno: int, index: int) -> Iterator[Any]:
    # The functions below may change these between any two tokens.
    match: Match
    state: Any
    names: list[str]
    matchers: dict[object, Match] = {}
    marks: list[tuple[type, int, int]] = []

    def enter(cls: Any) -> None:
        nonlocal match, names, state
        matcher, names = _rules_of(cls, frozenset(cls.ignore))
        match, state = matchers.get(matcher) or matchers.setdefault(matcher, matcher(text)), cls

    def reject() -> None:
        nonlocal index, lineno
        cls, index, lineno = marks[-1]
        enter(cls)

    enter(type(lexer))
    lexer._Lexer__set_state, lexer.text, lexer.reject = enter, text, reject
    lexer.mark = lambda: marks.append((type(lexer), index, lineno))
    lexer.accept = lambda: marks.__delitem__(-1)
    size = len(text)
    try:
        while index < size:
            rule, index, value = match(0, index)
            if index == size:
                return
            token = Token()
            token.lineno, token.index = lineno, index
            if rule:
                kind = names[rule]
                if kind in state._remapping:
                    kind = state._remapping[kind].get(value, kind)
                token.type, token.value = kind, value
                token.end = index = index + len(value)
                if function := state._token_funcs.get(kind):
                    lexer.index, lexer.lineno = index, lineno
                    token = function(lexer, token)
                    index, lineno = lexer.index, lexer.lineno
                    if not token:
                        continue
                if token.type not in state._ignored_tokens:
                    yield token
            elif text[index] in state.literals:
                token.type = token.value = text[index]
                token.end = index = index + 1
                yield token
            else:
                lexer.index, lexer.lineno = index, lineno
                token.type, token.value = "ERROR", text[index:]
                if (token := lexer.error(token)) is not None:
                    token.end = lexer.index
                    yield token
                index, lineno = lexer.index, lexer.lineno
    finally:
        lexer.text, lexer.index, lexer.lineno = text, index, lineno
