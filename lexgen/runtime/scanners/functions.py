"""Ways to scan."""

from __future__ import annotations

import io
import os
import sys
from array import array
from collections.abc import Iterable, Iterator
from typing import IO, Literal, NamedTuple, Union, cast

from lexgen.runtime.driver.conversion import _Conversions, _Converter
from lexgen.runtime.driver.hooks import _all_tokens, _check_hooks
from lexgen.runtime.driver.protocol import _GivenHooks
from lexgen.runtime.driver.turns import _Driver
from lexgen.runtime.fast.window import _WINDOW
from lexgen.runtime.matching.matcher import _Matcher
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.tables.dfa import _KIND_NUMBERS
from lexgen.runtime.tables.spec import _HOOK_NAMES, _MAX_PENDING
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.block import _EMPTY
from lexgen.runtime.text.buffer import _Buffer

_Errors = Literal["strict", "token"]
_Path = Union[str, "os.PathLike[str]"]
_INT_MAX = 2**31 - 1  # Offsets up to this fit in 32 bits.


def _new_driver(
    text: _Text, errors: _Errors, skipped: bool, filename: _Path | None,
    convert: _Conversions, hooks: _GivenHooks, max_pending: int | None = None,
) -> _Driver:  # fmt: skip
    """With `max_pending`, more input may come."""
    if max_pending is not None and max_pending < 1:
        raise ValueError(f"max_pending must be at least 1, not {max_pending}")
    limit = None if max_pending is None else int(min(max_pending, sys.maxsize))
    buffer = _Buffer(text, os.fsdecode(filename or "") or None, limit)
    lexer = _Lexer(_Matcher(buffer), errors, skipped, hooks)
    _check_hooks(hooks)
    return _Driver(lexer, _Converter(convert, lexer.strict) if convert else None)


def _read_chunks(file: IO[_Text]) -> Iterator[_Text]:
    # From a pipe or a terminal, `read` would wait for a whole window.
    read = getattr(file, "read1", file.read) if isinstance(_EMPTY, bytes) else file.read
    if isinstance(file, io.TextIOWrapper) and not file.seekable():
        read = file.readline
    while chunk := _checked(read(max(_WINDOW - 4096, 1))):
        yield chunk


def tokenize(
    source: _Text | IO[_Text] | Iterable[_Text],
    *,
    errors: _Errors = "strict",
    skipped: bool = False,
    max_pending: int = _MAX_PENDING,
    filename: _Path | None = None,
    convert: _Conversions = None,
    hooks: _GivenHooks = None,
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
            driver = _new_driver(_EMPTY, errors, skipped, filename, convert, hooks, max_pending)
            driver.lexer.buffer.source = iter(source)
            return _all_tokens(driver)  # type: ignore[return-value]  # It never waits for input.
    driver = _new_driver(_checked(source), errors, skipped, filename, convert, hooks)
    return _all_tokens(driver)  # type: ignore[return-value]


class Columns(NamedTuple):
    """Tokens as three arrays of one length. `kinds` holds indexes into KINDS."""

    kinds: array[int]
    starts: array[int]
    ends: array[int]


def scan(
    text: _Text,
    *,
    errors: _Errors = "strict",
    skipped: bool = False,
    filename: _Path | None = None,
    hooks: _GivenHooks = None,
) -> Columns:
    """All the tokens of a text in bulk, with no object kept for any of them."""
    driver = _new_driver(_checked(text), errors, skipped, filename, None, hooks)
    offsets = "i" if driver.lexer.buffer.size <= _INT_MAX else "q"
    columns = kinds, starts, ends = Columns(array("i"), array(offsets), array(offsets))
    for turn in [_all_tokens(driver)] if _HOOK_NAMES else driver.turns(None):
        if fill := getattr(turn, "fill", None):  # It leaves the tokens that it cannot write.
            fill(kinds, starts, ends)
        for token in filter(None, turn):
            kinds.append(_KIND_NUMBERS[token.kind])
            starts.append(start := token._block.base + token._at)
            ends.append(start + len(token.text))
    return columns
