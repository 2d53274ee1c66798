"""Scanning that is handed its input."""

from __future__ import annotations

from collections.abc import Iterator

from lexgen.runtime.block import _EMPTY
from lexgen.runtime.conversion import _Conversions
from lexgen.runtime.errors import LexError
from lexgen.runtime.protocol import _GivenHooks
from lexgen.runtime.scanning import _Errors, _new_driver, _Path
from lexgen.runtime.tables import _MAX_PENDING
from lexgen.runtime.text_str import _checked, _Text
from lexgen.runtime.tokens import Token


class StreamScanner:
    """A scanner that is handed its input. However that is cut, the tokens are the same.

    `feed` and `close` take effect at once. Each returns an iterator that yields the tokens that
    have become certain, and then raises the LexError if there has been one.
    """

    def __init__(
        self,
        *,
        errors: _Errors = "strict",
        skipped: bool = False,
        max_pending: int = _MAX_PENDING,
        filename: _Path | None = None,
        convert: _Conversions = None,
        hooks: _GivenHooks = None,
    ) -> None:
        self._driver = _new_driver(_EMPTY, errors, skipped, filename, convert, hooks, max_pending)
        self._batch: Iterator[Token] | None = None  # The one under way, if the driver is lazy.
        self._batches = self._driver.batches()
        self._error: Exception | None = None
        self._is_running = False

    def __copy__(self) -> StreamScanner:
        """A scanner that is fed on its own from here. It reads the unfinished token again."""
        if self._batch:
            raise ValueError("take all the tokens that have become certain before you copy")
        twin, driver = object.__new__(type(self)), self._driver.going_on_from(self._driver.state())
        batches = iter(()) if self._error or driver.lexer.buffer.final else driver.batches()
        vars(twin).update(vars(self), _driver=driver, _batches=batches)
        return twin

    def __deepcopy__(self, memo: object) -> StreamScanner:
        return self.__copy__()

    def feed(self, chunk: _Text) -> Iterator[Token]:
        """Add to the input."""
        self._check_idle()
        if self._driver.lexer.buffer.final:
            raise ValueError("the scanner is closed")
        if not self._error:
            self._driver.lexer.buffer.feed(_checked(chunk))
        return self._advance()

    def close(self) -> Iterator[Token]:
        """End the input."""
        self._check_idle()
        self._driver.lexer.buffer.final = True
        return self._advance()

    def _advance(self) -> Iterator[Token]:
        if self._driver.is_lazy:
            return self._one_by_one()
        tokens: list[Token] = []
        try:
            while not self._error and (batch := next(self._batches, None)) is not None:
                tokens += batch
        except Exception as error:
            self._error = error.with_traceback(None) if isinstance(error, LexError) else error
        return self._then_raise(tokens, self._error) if self._error else iter(tokens)

    def _one_by_one(self) -> Iterator[Token]:
        while not self._error:
            self._check_idle()
            self._is_running = True
            try:
                token = self._next_token()
            except Exception as error:
                self._batch, self._error = None, error
                break
            finally:
                self._is_running = False
            if token is None:
                return
            yield token
        yield from self._then_raise([], self._error)

    def _next_token(self) -> Token | None:
        while not (self._batch and (token := next(self._batch, None))):
            batch = next(self._batches, None)
            self._batch = None if batch is None else iter(batch)
            if batch is None:
                return None
        return token

    def _check_idle(self) -> None:
        if self._is_running:
            raise ValueError("the scanner is already executing")

    @staticmethod
    def _then_raise(tokens: list[Token], error: Exception) -> Iterator[Token]:
        yield from tokens
        if isinstance(error, LexError):  # A copy, or its traceback would grow with each call.
            raise LexError(*error.args) from error.__cause__
        raise error
