"""Ways to scan."""

from __future__ import annotations

import io
import os
import sys
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any, Literal, NamedTuple, Union

from lexgen.runtime.block import _EMPTY
from lexgen.runtime.errors import LexError
from lexgen.runtime.extension import _LOOP
from lexgen.runtime.fast_path import _WINDOW, _fast_path
from lexgen.runtime.indentation import _Lexer
from lexgen.runtime.matcher import _Memo
from lexgen.runtime.slow_path import _HAS_END_RULES, _Batch
from lexgen.runtime.tables import _MAX_PENDING, KINDS
from lexgen.runtime.text_str import _checked, _Text
from lexgen.runtime.tokens import Token

_Errors = Literal["strict", "token"]
_Path = Union[str, "os.PathLike[str]"]
_INT_MAX = 2**31 - 1  # Offsets up to this fit in 32 bits.
_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}


def _batches(lexer: _Lexer) -> Iterator[_Batch | None]:
    """The tokens, in batches that must each be used up in turn. None asks for more input."""
    while not lexer.closed:
        yield from lexer.prepare()
        block = lexer.block
        if lexer.memo.end <= lexer.position == lexer.start < block.base + len(block.text):
            if _LOOP is None:
                yield _fast_path(lexer)
            else:
                if lexer.matcher is None or lexer.matcher.block is not block:
                    lexer.matcher = _LOOP.matcher(block)
                lexer.cursor = cursor = lexer.matcher.cursor(lexer)
                yield cursor
                lexer.sync()
                lexer.cursor = None
        at_end = lexer.final and lexer.position == lexer.size and not lexer.stack
        goes_on = not at_end and (yield from lexer.step())
        if not (goes_on or (_HAS_END_RULES and (yield from lexer.close_mode()))):
            break
    yield from lexer.finish()


class _Tokens(chain):  # type: ignore[type-arg]
    """Unlike a generator, `chain` adds no frame to each token.

    But it lets go of its source at any error, and "already executing" is one. So the source is
    held here too, or it would be freed while it runs.
    """

    __slots__ = ("source",)


def _flatten(batches: Any) -> Iterator[Token]:
    tokens: Any = _Tokens.from_iterable(batches)
    tokens.source = batches
    return tokens  # type: ignore[no-any-return]


def _stream(errors: _Errors, skipped: bool, max_pending: int, filename: _Path | None) -> _Lexer:
    if max_pending < 1:
        raise ValueError(f"max_pending must be at least 1, not {max_pending}")
    return _Lexer(_EMPTY, errors, skipped, filename, int(min(max_pending, sys.maxsize)))


def _read_chunks(file: Any) -> Iterator[_Text]:
    # From a pipe or a terminal, `read` would wait for a whole window.
    read = getattr(file, "read1", file.read) if isinstance(_EMPTY, bytes) else file.read
    if isinstance(file, io.TextIOWrapper) and not file.seekable():
        read = file.readline
    while chunk := _checked(read(max(_WINDOW - 4096, 1))):
        yield chunk


def _pull(lexer: _Lexer, chunks: Iterator[object]) -> Iterator[_Batch]:
    for batch in _batches(lexer):
        if batch is not None:
            yield batch
            continue
        for chunk in chunks:
            lexer.feed(_checked(chunk))
            break
        else:
            lexer.final = True


def tokenize(
    source: _Text | IO[_Text] | Iterable[_Text],
    *,
    errors: _Errors = "strict",
    skipped: bool = False,
    max_pending: int = _MAX_PENDING,
    filename: _Path | None = None,
) -> Iterator[Token]:
    """Lazily yield the tokens of a text, an open file or an iterable of chunks.

    Bad input raises LexError, or under errors="token" becomes an ERROR token. With skipped=True
    the tokens of `skip` rules are kept. A file or an iterable is streamed: only the unfinished
    token is held, and it may be at most `max_pending` long. Errors name `filename`, which by
    default is an open file's name.
    """
    if not isinstance(source, (str, bytes, bytearray, memoryview)):
        if hasattr(source, "read"):
            name, source = getattr(source, "name", None), _read_chunks(source)
            if filename is None and isinstance(name, (str, bytes, os.PathLike)):
                filename = os.fsdecode(name)
        if isinstance(source, Iterable):
            return _flatten(_pull(_stream(errors, skipped, max_pending, filename), iter(source)))
    return _flatten(_batches(_Lexer(_checked(source), errors, skipped, filename)))


class Columns(NamedTuple):
    """Tokens as three arrays of one length. `kinds` holds indexes into KINDS."""

    kinds: array[int]
    starts: array[int]
    ends: array[int]


def scan(
    text: _Text, *, errors: _Errors = "strict", skipped: bool = False, filename: _Path | None = None
) -> Columns:
    """All the tokens of a text in bulk, with no object kept for any of them."""
    lexer = _Lexer(_checked(text), errors, skipped, filename)
    offsets = "i" if lexer.size <= _INT_MAX else "q"
    columns = kinds, starts, ends = Columns(array("i"), array(offsets), array(offsets))
    for batch in _batches(lexer):
        if lexer.cursor is not None and lexer.cursor.fill(kinds, starts, ends):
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
    ) -> None:
        self._lexer = _stream(errors, skipped, max_pending, filename)
        self._batches = _batches(self._lexer)
        self._error: tuple[Any, ...] = ()  # Its arguments. An exception would grow at each raise.

    def __copy__(self) -> StreamScanner:
        """A scanner that is fed on its own from here. It reads the unfinished token again."""
        twin, old = object.__new__(type(self)), self._lexer
        lexer = old.copy()
        lexer.chunks, lexer.offsets, lexer.openers = old.chunks[:], old.offsets[:], {**old.openers}
        lexer.memo, lexer.matcher, lexer.window = _Memo(), None, None
        batches = iter(()) if self._error or old.final else _batches(lexer)
        vars(twin).update(vars(self), _lexer=lexer, _batches=batches)
        return twin

    def __deepcopy__(self, memo: object) -> StreamScanner:
        return self.__copy__()

    def feed(self, chunk: _Text) -> Iterator[Token]:
        """Add to the input."""
        if self._lexer.final:
            raise ValueError("the scanner is closed")
        if not self._error:
            self._lexer.feed(_checked(chunk))
        return self._advance()

    def close(self) -> Iterator[Token]:
        """End the input."""
        self._lexer.final = True
        return self._advance()

    def _advance(self) -> Iterator[Token]:
        tokens: list[Token] = []
        try:
            while (batch := next(self._batches, None)) is not None:
                tokens += batch
        except LexError as error:
            self._error = error.args
        return self._then_raise(tokens) if self._error else iter(tokens)

    def _then_raise(self, tokens: list[Token]) -> Iterator[Token]:
        yield from tokens
        raise LexError(*self._error)
