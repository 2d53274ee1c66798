"""Values from the texts of tokens."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Optional

from lexgen.runtime.tables import KINDS, Kind
from lexgen.runtime.text_str import _Text
from lexgen.runtime.tokens import Token, _token

# The keys are `Any`, since a type checker infers `str` for those of a dictionary, and not `Kind`.
_Conversions = Optional[Mapping[Any, Callable[[_Text], object]]]


def _check_kinds(kinds: Iterable[object]) -> None:
    for kind in kinds:
        if kind not in KINDS:
            listed = ", ".join(KINDS[:30]) + (", ..." if KINDS[30:] else "")
            raise ValueError(f"there is no kind {kind!r}; the kinds are {listed}")


class _Converter:
    """The compiled loop calls `functions` itself, and `recover` if one raises."""

    failed_at: int | None = None  # The start of the token at which scanning has stopped.

    def __init__(self, by_kind: Mapping[Kind, Callable[[_Text], object]], strict: bool) -> None:
        _check_kinds(by_kind)
        if not all(map(callable, by_kind.values())):
            raise TypeError("convert must map each kind to a function")
        self.by_kind, self.strict = dict(by_kind), strict
        self.functions = tuple(map(by_kind.get, KINDS))

    def apply(self, tokens: Iterable[Token]) -> Iterator[Token]:
        by_kind = self.by_kind
        for token in tokens:
            if token.kind in by_kind:
                try:
                    token.value = by_kind[token.kind](token.text)
                except BaseException as error:
                    token = self.recover(token, error)
            yield token

    def recover(self, token: Token, error: BaseException) -> Token:
        if isinstance(error, ValueError) and not self.strict:
            return _token("ERROR", token._block, token.start, token.end, str(error))
        self.failed_at = token.start
        if isinstance(error, ValueError):
            raise token.error(str(error)) from error
        raise error
