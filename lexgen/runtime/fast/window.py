"""The codes that the fast path in Python reads, and what it does where no plain token ends."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lexgen.runtime.fast.rows import _SHORTCUT, _last_row, _link_rows, _Row
from lexgen.runtime.matching.matcher import _LOOKS_BEHIND, _STRIDE, _Match
from lexgen.runtime.tables.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES, _STARTS, _WIDE
from lexgen.runtime.tables.spec import _END, _LOOKAROUNDS
from lexgen.runtime.tables.text_str import _classify
from lexgen.runtime.text.buffer import _Buffer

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
        # If not, a match must be followed to its end before it is known to be within the limit.
        self.is_unlimited = buffer.final and buffer.size - buffer.start <= buffer.limit
        self.marked: dict[bytes, bytes] = {}
        self.attempts: dict[object, _Match | None] = {}

    def holds(self, buffer: _Buffer) -> bool:
        return self.block is buffer.block and buffer.start in self.offsets

    def attempt(self, entry: int, start: int, stop: int) -> _Match | None:
        """One that has read the codes from `start` through `stop`, with `start` as offset 1."""
        if not start:
            return None
        codes = self.codes[start - 1 : stop + 1]
        if _WIDE or len(codes) > 16 or len(self.attempts) > 4096:
            return _attempt(entry, codes, 1)
        found = self.attempts.get((entry, codes))
        return found or self.attempts.setdefault((entry, codes), _attempt(entry, codes, 1))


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


class _Reader:
    """An iterator over a window's codes, which can be moved. Offsets count from the block's start.

    A method that gives a row has moved the iterator to the code for that row. It gives None where a
    few codes do not plainly decide the matter, which the slow path then takes up.
    """

    failure = (0, 0)  # Where the last attempt that matched no rule died, and in which state.

    def __init__(self, window: _Window) -> None:
        self.window, self.origin, self.codes = window, window.origin, window.codes
        iterator: Any = iter(window.codes)
        self.iterator = iterator
        self.seek = iterator.__setstate__  # It takes an index into `codes`.

    def first_row(self, entry: int, start: int) -> _Row:
        """The row after the first code of a token."""
        text, index = self.window.block.text, start - self.origin
        before = _classify(text[start - 1 : start])[0] if _LOOKS_BEHIND and start else _END
        self.seek(index + 1)
        return _link_rows()[1][entry][before][self.codes[index]]

    def pass_run(self, run: tuple[bytes, _Row], at: int) -> _Row | None:
        (exits, row), marked = run, self.window.marked
        if exits not in marked:  # The codes with a 1 for each that ends this run.
            marked[exits] = bytes(self.codes).translate(exits)
        found = marked[exits].find(1, at - self.origin)
        self.seek(found)
        return row if found >= 0 else None

    def look_around(self, lookaround: tuple[int, int, dict[int, int]], at: int) -> _Row | None:
        (entry, behind, targets), index = lookaround, at - self.origin
        if index <= behind:
            return None
        found = _attempt(entry, self.codes[index - behind - 1 : index + _STRIDE], 1)
        self.seek(index)
        return _link_rows()[0][targets[found[0]]] if found and targets[found[0]] else None

    def back_up(self, entry: int, start: int, stop: int, recovers: bool) -> _Row | None:
        """The DFA has died at `stop` with no accept. End the token at an earlier one."""
        index = start - self.origin
        if not (match := self.window.attempt(entry, index, stop - self.origin)):
            return None
        rule, end, died_at, state = match
        if not rule and recovers:
            self.failure = start + died_at - 1, state
            return self.pass_bad_text(entry, index + 1)
        row = _last_row(rule)
        self.seek(index + end - 1)
        return row if rule and end > 1 and row[_SHORTCUT] else None

    def pass_bad_text(self, entry: int, first: int) -> _Row | None:
        """End an ERROR token where a rule matches again."""
        codes, is_plain = self.codes, not (_ACCEPTS_BY_NEXT or _LOOKAROUNDS)
        if first + 1 < len(codes) and is_plain and self.window.is_unlimited:
            start = _STARTS[entry][codes[first - 1]]
            if start > 1 and _ACCEPTS[_MOVES[start][codes[first]]]:  # Mostly one code decides.
                self.seek(first)
                return _last_row(0)
        for index in range(first, min(first + _STRIDE, len(codes) - 1)):
            if not (found := _attempt(entry, codes[index - 1 : index + _STRIDE], 1)):
                break
            if found[0]:
                self.seek(index)
                return _last_row(0)
        return None
