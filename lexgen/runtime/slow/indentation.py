"""Indentation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lexgen.runtime.matching.matcher import _STRIDE
from lexgen.runtime.slow.actions import _Effect
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token, _token
from lexgen.runtime.state.value import _IN_LINE, _UNMEASURED, _Level
from lexgen.runtime.tables.spec import _NEWLINE
from lexgen.runtime.tables.text_str import _as_str
from lexgen.runtime.text.block import _BLANKS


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


def _measure(lexer: _Lexer) -> Iterator[None]:
    """Find the margin, which must be known before any path takes the next match."""
    buffer, state = lexer.buffer, lexer.state
    start = at = lexer.position if state.line_start is None else state.line_start
    if start not in lexer.measured[0]:
        pieces = []
        while True:
            yield from buffer.refill(at)
            text = buffer.read(at, at + _STRIDE)
            pieces.append(_as_str(text[: len(text) - len(text.lstrip(_BLANKS))]))
            at += len(pieces[-1])
            if len(pieces[-1]) < len(text) or not text:
                break
        buffer.check_limit(at)
        lexer.measured = range(start, at), _widths("".join(pieces))
    blanks, widths = lexer.measured
    margin = widths[min(blanks.stop - start, len(widths) - 1)]
    lexer.move(lexer.position, state.updated(margin=margin))


def _lay_out(effect: _Effect) -> Iterable[Token]:
    """The tokens that the layout of lines puts before a token."""
    lexer, start = effect.lexer, effect.lexer.position
    in_line = lexer.state.margin == _IN_LINE
    if effect.kind == "ERROR":
        begins_line = effect.end > start
    elif effect.ends_line:
        effect.skip = effect.skip or not in_line
        token = lexer.buffer.read(start, effect.end)
        line_start = start + (len(token.rstrip(_BLANKS)) or len(token))
        lexer.state = lexer.state.updated(margin=_UNMEASURED, line_start=line_start)
        return ()
    else:
        begins_line = not (effect.skip or effect.is_last)
    return _begin_line(lexer) if begins_line and not in_line else ()


def _begin_line(lexer: _Lexer) -> Iterator[Token]:
    """Yield what comes before the first token of a logical line."""
    block, at, width = lexer.buffer.block, lexer.position, lexer.state.margin
    if width > (level := lexer.state.level).width:
        lexer.state = lexer.state.updated(level=_Level(width, "DEDENT", level))
        yield _token("INDENT", block, at, at)
    while width < level.width and level.below:
        closer, level = level.closer, level.below
        if closer == "ERROR":
            level = _Level(width, "", level)
        elif width > level.width:
            level = _Level(width + 1, "ERROR", level)  # So the error is part of the state.
        lexer.state = lexer.state.updated(level=level)
        if closer == "ERROR":
            message = f"an indentation of {width} matches no enclosing level"
            yield _token("ERROR", block, at, at, message)
        elif closer == "DEDENT":
            yield _token("DEDENT", block, at, at)
    lexer.state = lexer.state.updated(margin=_IN_LINE)


def _close_levels(lexer: _Lexer) -> Iterator[Token]:
    block, size = lexer.buffer.block, lexer.buffer.size
    if lexer.state.margin == _IN_LINE:
        lexer.state = lexer.state.updated(margin=0)
        yield _token(_NEWLINE, block, size, size)
    while (level := lexer.state.level).below:
        lexer.state = lexer.state.updated(level=level.below)
        if level.closer == "DEDENT":
            yield _token("DEDENT", block, size, size)
