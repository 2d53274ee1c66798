"""A generated lexer for `ply.yacc`."""

from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any, Literal

from lexgen.adapters._checks import check_lexer
from lexgen.extras import needing

with needing("ply"):
    from ply.lex import LexToken

__all__ = ["Lexer"]


class Lexer:
    """What `parser.parse(text, lexer=...)` needs. `tokens` is the list that yacc asks for.

    `convert` maps a kind to a function that makes a token's value from its text. Bad input raises
    the module's LexError, or with errors="token" reaches the parser as an ERROR token.
    """

    def __init__(
        self,
        module: ModuleType,
        *,
        convert: Mapping[str, Callable[[Any], object]] | None = None,
        errors: Literal["strict", "token"] = "strict",
    ) -> None:
        self._module, self._convert, self._errors = module, dict(convert or {}), errors
        check_lexer(module, self._convert)
        self.tokens: tuple[str, ...] = module.KINDS
        self.lexdata: str | bytes | None = None
        self.lineno = 1
        self._scanner: Any = None

    def input(self, text: str | bytes) -> None:
        """Start on a new text, at line 1."""
        self._scanner = self._module.Scanner(text, errors=self._errors)
        self.lexdata, self.lineno = text, 1

    def token(self) -> Any:
        """The next LexToken, or None at the end."""
        found = next(self._started(), None)
        if found is None:
            return None
        token, convert = LexToken(), self._convert.get(found.kind)
        token.type, token.value = found.kind, convert(found.text) if convert else found.text
        token.lineno, token.lexpos, token.column = found.line, found.start, found.column
        self.lineno = found.end_line
        return token

    @property
    def lexpos(self) -> int:
        """The offset at which scanning goes on."""
        return int(self._scanner.position) if self._scanner else 0

    @lexpos.setter
    def lexpos(self, offset: int) -> None:
        self._started().seek(min(offset, len(self.lexdata or "")))

    def skip(self, count: int) -> None:
        """Pass over some characters, as after a LexError."""
        self.lexpos += count

    def __iter__(self) -> Iterator[Any]:
        return iter(self.token, None)

    def _started(self) -> Any:
        if self._scanner is None:
            raise RuntimeError("the lexer has no text; call input() first")
        return self._scanner
