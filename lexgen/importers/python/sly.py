"""A spec from a lexer class of SLY. Each class that it can change to becomes a mode."""

from typing import Any

from lexgen.importers.names import spec_name, unnamed_kinds
from lexgen.importers.python.functions import (
    Behaviour,
    Context,
    behaviour_of,
    recovers,
    write_rule,
)
from lexgen.importers.regex_text import RegexText
from lexgen.importers.spec_text import CannotImport, SpecText
from lexgen.patterns.rules import MAIN


def is_sly_lexer(value: object) -> bool:
    return isinstance(value, type) and hasattr(value, "_master_re") and hasattr(value, "_remapping")


def _rules(cls: Any) -> list[tuple[str, str, Behaviour]]:
    found = []
    for key, value in cls._rules:
        kind = key.removeprefix("ignore_")
        function = cls._token_funcs.get(kind)
        context = Context(cls, cls.tokens, is_sly=True)
        remapped = {word: str(new) for word, new in cls._remapping.get(kind, {}).items()}
        does = behaviour_of(function, kind, context) if function else Behaviour(kind)
        # SLY remaps first, and then runs the function of the new type, and none of the old one.
        has_code = {kind, *remapped.values()} & {*cls._token_funcs, *cls._ignored_tokens}
        if (
            remapped
            and has_code
            and (does.changes or does.skip or does.keywords or has_code != {kind} or not function)
        ):
            does.steers, does.code = True, f"{does.code}\n{kind} is remapped: {remapped}"
        is_ignored = kind in cls._ignored_tokens
        if is_ignored != (does.kind in cls._ignored_tokens) or cls._ignored_tokens & {
            *does.keywords.values()
        }:
            does.steers = True
        does.skip |= is_ignored
        does.keywords |= remapped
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
                own = names[state]
                modes[state] = MAIN if own is first else spec_name(own.__name__, {MAIN}, ())
    literals = unnamed_kinds(
        sorted(c for cls in classes for c in cls.literals),
        (k for cls in classes for k in cls.tokens),
    )
    for cls in dict.fromkeys(classes):
        if any("tokenize" in vars(base) for base in cls.__mro__[:-2]):
            raise CannotImport(
                f"{cls.__name__} has a tokenize of its own, which may change any token"
            )
        with text.mode(MAIN if cls is first else spec_name(cls.__name__, {MAIN}, ())):
            text.flags = cls.reflags
            if cls.ignore:
                text.ignore(cls.ignore)
            for name, regex, does in rules[cls]:
                does.kind = literals.get(does.kind, does.kind)
                write_rule(text, name, regex, does, modes)
            for literal in sorted(cls.literals):
                text.literal(literal, literals[literal])
    if any("error" in vars(base) for base in first.__mro__[:-2]) and recovers(first.error):
        text.recovery = "error"
    if text.hooks:
        text.declare(text.identifier(str(kind)) for cls in classes for kind in sorted(cls.tokens))
    return text
