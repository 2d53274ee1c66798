"""The fast path in Python."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat, starmap
from typing import cast

from lexgen.runtime.matcher import _LOOKS_BEHIND
from lexgen.runtime.modes import _Frame
from lexgen.runtime.rows import (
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
from lexgen.runtime.slow_path import _HAS_EMPTY_MATCHES, _Lexer
from lexgen.runtime.tables import _AFTER, _END, _MAX_DEPTH, _MODES
from lexgen.runtime.text_str import _Text
from lexgen.runtime.tokens import Token, _DetailedToken, _token
from lexgen.runtime.window import _Reader, _Window


def _fast_path(lexer: _Lexer, window: _Window) -> Iterator[Token]:
    """Yield tokens for as long as each is found without going far past its end.

    The inner loop takes plain tokens, and the outer one those with a common action. Anything else
    (the memo, a rare action, the window's end) ends the turn before the token is begun.
    """
    reader, firsts, indenter, undo = _Reader(window), _link_rows()[1], lexer.indenter, lexer.undo
    block, text, base, origin = window.block, window.block.text, window.block.base, window.origin
    recovers = not (lexer.strict or _HAS_EMPTY_MATCHES or len(firsts) > len(_MODES))
    # The rest is for speed. A local is faster than a global, and indexing a str than slicing it.
    keeps_skipped, looks_behind, is_single = lexer.skipped, _LOOKS_BEHIND, _SINGLE
    characters, can_index = cast("Sequence[_Text]", text), isinstance(text, str) or None
    blank_tokens = cast("Iterator[Token]", starmap(object.__new__, repeat((Token,))))
    # To ask the iterator how much is left is faster than to count.
    codes, remaining = reader.iterator, reader.iterator.__length_hint__
    last = origin + len(window.codes) - 1

    start, entry = lexer.position - base, lexer.after + lexer.mode
    first = firsts[entry][_END]
    kind_column = _KIND if indenter.in_line else _KIND_AT_LINE_START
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

        kind, skip, ends_line, noted_rule, change = row[_SHORTCUT]
        if row[_IS_EMPTY]:
            end = start
        if change and (lexer.stack.depth == _MAX_DEPTH if lexer.stack else change[0] == "pop"):
            break
        if undo is not None and not undo:
            undo.append(lexer.copy())
        if ends_line:
            if not indenter.end_line_fast(text, start, end, last):
                break
            skip, kind_column = skip or kind_column != _KIND, _KIND_AT_LINE_START
        elif kind_column != _KIND and not skip:
            while layout := indenter.begin_line_fast():
                yield _token(layout, block, base + start, base + start)
                if undo is not None and not undo:
                    undo.append(lexer.copy())
            if not indenter.in_line:
                break
            kind_column = _KIND
        if change:
            _change_mode(lexer, change, base + start, base + end)
        if _AFTER and not skip:
            lexer.after = _AFTER.get(kind, 0)
        if change or _AFTER:
            entry = lexer.after + lexer.mode
            first = firsts[entry][_END]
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
    lexer.buffer.start = lexer.position = base + start


def _change_mode(lexer: _Lexer, change: tuple[str, int], start: int, end: int) -> None:
    word, mode = change
    if word == "push":
        lexer.stack = _Frame(lexer.mode, start, end, lexer.stack)
    elif word == "pop" and lexer.stack:
        mode, lexer.stack = lexer.stack.mode, lexer.stack.below
    lexer.mode = mode
