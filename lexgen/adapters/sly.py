"""A generated lexer for SLY's parsers."""

from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any, Literal

from lexgen.adapters._checks import StrPath, check_lexer, scan_options
from lexgen.extras import needing

with needing("sly"):
    from sly.lex import Token

__all__ = ["tokens"]


def tokens(
    module: ModuleType,
    text: str | bytes,
    *,
    convert: Mapping[str, Callable[[Any], object]] | None = None,
    errors: Literal["strict", "token"] = "strict",
    filename: StrPath | None = None,
) -> Iterator[Any]:
    """The iterator that `parser.parse` takes. The options are as for `ply.Lexer`."""
    functions = dict(convert or {})
    check_lexer(module, functions)

    def adapt(found: Any) -> Any:
        token, function = Token(), functions.get(found.kind)
        token.type, token.value = found.kind, function(found.text) if function else found.text
        token.lineno, token.index, token.end = found.line, found.start, found.end
        return token

    return map(adapt, module.tokenize(text, **scan_options(errors, filename)))
