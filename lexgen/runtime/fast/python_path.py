"""The fast path in Python."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat, starmap
from typing import Any, cast

from lexgen.runtime.fast.rows import (
    _IS_EMPTY,
    _KIND,
    _KIND_AT_LINE_START,
    _LOOKAROUND,
    _RUN,
    _SHORTCUT,
    _SINGLE,
    _link_rows,
    _Row,
)
from lexgen.runtime.fast.window import _Reader, _Window
from lexgen.runtime.matching.matcher import _LOOKS_BEHIND, _STRIDE
from lexgen.runtime.slow.choosing import _HAS_EMPTY_MATCHES
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token, _DetailedToken, _token
from lexgen.runtime.state.value import _IN_LINE, _changed_modes, _Level, _new_level, _new_state
from lexgen.runtime.tables.spec import _END, _MODES
from lexgen.runtime.tables.text_str import _Text
from lexgen.runtime.text.block import _BLANKS, _SPACE


def _python_path(lexer: _Lexer, window: _Window) -> Iterator[Token]:
    """Yield tokens for as long as each is found without going far past its end.

    The inner loop takes plain tokens, and the outer one those with a common action. Anything else
    (the memo, a rare action, the window's end) ends the turn before the token is begun.
    """
    reader, firsts, is_watched = _Reader(window), _link_rows()[1], lexer.is_watched
    block, text, base, origin = window.block, window.block.text, window.block.base, window.origin
    recovers = not (lexer.strict or _HAS_EMPTY_MATCHES or len(firsts) > len(_MODES))
    # The rest is for speed. A local is faster than a global, and indexing a str than slicing it.
    keeps_skipped, looks_behind, is_single = lexer.finds_skipped, _LOOKS_BEHIND, _SINGLE
    characters, can_index = cast("Sequence[_Text]", text), isinstance(text, str) or None
    blank_tokens = cast("Iterator[Token]", starmap(object.__new__, repeat((Token,))))
    # To ask the iterator how much is left is faster than to count.
    codes, remaining = reader.iterator, reader.iterator.__length_hint__
    last = origin + len(window.codes) - 1

    (mode, stack, after, margin, level), rest = lexer.state[:5], lexer.state[5:]
    start, entry = lexer.position - base, after + mode
    first = firsts[entry][_END]
    kind_column = _KIND if margin == _IN_LINE else _KIND_AT_LINE_START
    next_row: _Row | None = reader.first_row(entry, start)
    while row := next_row:
        for code in codes:
            ahead = row[code]
            if ahead is not None:
                row = ahead
                continue
            single = row[is_single]
            end = start + 1 if single else last - remaining()
            kind = row[kind_column]
            if kind:
                token = next(blank_tokens)
                token.kind = kind
                token.text = characters[start] if single is can_index else text[start:end]
                token._at = start
                token._block = block
                yield token
            elif kind is None or keeps_skipped:
                break
            start = end
            if looks_behind:
                first = firsts[entry][window.codes[end - origin - 1]]
            row = first[code]
        else:
            break

        if not row[_SHORTCUT]:  # The token's end is not yet known.
            if row[_RUN]:
                next_row = reader.pass_run(row[_RUN], end)
            elif row[_LOOKAROUND]:
                next_row = reader.look_around(row[_LOOKAROUND], end)
            else:
                next_row = reader.back_up(entry, start, end, recovers and code != _END)
            continue

        kind, kind_after, skip, ends_line, noted_rule, changes = row[_SHORTCUT]
        if row[_IS_EMPTY]:
            end = start
        changed = changes and _changed_modes(mode, stack, changes, base + start, base + end)
        if changed is None:
            break
        if ends_line:
            if (width := _short_margin(text, start, end, last)) is None:
                break
            skip, margin, kind_column = skip or margin != _IN_LINE, width, _KIND_AT_LINE_START
        elif kind_column != _KIND and not skip:
            while margin != level.width and (step := _next_level(level, margin)):
                layout, level = step
                if is_watched:
                    lexer.state = _new_state((mode, stack, after, margin, level, *rest))
                yield _token(layout, block, base + start, base + start)
            if margin != level.width:
                break
            margin, kind_column = _IN_LINE, _KIND
        if changed:
            mode, stack = changed
        if not skip:
            after = kind_after
        if entry != after + mode:
            entry = after + mode
            first = firsts[entry][_END]
        if is_watched:
            lexer.state = _new_state((mode, stack, after, margin, level, *rest))
        if kind == "ERROR":
            failure = 0, base + start, base + reader.failure[0], reader.failure[1]
            yield _token(kind, block, base + start, base + end, failure)
        elif keeps_skipped or not skip:
            token = object.__new__(_DetailedToken) if noted_rule else next(blank_tokens)
            token.kind, token.text, token._at, token._block = kind, text[start:end], start, block
            if noted_rule:
                token._detail = (noted_rule, base + start, base + end, 0)
            if skip:
                token._skipped = True
            yield token
        is_usual = end > start and not looks_behind
        start = end
        next_row = first[code] if is_usual else reader.first_row(entry, start)
    lexer.move(base + start, _new_state((mode, stack, after, margin, level, *rest)))


def _short_margin(text: _Text, start: int, end: int, last: int) -> int | None:
    """The width of the line after a token, if that has only a few spaces, all before `last`."""
    if end - start > 1 and text[end - 1] in _BLANKS:
        end = start + (len(text[start:end].rstrip(_BLANKS)) or end - start)
    blanks = text[end : end + _STRIDE]
    rest = blanks.lstrip(_SPACE)
    width = len(blanks) - len(rest)
    return None if end + width > last or rest[:1] in _BLANKS else width


def _next_level(level: _Level, margin: int) -> tuple[Any, _Level] | None:
    """One INDENT or DEDENT on the way to a margin. None where there might be an error."""
    if margin > level.width:
        return "INDENT", _new_level((margin, "DEDENT", level))
    if level.closer == "DEDENT" and level.below and margin <= level.below.width:
        return "DEDENT", level.below
    return None
