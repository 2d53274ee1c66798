"""Input that may still be arriving."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Iterator

from lexgen.runtime.tables.spec import _LOOKBEHIND
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.block import _CR, _EMPTY, _LF, _Block
from lexgen.runtime.text.errors import _CONTEXT, LexError, _lex_error


class _Buffer:
    """The text from `start` on. All offsets count from the beginning of the whole input.

    It lies in `block`, and then in `chunks`. Those are joined to the block only when a token is
    done, so a long token that arrives in small pieces is copied once. A method that is a generator
    yields None for as long as it needs more input, unless it can read that from `source`.
    """

    source: Iterator[object] | None = None

    def __init__(self, text: _Text, filename: str | None = None, limit: int | None = None) -> None:
        self.block = _Block(text, 0, 1, 1, filename)
        self.chunks: list[_Text] = []
        self.offsets: list[int] = []  # Of the chunks.
        self.size = len(text)
        self.final = limit is None  # Whether everything has arrived.
        self.limit = sys.maxsize if limit is None else limit
        self.start = 0  # Of the unfinished token. Only the lexer moves it.

    def copy(self) -> _Buffer:
        twin = _Buffer.__new__(_Buffer)
        vars(twin).update(vars(self), chunks=self.chunks[:], offsets=self.offsets[:])
        return twin

    def feed(self, chunk: _Text) -> None:
        if self.chunks and len(self.chunks[-1]) < 256:
            self.chunks[-1] += chunk
        elif chunk:
            self.chunks.append(chunk)
            self.offsets.append(self.size)
        self.size += len(chunk)

    def refill(self, offset: int) -> Iterator[None]:
        """Wait for the character at an offset, or for the end of the input."""
        while offset >= self.size and not self.final:
            self.check_limit(self.size)
            if self.source is None:
                yield None
                continue
            try:
                chunk = next(self.source)
            except StopIteration:
                self.final = True
            else:
                self.feed(_checked(chunk))

    def check_limit(self, end: int) -> None:
        """Refuse a token that needs too much text, whether or not that has arrived already."""
        if end - self.start > self.limit:
            raise self.error(f"the token is longer than the limit of {self.limit:,} (max_pending)")

    def error(self, message: str) -> LexError:
        self.join_chunks()
        return _lex_error(message, self.block, self.start)

    def read(self, start: int, stop: int) -> _Text:
        """Text from `start`, up to `stop` or the end of a chunk. Empty only where none is left."""
        text, base = self.block.text, self.block.base
        if self.chunks and start >= self.offsets[0]:
            index = bisect_right(self.offsets, start) - 1
            text, base = self.chunks[index], self.offsets[index]
        return text[start - base : stop - base]

    def join_chunks(self) -> None:
        """Put all that has arrived into the block, and let go of the text that is done with."""
        if not self.chunks:
            return
        old, text = self.block, self.block.text
        cut = max(0, self.start - old.base - _CONTEXT - _LOOKBEHIND)
        line, last = old.line + text.count(_LF, 0, cut), text.rfind(_LF, 0, cut)
        if _CR in text:
            cut_pair = cut > 0 and text.startswith(_CR + _LF, cut - 1)  # Its CR ends no line.
            line += text.count(_CR, 0, cut) - text.count(_CR + _LF, 0, cut + 1)
            last = max(last, text.rfind(_CR, 0, cut - cut_pair))
        column = old.column + cut if last < 0 else cut - last
        text = _EMPTY.join([text[cut:], *self.chunks])
        self.block = _Block(text, old.base + cut, line, column, old.filename)
        self.chunks, self.offsets = [], []
