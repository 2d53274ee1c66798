"""Puts off Pygments' `re.compile` of a pattern until something asks that pattern.

The automaton chooses the rules, so most patterns are never asked. Only one that the cache knows to
have compiled before is put off, and so a bad one still gives Pygments' own error at the usual time.
"""

import re
from functools import cached_property
from typing import Any

from pygments.lexer import RegexLexerMeta, words

from lexgen.storage import cache

_PROCESS_REGEX: Any = vars(RegexLexerMeta)["_process_regex"]
_PROCESS_TOKENDEF: Any = vars(RegexLexerMeta)["process_tokendef"]

# By lexer class, from each good pattern and its flags to the flags that it has once compiled.
_good: dict[type, dict[tuple[str, int], int]] = {}
_states: list[list[Any]] = []  # The lists of rules that may hold a deferred pattern.


class DeferredPattern:
    """Stands in for an `re.Pattern`."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self.flags)

    def match(self, *arguments: Any, **options: Any) -> re.Match[str] | None:
        return self.compiled.match(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # `copy` asks an object that has no pattern yet.
            raise AttributeError(name)
        return getattr(self.compiled, name)


def process_regex(cls: type, regex: Any, rflags: int, state: str) -> Any:
    text = regex.get() if isinstance(regex, words) else regex  # type: ignore[no-untyped-call]
    if type(text) is not str or cls not in _good:
        return _PROCESS_REGEX(cls, text, rflags, state)
    good, key = _good[cls], (text, int(rflags))
    if key in good:
        return DeferredPattern(text, good[key]).match
    match = _PROCESS_REGEX(cls, text, rflags, state)
    good[key] = match.__self__.flags
    return match


def process_tokendef(cls: type, name: str, tokendefs: Any = None) -> Any:
    key = cache.key_of("Pygments' patterns", cls.__module__, cls.__qualname__, str(name))
    stored = cache.fetch(key) or {}
    good = _good[cls] = dict(stored)
    states = _PROCESS_TOKENDEF(cls, name, tokendefs)
    if good != stored:
        cache.store(key, good)
    _states.extend(states.values())
    return states


def compile_deferred() -> None:
    """For Pygments' own loop, which asks every pattern."""
    while _states:
        rules = _states.pop()
        for index, (match, *rest) in enumerate(rules):
            if isinstance(pattern := getattr(match, "__self__", None), DeferredPattern):
                rules[index] = (pattern.compiled.match, *rest)
