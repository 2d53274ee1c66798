"""One token of lookahead."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lexgen.runtime.conversion import _check_kinds
from lexgen.runtime.extension import _LOOP
from lexgen.runtime.slow_path import _Lexer
from lexgen.runtime.tables import Kind
from lexgen.runtime.tokens import Token


class _PythonLookahead:
    """The methods of Scanner that run for each token. The compiled loop has the same in C."""

    __slots__ = ("_ahead", "_is_running", "_kinds", "_position", "_tokens", "_undo")

    _tokens: Iterator[Token]
    _ahead: Token | None  # The next token, if it has been found.
    _position: int
    _undo: list[_Lexer]
    _kinds: frozenset[Kind]
    _is_running: bool  # A converter or a hook must not use the scanner that has called it.

    if TYPE_CHECKING:  # Scanner has these, for the rare cases.

        def _stop(self, error: BaseException | None, is_taken: bool) -> BaseException | None: ...
        def _mismatch(self, kinds: tuple[Kind, ...]) -> Exception: ...

    def __next__(self) -> Token:
        token = self._ahead
        if token is None:
            token = self._find(True)
            if token is None:
                raise StopIteration
        self._ahead = None
        self._position = token._at + len(token.text)
        return token

    def peek(self) -> Token | None:
        """The token that `next` would give, or None at the end. Nothing changes."""
        if self._ahead is None:
            self._ahead = self._find(False)
        return self._ahead

    def _find(self, is_taken: bool) -> Token | None:
        if self._is_running:
            raise ValueError("the scanner is already executing")
        if not is_taken and self._undo:
            self._undo.clear()
        self._is_running = True
        try:
            token = next(self._tokens, None)
        except BaseException as error:
            self._stop(error, is_taken)
            raise
        finally:
            self._is_running = False
        if token is None and (earlier := self._stop(None, is_taken)):
            raise earlier
        return token

    def at(self, *kinds: Kind) -> bool:
        """Whether the next token has one of these kinds."""
        if not self._kinds.issuperset(kinds):
            _check_kinds(kinds)
        token = self._ahead or self.peek()
        return token is not None and token.kind in kinds

    def accept(self, *kinds: Kind) -> Token | None:
        """Take the next token if it has one of these kinds. Otherwise give None."""
        return next(self) if self.at(*kinds) else None

    def expect(self, *kinds: Kind) -> Token:
        """Take the next token if it has one of these kinds. Otherwise raise LexError there."""
        if not self.at(*kinds):
            raise self._mismatch(kinds)
        return next(self)


if TYPE_CHECKING or _LOOP is None:  # noqa: SIM108 (a type checker needs the statement)
    _Lookahead = _PythonLookahead
else:
    _Lookahead = _LOOP.Lookahead
