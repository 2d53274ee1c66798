"""For SLY: faster lexers from the same classes, or a generated one for its parsers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from lexgen.adapters._checks import StrPath, pass_refused, scanner_options
from lexgen.adapters._known_loops import has_known_loop
from lexgen.adapters._patching import patch
from lexgen.errors.extras import needing

with needing("sly"):
    from sly.lex import Lexer, Token

    from lexgen.adapters._sly_rules import tokenize

__all__ = ["install", "tokens"]


def install() -> AbstractContextManager[object]:
    """Make every lexer of SLY match with lexgen. Leaving the result in a `with` undoes that."""
    if not has_known_loop("SLY", import_module("sly.lex")):
        return nullcontext()
    return patch({Lexer: {"tokenize": tokenize}})


def tokens(
    module: ModuleType,
    text: str | bytes,
    *,
    convert: Mapping[str, Callable[[Any], object]] | None = None,
    errors: Literal["strict", "token"] = "strict",
    filename: StrPath | None = None,
    hooks: object = None,
) -> Iterator[Any]:
    """The iterator that `parser.parse` takes. The options are as for `ply.Lexer`."""
    with needing("sly", version="0.5"):
        if not hasattr(Token, "end"):
            raise ImportError
    options = scanner_options(module, convert, hooks, errors=errors, filename=filename)
    has_values = "convert" in options or "hooks" in options

    scanner = module.Scanner(text, **options)

    def next_token() -> Any:
        try:
            found = next(scanner)
        except Exception:
            pass_refused(scanner)
            raise
        token = Token()
        token.type, token.value = found.kind, found.value if has_values else found.text
        token.lineno, token.index, token.end = found.line, found.start, found.end
        return token

    return iter(next_token, None)
