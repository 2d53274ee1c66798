"""Values from the texts of tokens."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Optional

from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token, _token
from lexgen.runtime.tables.spec import KINDS, Kind
from lexgen.runtime.tables.text_str import _Text
from lexgen.runtime.text.wording import _show

# The keys are `Any`, since a type checker infers `str` for those of a dictionary, and not `Kind`.
_Conversions = Optional[Mapping[Any, Callable[[_Text], object]]]


def _check_kinds(kinds: Iterable[object]) -> None:
    for kind in kinds:
        if kind not in KINDS:
            listed = ", ".join(KINDS[:30]) + (", ..." if KINDS[30:] else "")
            raise ValueError(f"there is no kind {kind!r}; the kinds are {listed}")


class _Converter:
    """The compiled loop calls `functions` itself, and `recover` if one raises."""

    def __init__(self, by_kind: Mapping[Kind, Callable[[_Text], object]], strict: bool) -> None:
        _check_kinds(by_kind)
        if not all(map(callable, by_kind.values())):
            raise TypeError("convert must map each kind to a function")
        self.by_kind, self.strict = dict(by_kind), strict
        self.functions = tuple(map(by_kind.get, KINDS))

    def apply(self, tokens: Iterable[Token | None], lexer: _Lexer) -> Iterator[Token | None]:
        by_kind = self.by_kind
        for token in tokens:
            if token and token.kind in by_kind:
                try:
                    token.value = by_kind[token.kind](token.text)
                except BaseException as error:
                    token = self.recover(token, error, lexer)
            yield token

    def recover(self, token: Token, error: BaseException, lexer: _Lexer) -> Token:
        is_refusal = isinstance(error, (ValueError, ArithmeticError, SyntaxError))
        if is_refusal and not self.strict:
            message = _Unconverted(_reason(token, error))
            instead = _token("ERROR", token._block, token.start, token.end, message)
            instead.text, message.kind = token.text, token.kind
            return instead
        lexer.refuse(token)
        if is_refusal:
            raise token.error(_reason(token, error)) from error
        if not isinstance(error, StopIteration):
            raise error
        raise RuntimeError("a converter raised StopIteration") from error  # It is not the end.


def _reason(token: Token, error: BaseException) -> str:
    """Only a ValueError is worded for people."""
    if isinstance(error, ValueError):
        return str(error)
    words = [type(error).__name__, *(word for word in error.args[:1] if isinstance(word, str))]
    return f"cannot convert {_show(token.text)} ({': '.join(words)})"


class _Unconverted(str):
    """The message of an ERROR token that a converter has made. `after` sees the first kind."""

    kind: Kind


def _scanned_kind(token: Token) -> Kind:
    return token._detail.kind if isinstance(token._detail, _Unconverted) else token.kind
