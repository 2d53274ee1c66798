"""For Pygments: faster matching in its own lexers, or a generated lexer."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from types import ModuleType
from typing import Any

from lexgen.adapters import _pickling
from lexgen.adapters._checks import check_lexer, hook_options
from lexgen.adapters._known_loops import has_known_loop
from lexgen.adapters._patching import patch
from lexgen.errors.extras import needing

with needing("pygments"):
    from pygments.lexer import ExtendedRegexLexer, Lexer, LexerMeta, RegexLexer, RegexLexerMeta
    from pygments.token import Error, Text, string_to_tokentype

    from lexgen.adapters._pygments_patterns import compile_deferred, process_regex, process_tokendef
    from lexgen.adapters._pygments_rules import extended_tokens, regex_tokens

__all__ = ["install", "lexer_class"]


def install() -> AbstractContextManager[object]:
    """Make Pygments' lexers match with lexgen. Leaving the result in a `with` undoes that."""
    if not has_known_loop("Pygments", import_module("pygments.lexer")):
        return nullcontext()
    name = "get_tokens_unprocessed"
    changes: dict[type, dict[str, object]] = {
        RegexLexer: {name: regex_tokens},
        ExtendedRegexLexer: {name: extended_tokens},
        RegexLexerMeta: {"_process_regex": process_regex, "process_tokendef": process_tokendef},
    }
    undo = patch(changes)
    undo.callback(compile_deferred)
    return undo


class _Generated(LexerMeta):
    pass


_pickling.register(_Generated)


def _from_names(module: ModuleType, names: Mapping[str, str], hooks: object = None) -> type[Lexer]:
    """Token types are singletons, which a pickle would copy."""
    types = {kind: string_to_tokentype(name) for kind, name in names.items()}
    return lexer_class(module, types, hooks=hooks)


def lexer_class(
    module: ModuleType, token_types: Mapping[str, Any], *, hooks: object = None
) -> type[Lexer]:
    """A lexer class that loses no text: other kinds are `Text`, and bad input is `Error`."""
    check_lexer(module, token_types)
    if module._Text is bytes:
        raise TypeError("Pygments has only text, and this lexer takes bytes")
    types, given = {"ERROR": Error, **token_types}, hook_options(module, hooks)

    def own_hooks() -> dict[str, object]:
        """So that one text leaves no trace in the next. A module cannot be copied."""
        modules = {id(part): part for part in (module, hooks) if isinstance(part, ModuleType)}
        return copy.deepcopy(given, modules)

    own_hooks()  # Hooks that cannot be copied raise now.

    class GeneratedLexer(Lexer, metaclass=_Generated):
        name = module.__name__

        def __init__(self, **options: Any) -> None:
            super().__init__(**{"stripnl": False, "ensurenl": False, **options})

        def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
            options = {"partial": True, "errors": "token", "skipped": True, **own_hooks()}
            scanner = module.Scanner(text, **options)
            at, last = 0, Text  # A hook may drop a token, or make one up.
            try:
                for token in scanner:
                    start = max(at, token.start)
                    if text[start : token.end]:
                        if at < start:
                            yield at, Text, text[at:start]
                        yield start, types.get(token.kind, Text), text[start : token.end]
                        at = token.end
            except module.LexError:  # Modes nest too deeply.
                last = types["ERROR"]
            if text[at:]:
                yield at, last, text[at:]

    names = {kind: ".".join(token_type) for kind, token_type in token_types.items()}
    _pickling.made_by(GeneratedLexer, _from_names, module, names, hooks)
    return GeneratedLexer
