"""A spec from a lexer class of SLY. Each class that it can change to becomes a mode."""

import re
from typing import Any

from lexgen.importers.python.functions import Behaviour, Context, behaviour_of, write_rule
from lexgen.importers.regex_text import RegexText, any_of
from lexgen.importers.spec_text import SpecText, spec_name, unnamed_kinds
from lexgen.patterns.rules import MAIN


def is_sly_lexer(value: object) -> bool:
    return isinstance(value, type) and hasattr(value, "_master_re") and hasattr(value, "_remapping")


def _rules(cls: Any) -> list[tuple[str, str, Behaviour]]:
    found = []
    for key, value in cls._rules:
        kind = key.removeprefix("ignore_")
        function = cls._token_funcs.get(kind)
        does = (
            behaviour_of(function, kind, Context(cls, cls.tokens)) if function else Behaviour(kind)
        )
        does.skip |= does.kind in cls._ignored_tokens
        does.keywords |= {word: str(new) for word, new in cls._remapping.get(kind, {}).items()}
        for name in set(cls._remapping.get(kind, {}).values()) & cls._token_funcs.keys():
            does.rest.append(f"(the function for {name})")
        found.append((key, str(value) if isinstance(value, str) else value.pattern, does))
    return found


def from_sly(first: Any, names: dict[str, Any], source: str) -> SpecText:
    """`names` are those of its module."""
    text, classes, modes = RegexText(source, first.reflags), [first], {first.__name__: MAIN}
    rules = {}
    for cls in classes:  # It grows.
        rules[cls] = _rules(cls)
        for state in (state for _, _, does in rules[cls] for _, state in does.changes):
            if state and state not in modes and is_sly_lexer(names.get(state)):
                classes.append(names[state])
                modes[state] = MAIN if names[state] is first else spec_name(state, {MAIN}, ())
    literals = unnamed_kinds(
        sorted(c for cls in classes for c in cls.literals),
        (k for cls in classes for k in cls.tokens),
    )
    for cls in dict.fromkeys(classes):
        with text.mode(MAIN if cls is first else spec_name(cls.__name__, {MAIN}, ())):
            text.flags = cls.reflags
            if cls.ignore:
                text.rule("IGNORED", text.exactly(any_of(cls.ignore)), skip=True)
            for name, regex, does in rules[cls]:
                does.kind = literals.get(does.kind, does.kind)
                write_rule(text, name, regex, does, modes)
            for literal in sorted(cls.literals):
                text.rule(literals[literal], text.exactly(re.escape(literal)))
            if "sly" not in cls.error.__module__.split("."):
                text.note("error", 'bad input raises LexError instead; see errors="token"')
    return text
