"""The fast path in Python."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat, starmap
from typing import Any, cast

from lexgen.runtime.block import _EMPTY
from lexgen.runtime.buffer import _Buffer
from lexgen.runtime.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES, _STARTS, _WIDE
from lexgen.runtime.matcher import _LOOKS_BEHIND, _STRIDE, _Match
from lexgen.runtime.modes import _Frame
from lexgen.runtime.rows import (
    _IS_EMPTY,
    _KIND,
    _KIND_OR_SKIPPED,
    _LINE_START,
    _RUN,
    _SHORTCUT,
    _SINGLE,
    _last_row,
    _link_rows,
    _Row,
)
from lexgen.runtime.slow_path import _HAS_EMPTY_MATCHES, _Lexer
from lexgen.runtime.tables import _END, _LOOKAROUNDS, _MAX_DEPTH
from lexgen.runtime.text_str import _classify, _Text
from lexgen.runtime.tokens import Token, _DetailedToken, _token

_WINDOW = 1 << 18  # How many characters are turned into codes at a time.


class _Window:
    """The codes of some text from a buffer's `start` on."""

    def __init__(self, buffer: _Buffer, previous: _Window | None) -> None:
        # Windows start small, for a caller who wants only a few tokens.
        self.size: int = min(16 * previous.size if previous else 1024, _WINDOW)
        self.block, self.origin = buffer.block, buffer.start - buffer.block.base
        text = self.block.text[self.origin : self.origin + min(self.size, buffer.limit)]
        self.offsets = range(buffer.start, buffer.start + len(text))
        codes = _classify(text)
        ending = [_END] * (buffer.final and self.offsets.stop == buffer.size)
        self.codes: Sequence[int] = [*codes, *ending] if _WIDE else bytes(codes) + bytes(ending)
        self.marked: dict[bytes, bytes] = {}
        self.attempts: dict[object, _Match | None] = {}

    def holds(self, buffer: _Buffer) -> bool:
        return self.block is buffer.block and buffer.start in self.offsets

    def attempt(self, mode: int, start: int, stop: int) -> _Match | None:
        """One that has read the codes from `start` through `stop`, with `start` as offset 1."""
        if not start:
            return None
        codes = self.codes[start - 1 : stop + 1]
        if _WIDE or len(codes) > 16 or len(self.attempts) > 4096:
            return _attempt(mode, codes, 1)
        found = self.attempts.get((mode, codes))
        return found or self.attempts.setdefault((mode, codes), _attempt(mode, codes, 1))

    def mark(self, exits: bytes) -> bytes:
        """The codes with a 1 for each that ends a run."""
        marks = self.marked[exits] = bytes(self.codes).translate(exits)
        return marks


def _attempt(entry: int, codes: Sequence[int], at: int) -> _Match | None:
    """A match within a window, unless it needs a lookaround or the memo, or leaves the window."""
    state = _STARTS[entry][codes[at - 1]] if at > 0 or not _LOOKS_BEHIND else 1
    rule, end = 0, at
    while state != 1 and at < len(codes) and at - end < _STRIDE and state not in _LOOKAROUNDS:
        code, by_next = codes[at], _ACCEPTS_BY_NEXT.get(state)
        if accept := by_next[code] if by_next else _ACCEPTS[state]:
            rule, end = accept, at
        if (target := _MOVES[state][code]) < 2:
            return rule, end, at, state
        state = target
        at += 1
    return None


def _look_around_fast(lookaround: _Row, codes: Sequence[int], at: int) -> int:
    """The state after a lookaround, if a few codes plainly decide it, else 0."""
    entry, behind, targets = lookaround
    first = max(0, at - behind - 1)
    found = (
        _attempt(entry, codes[first : at + _STRIDE], at - behind - first) if at > behind else None
    )
    return int(targets[found[0]]) if found else 0


def _end_of_error(mode: int, codes: Sequence[int], at: int) -> int:
    """Where a rule matches next, if a few codes plainly decide it, else 0."""
    for end in range(at, min(at + _STRIDE, len(codes) - 1)):
        if not (found := _attempt(mode, codes[end - 1 : end + _STRIDE], 1)) or found[0]:
            return end if found else 0
    return 0


def _fast_path(lexer: _Lexer, window: _Window) -> Iterator[Token]:
    """Yield tokens for as long as each is found without going far past its end.

    Anything else (the memo, a rare action, the window's end) is left to the slow path.
    """
    buffer, indenter, (rows, firsts) = lexer.buffer, lexer.indenter, _link_rows()
    block, origin, codes, marked = window.block, window.origin, window.codes, window.marked
    text, base, start = block.text, block.base, buffer.start - block.base
    cursor: Any = iter(codes)  # Asking it for the position is cheaper than counting.
    seek, remaining, last = cursor.__setstate__, cursor.__length_hint__, origin + len(codes) - 1
    # A constructor is too slow.
    unfilled = cast("Iterator[Token]", starmap(object.__new__, repeat((Token,))))
    characters = cast("Sequence[_Text]", text)  # Indexing is faster than slicing, and suits a str.
    indexable, looks_behind = isinstance(text, str) or None, _LOOKS_BEHIND
    in_line = _KIND_OR_SKIPPED if lexer.skipped else _KIND
    line_start, is_single = in_line + _LINE_START, _SINGLE
    column = in_line if indenter.in_line else line_start
    before = _classify(text[start - 1 : start])[0] if looks_behind and start else _END
    first = firsts[lexer.mode][before]
    row = first[codes[start - origin]]
    seek(start - origin + 1)
    while True:
        # Plain tokens. Python runs a loop faster while its jumps are short.
        for code in cursor:
            ahead = row[code]
            if ahead is not None:
                row = ahead
                continue
            single = row[is_single]
            end = start + 1 if single else last - remaining()
            kind = row[column]
            if kind:
                token = next(unfilled)
                token.kind = kind
                token.text = characters[start] if single is indexable else text[start:end]
                token._at = start
                token._block = block
                yield token
            elif kind is None:
                break
            start = end
            row = (firsts[lexer.mode][codes[end - origin - 1]] if looks_behind else first)[code]
        else:
            break
        if run := row[_RUN]:
            exits, row = run
            marks = marked.get(exits) or window.mark(exits)
            if (found := marks.find(1, end - origin)) < 0:
                break
            seek(found)
            continue
        if type(shortcut := row[_SHORTCUT]) is not tuple:
            if shortcut:
                if not (state := _look_around_fast(shortcut, codes, end - origin)):
                    break
                row = rows[state]
                seek(end - origin)
                continue
            if not (match := window.attempt(lexer.mode, start - origin, end - origin)):
                break
            rule, length, stop, state = match
            if rule:  # Back up, and end the token there.
                if length == 1 or (row := _last_row(rule))[_SHORTCUT] is None:
                    break
                seek(start - origin + length - 1)
                continue
            if lexer.strict or _HAS_EMPTY_MATCHES or column != in_line or code == _END:
                break
            at = start - origin + 1
            if looks_behind or type(first[codes[at]][_SHORTCUT]) is not tuple or _ACCEPTS_BY_NEXT:
                at = _end_of_error(lexer.mode, codes, at)
            if not at or at + origin >= last:
                break
            failure = (0, base + start, base + start + stop - 1, state)
            yield _token("ERROR", block, base + start, base + origin + at, failure)
            start = origin + at
            row = (firsts[lexer.mode][codes[at - 1]] if looks_behind else first)[codes[at]]
            seek(at + 1)
            continue
        kind, skip, ends_line, noted, change = shortcut
        if row[_IS_EMPTY]:
            if looks_behind and start == origin:  # The window lacks the code before.
                break
            end, code = start, codes[start - origin]
            seek(end - origin + 1)
        stack = lexer.stack
        if change and (stack.depth == _MAX_DEPTH if stack else change[0] == "pop"):
            break
        if ends_line:
            if not indenter.end_line_fast(text, start, end, last):
                break
            skip, column = skip or column != in_line, line_start
        elif column != in_line and not skip:
            while layout := indenter.begin_line_fast():
                buffer.start = lexer.position = base + start
                token = next(unfilled)
                token.kind, token.text, token._at, token._block = layout, _EMPTY, start, block
                yield token
            if not indenter.in_line:
                break
            column = in_line
        if change:
            word, mode = change
            if word == "push":
                lexer.stack = _Frame(lexer.mode, base + start, base + end, stack)
            elif stack and word == "pop":
                mode, lexer.stack = stack.mode, stack.below
            lexer.mode, first = mode, firsts[mode][_END]
        if not skip or lexer.skipped:
            if noted:
                token = object.__new__(_DetailedToken)
                token._detail = (noted, base + start, base + end, 0)
            else:
                token = next(unfilled)
            token.kind = kind
            token.text = characters[start] if single is indexable else text[start:end]
            token._at = start
            token._block = block
            yield token
        start = end
        row = (firsts[lexer.mode][codes[end - origin - 1]] if looks_behind else first)[code]
    buffer.start = lexer.position = base + start
