"""The action `until`."""

from __future__ import annotations

from collections.abc import Generator, Iterator

from lexgen.runtime.actions import _ACTIONS, _Effect
from lexgen.runtime.block import _EMPTY
from lexgen.runtime.errors import _cite
from lexgen.runtime.matcher import _Matcher
from lexgen.runtime.recognizer import _show
from lexgen.runtime.text_str import _Text


def _between(lexer: _Matcher, start: int, stop: int) -> _Text:
    pieces = []
    while piece := lexer.read(start, stop):
        pieces.append(piece)
        start += len(piece)
    return _EMPTY.join(pieces)


def _find(lexer: _Matcher, text: _Text, at: int) -> Generator[None, None, int | None]:
    """Where a text first stands from `at` on, or None."""
    while True:
        # A long text waits for several characters, or each would cost its whole length.
        yield from lexer.refill(at + len(text) - 1 + len(text) // 256)
        window = _between(lexer, at, at + 2 * len(text) + 4096)
        if (found := window.find(text)) >= 0:
            return at + found
        if lexer.final and at + len(window) == lexer.size:
            return None
        at += len(window) - len(text) + 1


def _until(effect: _Effect, closing: tuple[tuple[_Text, ...], int, int]) -> Iterator[None]:
    lexer, (pieces, before, after) = effect.lexer, closing
    closer = _between(lexer, effect.at + before, effect.end - after).join(pieces)
    found = yield from _find(lexer, closer, effect.end)
    end = lexer.size if found is None else found + len(closer)
    lexer.check_limit(end)
    if found is None:
        lexer.join_chunks()
        opener = _cite(lexer.block, effect.at, effect.end)
        effect.cancel(f"{opener} is never closed: expected {_show(closer)}")
    effect.end = end


_ACTIONS["until"] = _until
