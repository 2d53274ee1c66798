"""The action `until`."""

from __future__ import annotations

from collections.abc import Generator, Iterator

from lexgen.runtime.matching.matcher import _Matcher
from lexgen.runtime.slow.actions import _action, _Effect
from lexgen.runtime.slow.capturing import _captures
from lexgen.runtime.tables.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES
from lexgen.runtime.tables.spec import _END, _LOOKAROUNDS
from lexgen.runtime.tables.text_str import _classify, _Text
from lexgen.runtime.text.block import _EMPTY
from lexgen.runtime.text.buffer import _Buffer
from lexgen.runtime.text.errors import _cite
from lexgen.runtime.text.wording import _show


def _between(buffer: _Buffer, start: int, stop: int) -> _Text:
    pieces = []
    while piece := buffer.read(start, stop):
        pieces.append(piece)
        start += len(piece)
    return _EMPTY.join(pieces)


def _find(buffer: _Buffer, text: _Text, at: int) -> Generator[None, None, int | None]:
    """Where a text first stands from `at` on, or None."""
    while True:
        # A long text waits for several characters, or each would cost its whole length.
        yield from buffer.refill(at + len(text) - 1 + len(text) // 256)
        window = _between(buffer, at, at + 2 * len(text) + 4096)
        if (found := window.find(text)) >= 0:
            return at + found
        if buffer.final and at + len(window) == buffer.size:
            return None
        at += len(window) - len(text) + 1


def _run(matcher: _Matcher, state: int, at: int, stop: int) -> Generator[None, None, int]:
    """The state of a prefix's DFA at `stop`. Any text may come before it, so it never dies."""
    for offset, code in enumerate(_classify(_between(matcher.buffer, at, stop)), at):
        if state in _LOOKAROUNDS:
            state = yield from matcher.look_around(state, offset, 0)
        state = _MOVES[state][code]
    return (yield from matcher.look_around(state, stop, 0))


def _find_closer(
    matcher: _Matcher, text: _Text, at: int, prefix: int | None, suffix: int | None
) -> Generator[None, None, int | None]:
    """The end of the first `text` from `at` on that has matches of two entries around it."""
    buffer, period = matcher.buffer, 0
    state = 0 if prefix is None else matcher.first_state(prefix, at)
    found = yield from _find(buffer, text, at)
    while found is not None:
        end, fits = found + len(text), True
        if prefix is not None:
            state = yield from _run(matcher, state, at, found)
            if by_next := _ACCEPTS_BY_NEXT.get(state):
                yield from buffer.refill(found)
            code = (_classify(buffer.read(found, found + 1)) or [_END])[0]
            fits = bool(by_next[code] if by_next else _ACCEPTS[state])
        if fits and suffix is None:
            return end
        if fits and suffix is not None and (match := (yield from matcher.match(suffix, end)))[0]:
            return match[1]
        # Where the text overlaps itself, comparing all of it each time would be quadratic.
        at, overlaps = found, 0 < 2 * period <= len(text)
        yield from buffer.refill(end + period - 1 if overlaps else end)
        if overlaps and _between(buffer, end, end + period) == text[-period:]:
            found += period
        else:
            found = (yield from _find(buffer, text, at + 1)) if end < buffer.size else None
            period = (found or at) - at
    return None


def _labelled(effect: _Effect, texts: tuple[_Text, ...], labels: tuple[str, ...]) -> _Text:
    """The fixed part of a closing text."""
    spans, buffer = _captures(effect), effect.lexer.buffer
    pieces = (buffer.read(*spans[label]) + after for label, after in zip(labels, texts[1:]))
    return _EMPTY.join([texts[0], *pieces])


@_action
def _do_until(
    effect: _Effect, closing: tuple[tuple[_Text, ...], tuple[str, ...], int | None, int | None]
) -> Iterator[None]:
    lexer, buffer, (texts, labels, prefix, suffix) = effect.lexer, effect.lexer.buffer, closing
    closer = _labelled(effect, texts, labels) if labels else texts[0]
    found = yield from _find_closer(lexer.matcher, closer, effect.end, prefix, suffix)
    end = buffer.size if found is None else found
    buffer.check_limit(end)
    if found is None:
        lexer.join_chunks()
        opener = _cite(buffer.block, effect.at, effect.end)
        expected = f": expected {_show(closer)}" if closer else ""
        effect.cancel(f"{opener} is never closed{expected}")
    effect.end = end
