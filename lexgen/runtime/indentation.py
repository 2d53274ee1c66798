"""Indentation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lexgen.runtime.actions import _Effect
from lexgen.runtime.block import _Block
from lexgen.runtime.buffer import _Buffer
from lexgen.runtime.matcher import _STRIDE
from lexgen.runtime.tables import _NEWLINE, Kind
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


class _Level:
    """An open level. Levels never change, so copies of a scanner can share them."""

    __slots__ = ("below", "closer", "width")

    def __init__(self, width: int, closer: str, below: _Level | None) -> None:
        self.width, self.below = width, below
        self.closer = closer  # The kind of the token that closes it, if any.


class _Indenter:
    in_line = False
    margin = _UNMEASURED  # The width of the logical line that is about to begin.
    line_start: int | None = None  # Where its blanks start, if it is not the first.
    top = _Level(0, "", None)
    # The offsets last measured, and their `_widths`. A blank can end a line, and to read the rest
    # each time would be quadratic.
    measured: tuple[range, list[int]] = (range(0), [])

    @property
    def level(self) -> int:
        return self.top.width

    def copy(self) -> _Indenter:
        twin = _Indenter()
        vars(twin).update(vars(self))
        return twin

    def measure(self, buffer: _Buffer, position: int) -> Iterator[None]:
        """Find the margin, which must be known before any path takes the next match."""
        if self.margin != _UNMEASURED:
            return
        start = at = position if self.line_start is None else self.line_start
        if start not in self.measured[0]:
            pieces = []
            while True:
                yield from buffer.refill(at)
                text = buffer.read(at, at + _STRIDE)
                pieces.append(_as_str(text[: len(text) - len(text.lstrip(_BLANKS))]))
                at += len(pieces[-1])
                if len(pieces[-1]) < len(text) or not text:
                    break
            buffer.check_limit(at)
            self.measured = range(start, at), _widths("".join(pieces))
        blanks, widths = self.measured
        self.margin = widths[min(blanks.stop - start, len(widths) - 1)]

    def before(self, effect: _Effect, buffer: _Buffer) -> Iterable[Token]:
        """The tokens that the layout of lines puts before a token."""
        if effect.kind == "ERROR":
            begins_line = effect.end > buffer.start
        elif effect.ends_line:
            effect.skip = effect.skip or not self.in_line
            token = buffer.read(buffer.start, effect.end)
            self.in_line, self.margin = False, _UNMEASURED
            self.line_start = buffer.start + (len(token.rstrip(_BLANKS)) or len(token))
            return ()
        else:
            begins_line = not (effect.skip or effect.is_last)
        return (
            self.begin_line(buffer.block, buffer.start) if begins_line and not self.in_line else ()
        )

    def begin_line(self, block: _Block, at: int) -> Iterator[Token]:
        """Yield what comes before the first token of a logical line."""
        width = self.margin
        if width > self.top.width:
            self.top = _Level(width, "DEDENT", self.top)
            yield _token("INDENT", block, at, at)
        while width < self.top.width and self.top.below:
            closer, self.top = self.top.closer, self.top.below
            if closer == "ERROR":
                self.top = _Level(width, "", self.top)
                message = f"an indentation of {width} matches no enclosing level"
                yield _token("ERROR", block, at, at, message)
            elif width > self.top.width:
                # So the error is part of the state.
                self.top = _Level(width + 1, "ERROR", self.top)
            if closer == "DEDENT":
                yield _token("DEDENT", block, at, at)
        self.in_line = True

    def at_end(self, buffer: _Buffer) -> Iterator[Token]:
        if self.in_line:
            self.in_line, self.margin = False, 0
            yield _token(_NEWLINE, buffer.block, buffer.size, buffer.size)
        while self.top.below:
            closer, self.top = self.top.closer, self.top.below
            if closer == "DEDENT":
                yield _token("DEDENT", buffer.block, buffer.size, buffer.size)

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

    def begin_line_fast(self) -> Kind | None:
        """For the fast path: the kind of the next token of `begin_line`, if any.

        Where there might be an error, the line is not begun.
        """
        top, width = self.top, self.margin
        if width == top.width:
            self.in_line = True
        elif width > top.width:
            self.top = _Level(width, "DEDENT", top)
            return "INDENT"
        elif top.closer == "DEDENT" and top.below and width <= top.below.width:
            self.top = top.below
            return "DEDENT"
        return None

    def resume(self, in_line: bool, margin: int, opened: list[int]) -> None:
        """Go on from where the compiled loop has got. It has `opened` levels of these widths."""
        self.in_line, self.margin = in_line, margin
        for width in opened:
            self.top = _Level(width, "DEDENT", self.top)
