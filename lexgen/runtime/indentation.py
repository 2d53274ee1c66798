"""Indentation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lexgen.runtime.actions import _ACTIONS, _Effect
from lexgen.runtime.fast_path import _FAST_ACTIONS
from lexgen.runtime.matcher import _STRIDE
from lexgen.runtime.slow_path import _SlowPath
from lexgen.runtime.tables import _NEWLINE
from lexgen.runtime.text_str import _as_str, _as_text, _Text
from lexgen.runtime.tokens import Token, _token

_SPACE, _BLANKS, _UNMEASURED = _as_text(" "), _as_text(" \t\f"), -1


def _widths(blanks: str) -> list[int]:
    """The width of each tail of some blanks, by its length, back to the last form feed.

    A tab goes to the next multiple of 8, so blanks before one count only in whole eights.
    """
    widths, before_tab = [0], None
    for blank in reversed(blanks.rpartition("\f")[2]):
        if blank == "\t":
            gain, before_tab = 8, 0
        elif before_tab is None:
            gain = 1
        else:
            before_tab += 1
            gain = 0 if before_tab % 8 else 8
        widths.append(widths[-1] + gain)
    return widths


def _newline(effect: _Effect, _: None) -> None:
    effect.ends_line = True


_ACTIONS["newline"] = _newline
_FAST_ACTIONS.add("newline")


class _Lexer(_SlowPath):
    in_line = False
    margin = _UNMEASURED  # The width of the logical line that is about to begin.
    line_start: int | None = None  # Where its blanks start, if it is not the first.
    # Each open width, and the token that closes it. The levels are replaced, never changed.
    levels: tuple[tuple[int, str], ...] = ((0, ""),)
    # The offsets last measured, and their `_widths`. A blank can end a line, and to read the rest
    # each time would be quadratic.
    measured: tuple[range, list[int]] = (range(0), [])

    def prepare(self) -> Iterator[None]:
        if self.margin != _UNMEASURED:
            return
        start = at = self.position if self.line_start is None else self.line_start
        if start not in self.measured[0]:
            pieces = []
            while True:
                yield from self.refill(at)
                text = self.read(at, at + _STRIDE)
                pieces.append(_as_str(text[: len(text) - len(text.lstrip(_BLANKS))]))
                at += len(pieces[-1])
                if len(pieces[-1]) < len(text) or not text:
                    break
            self.check_limit(at)
            self.measured = range(start, at), _widths("".join(pieces))
        blanks, widths = self.measured
        self.margin = widths[min(blanks.stop - start, len(widths) - 1)]

    def layout(self, effect: _Effect | None) -> Iterable[Token]:
        if effect is None:
            return self.close_levels()
        if effect.kind == "ERROR":
            begins_line = effect.end > self.start
        elif effect.ends_line:
            effect.skip = effect.skip or not self.in_line
            token = self.read(self.start, effect.end)
            self.in_line, self.margin = False, _UNMEASURED
            self.line_start = self.start + (len(token.rstrip(_BLANKS)) or len(token))
            return ()
        else:
            begins_line = not (effect.skip or effect.is_last)
        return self.begin_line() if begins_line and not self.in_line else ()

    def begin_line(self) -> Iterator[Token]:
        """Yield what comes before the first token of a logical line."""
        width, at = self.margin, self.start
        if width > self.levels[-1][0]:
            self.levels += ((width, "DEDENT"),)
            yield _token("INDENT", self.block, at, at)
        while width < self.levels[-1][0]:
            closer, self.levels = self.levels[-1][1], self.levels[:-1]
            if closer == "ERROR":
                self.levels += ((width, ""),)
                message = f"an indentation of {width} matches no enclosing level"
                yield self.empty_error(message, self.block, at)
            elif width > self.levels[-1][0]:
                self.levels += ((width + 1, "ERROR"),)  # So the error is part of the state.
            if closer == "DEDENT":
                yield _token("DEDENT", self.block, at, at)
        self.in_line = True

    def close_levels(self) -> Iterator[Token]:
        if self.in_line:
            self.in_line, self.margin = False, 0
            yield _token(_NEWLINE, self.block, self.size, self.size)
        while len(self.levels) > 1:
            closer, self.levels = self.levels[-1][1], self.levels[:-1]
            if closer == "DEDENT":
                yield _token("DEDENT", self.block, self.size, self.size)

    def end_line_fast(self, text: _Text, start: int, end: int, last: int) -> bool:
        """For the fast path: end a line, if the next has only a few spaces, all before `last`."""
        if end - start > 1 and text[end - 1] in _BLANKS:
            end = start + (len(text[start:end].rstrip(_BLANKS)) or end - start)
        blanks = text[end : end + _STRIDE]
        rest = blanks.lstrip(_SPACE)
        width = len(blanks) - len(rest)
        if end + width > last or rest[:1] in _BLANKS:
            return False
        self.in_line, self.margin = False, width
        return True

    def begin_line_fast(self, start: int) -> Iterable[Token] | None:
        """For the fast path: `begin_line`, or None if that might be an error."""
        width, top = self.margin, self.levels[-1][0]
        self.start = self.position = start
        is_sound = width > top or not width or (width, "DEDENT") in self.levels
        return self.begin_line() if is_sound else None

    def sync(self) -> None:
        super().sync()
        if (cursor := self.cursor) is not None:
            self.in_line, self.margin = bool(cursor.in_line), cursor.margin
            self.levels += tuple((width, "DEDENT") for width in cursor.take_levels())

    @property
    def level(self) -> int:  # type: ignore[override]
        return self.levels[-1][0]
