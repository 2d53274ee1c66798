"""Scanning that is handed its input."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile

from lexgen.runtime.driver.conversion import _Conversions
from lexgen.runtime.driver.hooks import _all_tokens
from lexgen.runtime.driver.protocol import _GivenHooks
from lexgen.runtime.scanners.failure import _Failure
from lexgen.runtime.scanners.functions import _Errors, _new_driver, _Path
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.tables.spec import _HOOK_NAMES, _MAX_PENDING
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.block import _EMPTY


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
        self._tokens = _all_tokens(self._driver)
        self._failure: _Failure | None = None
        self._is_running = False
        self._is_drained = True  # Whether the lexer waits for input, or has ended.

    def __copy__(self) -> StreamScanner:
        """A scanner that is fed on its own from here. It reads the unfinished token again."""
        if not self._is_drained:
            raise ValueError("take all the tokens that have become certain before you copy")
        twin, driver = object.__new__(type(self)), self._driver.copy()
        driver.lexer.is_ready = True
        vars(twin).update(vars(self), _driver=driver, _tokens=_all_tokens(driver))
        return twin

    def __deepcopy__(self, memo: object) -> StreamScanner:
        return self.__copy__()

    def feed(self, chunk: _Text) -> Iterator[Token]:
        """Add to the input."""
        self._check_idle()
        if self._driver.lexer.buffer.final:
            raise ValueError("the scanner is closed")
        if not self._failure:
            self._driver.lexer.buffer.feed(_checked(chunk))
        return self._advance()

    def close(self) -> Iterator[Token]:
        """End the input."""
        self._check_idle()
        self._driver.lexer.buffer.final = True
        return self._advance()

    def _advance(self) -> Iterator[Token]:
        """A hook must not run before the tokens that precede its own have been taken."""
        if _HOOK_NAMES:
            return self._one_by_one()
        tokens = self._take(None)
        return self._then_raise(tokens, self._failure) if self._failure else iter(tokens)

    def _one_by_one(self) -> Iterator[Token]:
        while tokens := self._take(1):
            yield tokens[0]
        if self._failure:
            raise self._failure.error()

    def _take(self, most: int | None) -> list[Token]:
        """The tokens that are certain. Any exception is the end of the stream."""
        self._check_idle()
        tokens: list[Token] = []
        self._is_running, self._is_drained = True, False
        try:
            if not self._failure:
                tokens += islice(takewhile(bool, self._tokens), most)  # type: ignore[arg-type]
        except Exception as error:
            self._failure = _Failure(error)
        except BaseException as error:
            self._failure = _Failure(RuntimeError(f"{type(error).__name__} has ended this stream"))
            raise
        finally:
            self._is_running, self._is_drained = False, len(tokens) != most
        return tokens

    def _check_idle(self) -> None:
        if self._is_running:
            raise ValueError("the scanner is already executing")

    @staticmethod
    def _then_raise(tokens: list[Token], failure: _Failure) -> Iterator[Token]:
        yield from tokens
        raise failure.error()
