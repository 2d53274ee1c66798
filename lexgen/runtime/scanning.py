"""Ways to scan."""

from __future__ import annotations

import io
import os
import sys
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple, cast

from lexgen.runtime.block import _EMPTY
from lexgen.runtime.conversion import _Conversions
from lexgen.runtime.dfa import _KIND_NUMBERS
from lexgen.runtime.driver import _Driver, _Errors, _new_lexer, _Path
from lexgen.runtime.errors import LexError
from lexgen.runtime.slow_path import _Batch, _Lexer
from lexgen.runtime.tables import _MAX_PENDING
from lexgen.runtime.text_str import _checked, _Text
from lexgen.runtime.tokens import Token
from lexgen.runtime.window import _WINDOW

_INT_MAX = 2**31 - 1  # Offsets up to this fit in 32 bits.


class _Tokens(chain[Token]):
    """Unlike a generator, `chain` adds no frame to each token.

    But it lets go of its source at any error, and "already executing" is one. So the source is
    held here too, or it would be freed while it runs.
    """

    __slots__ = ("source",)
    source: object


def _flatten(batches: Iterator[_Batch | None]) -> Iterator[Token]:
    """Where no more input is asked for."""
    tokens: _Tokens = _Tokens.from_iterable(batches)  # type: ignore[arg-type,assignment]
    tokens.source = batches
    return tokens


def _stream(errors: _Errors, skipped: bool, max_pending: int, filename: _Path | None) -> _Lexer:
    if max_pending < 1:
        raise ValueError(f"max_pending must be at least 1, not {max_pending}")
    return _new_lexer(_EMPTY, errors, skipped, filename, int(min(max_pending, sys.maxsize)))


def _read_chunks(file: IO[_Text]) -> Iterator[_Text]:
    # From a pipe or a terminal, `read` would wait for a whole window.
    read = getattr(file, "read1", file.read) if isinstance(_EMPTY, bytes) else file.read
    if isinstance(file, io.TextIOWrapper) and not file.seekable():
        read = file.readline
    while chunk := _checked(read(max(_WINDOW - 4096, 1))):
        yield chunk


def _pull(driver: _Driver, chunks: Iterator[object]) -> Iterator[_Batch]:
    for batch in driver.batches():
        if batch is not None:
            yield batch
            continue
        for chunk in chunks:
            driver.lexer.buffer.feed(_checked(chunk))
            break
        else:
            driver.lexer.buffer.final = True


def tokenize(
    source: _Text | IO[_Text] | Iterable[_Text],
    *,
    errors: _Errors = "strict",
    skipped: bool = False,
    max_pending: int = _MAX_PENDING,
    filename: _Path | None = None,
    convert: _Conversions = None,
) -> Iterator[Token]:
    """Lazily yield the tokens of a text, an open file or an iterable of chunks.

    Bad input raises LexError, or under errors="token" becomes an ERROR token. With skipped=True
    the tokens of `skip` rules are kept. A file or an iterable is streamed: only the unfinished
    token is held, and it may be at most `max_pending` long. Errors name `filename`, which by
    default is an open file's name. `convert` gives by kind a function that makes a token's `value`.
    """
    if not isinstance(source, (str, bytes, bytearray, memoryview)):
        if hasattr(source, "read"):
            name, source = getattr(source, "name", None), _read_chunks(cast("IO[_Text]", source))
            if filename is None and isinstance(name, (str, bytes, os.PathLike)):
                filename = os.fsdecode(name)
        if isinstance(source, Iterable):
            driver = _Driver(_stream(errors, skipped, max_pending, filename), convert)
            return _flatten(_pull(driver, iter(source)))
    driver = _Driver(_new_lexer(_checked(source), errors, skipped, filename), convert)
    return _flatten(driver.batches())


class Columns(NamedTuple):
    """Tokens as three arrays of one length. `kinds` holds indexes into KINDS."""

    kinds: array[int]
    starts: array[int]
    ends: array[int]


def scan(
    text: _Text, *, errors: _Errors = "strict", skipped: bool = False, filename: _Path | None = None
) -> Columns:
    """All the tokens of a text in bulk, with no object kept for any of them."""
    driver = _Driver(_new_lexer(_checked(text), errors, skipped, filename))
    offsets = "i" if driver.lexer.buffer.size <= _INT_MAX else "q"
    columns = kinds, starts, ends = Columns(array("i"), array(offsets), array(offsets))
    for batch in driver.batches():
        if driver.cursor is not None and driver.cursor.fill(kinds, starts, ends):
            continue
        for token in batch or ():
            kinds.append(_KIND_NUMBERS[token.kind])
            starts.append(token._at)
            ends.append(token._at + len(token.text))
    return columns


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
    ) -> None:
        self._driver = _Driver(_stream(errors, skipped, max_pending, filename), convert)
        self._batches = self._driver.batches()
        self._error: Exception | None = None

    def __copy__(self) -> StreamScanner:
        """A scanner that is fed on its own from here. It reads the unfinished token again."""
        twin, driver = object.__new__(type(self)), self._driver.going_on_from(self._driver.state())
        batches = iter(()) if self._error or driver.lexer.buffer.final else driver.batches()
        vars(twin).update(vars(self), _driver=driver, _batches=batches)
        return twin

    def __deepcopy__(self, memo: object) -> StreamScanner:
        return self.__copy__()

    def feed(self, chunk: _Text) -> Iterator[Token]:
        """Add to the input."""
        if self._driver.lexer.buffer.final:
            raise ValueError("the scanner is closed")
        if not self._error:
            self._driver.lexer.buffer.feed(_checked(chunk))
        return self._advance()

    def close(self) -> Iterator[Token]:
        """End the input."""
        self._driver.lexer.buffer.final = True
        return self._advance()

    def _advance(self) -> Iterator[Token]:
        tokens: list[Token] = []
        try:
            while not self._error and (batch := next(self._batches, None)) is not None:
                tokens += batch
        except Exception as error:
            self._error = error.with_traceback(None) if isinstance(error, LexError) else error
        return self._then_raise(tokens, self._error) if self._error else iter(tokens)

    @staticmethod
    def _then_raise(tokens: list[Token], error: Exception) -> Iterator[Token]:
        yield from tokens
        if isinstance(error, LexError):  # A copy, or its traceback would grow with each call.
            raise LexError(*error.args) from error.__cause__
        raise error
