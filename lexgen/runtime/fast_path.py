"""The fast path in Python."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat, starmap
from typing import Any

from lexgen.runtime.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES, _STARTS, _WIDE
from lexgen.runtime.matcher import _LOOKS_BEHIND, _STRIDE
from lexgen.runtime.slow_path import _SlowPath
from lexgen.runtime.tables import _END, _LOOKAROUNDS, _MAX_DEPTH, _MODES, _RULES, _RUNS
from lexgen.runtime.text_str import _classify
from lexgen.runtime.tokens import Token, _DetailedToken

_WINDOW = 1 << 18  # How many characters are turned into codes at a time.
_FAST_ACTIONS = {"skip", "capture", "push", "pop", "goto"}  # Any other is for the slow path.

# A row is a state as a list. By code it holds the next row itself, or None where the token ends.
# The columns after those say what to do then.
_SINGLE = _END + 1  # Whether the token is known to be one character long.
_KIND = _END + 2  # The kind of a plain token; "" to drop it; None if there is more to do.
_KIND_OR_SKIPPED = _END + 3  # The same when skipped tokens are kept.
_LINE_START = 2  # So much further on are those two for a line's first token.
_SHORTCUT = _END + 6  # The rule's actions, or the lookaround; None for the slow path.
_RUN = _END + 7  # For a run: a table that marks the codes that end it, and the row after it.


def _last_columns(accept: int) -> list[Any]:
    kind, actions = _RULES[accept if accept < len(_RULES) else 0]
    names = [name for name, _ in actions]
    changes: list[Any] = [action for action in actions if action[0] in ("push", "pop", "goto")]
    if kind == "ERROR" or not _FAST_ACTIONS.issuperset(names) or len(changes) > 1:
        return [False, None, None, None, None, None, None]
    noted, (change, mode) = accept if "capture" in names else 0, (changes or [(None, None)])[0]
    shortcut = (kind, "skip" in names, "newline" in names, noted, change, mode)
    if names == ["skip"]:
        return [False, "", kind, "", None, shortcut, None]
    return [False, *[None if names else kind] * 2, None, None, shortcut, None]


@cache
def _link_rows() -> tuple[list[Any], list[Any]]:
    """The rows by state; and by mode and the code before, the rows after a token's first code."""
    rows: list[Any] = [[] for _ in _MOVES]
    targets, columns = [None, *rows[1:]], {rule: _last_columns(rule) for rule in set(_ACCEPTS)}
    for row, moves, accept in zip(rows, _MOVES, _ACCEPTS):
        row += [targets[state] for state in moves] + columns[accept]
    for state, lookaround in _LOOKAROUNDS.items():
        rows[state][_SHORTCUT] = list(lookaround)
    for state, steps in _RUNS.items():  # Unroll the loop, and end it with a jump.
        row, loops = rows[state], [target == state for target in _MOVES[state]]
        following = rows[0][:]
        following[_RUN] = (bytes(not loop for loop in loops).ljust(256), row)
        for _ in range(steps):
            moves = [following if loop else ahead for loop, ahead in zip(loops, row)]
            following = moves + row[_SINGLE:]
        row[:] = following
    single = cache(lambda state: [*rows[state][:_SINGLE], True, *rows[state][_KIND:]])
    first = cache(lambda start: list(map(single, _MOVES[start])))
    return rows, [list(map(first, starts)) for starts in _STARTS[: len(_MODES)]]


def _window(lexer: _SlowPath) -> tuple[int, Any, dict[bytes, bytes]]:
    """Where in the block some codes around `start` begin, those codes, and their marks for runs.

    Windows start small, for a caller who wants only a few tokens.
    """
    block, at = lexer.block, lexer.start - lexer.block.base
    old_block, indexes, size, window = lexer.window or (None, (), 64, None)
    if old_block is not block or at not in indexes:
        size = min(16 * size, _WINDOW)
        text = block.text[at : at + min(size, lexer.limit)]
        codes: Any = _classify(text)
        if lexer.final and lexer.start + len(text) == lexer.size:
            codes += [_END] if _WIDE else bytes([_END])
        window = at, codes, {}
        lexer.window = block, range(at, at + len(text)), size, window
    return window  # type: ignore[return-value]


def _look_around_fast(lookaround: list[Any], codes: Sequence[int], at: int) -> int:
    """The state after a lookaround, if a few codes plainly decide it, else 0."""
    entry, behind, targets = lookaround
    state, accept = _STARTS[entry][codes[at - behind - 1]] if at > behind else 1, 0
    for code in codes[max(0, at - behind) : at + _STRIDE]:
        if state == 1 or state in _LOOKAROUNDS or state in _ACCEPTS_BY_NEXT:
            break
        accept, state = _ACCEPTS[state] or accept, _MOVES[state][code]
        if not state:
            return int(targets[accept])
    return 0


def _fast_path(lexer: Any) -> Iterator[Token]:
    """Yield tokens for as long as each ends where its last character matched.

    Anything else (backing up, an error, the window's end) is left to the slow path.
    """
    block, (rows, firsts), (origin, codes, marked) = lexer.block, _link_rows(), _window(lexer)
    text, base, start = block.text, block.base, lexer.start - block.base
    cursor: Any = iter(codes)  # Asking it for the position is cheaper than counting.
    seek, remaining, last = cursor.__setstate__, cursor.__length_hint__, origin + len(codes) - 1
    unfilled: Any = starmap(object.__new__, repeat((Token,)))  # A constructor is too slow.
    indexable, looks_behind = isinstance(text, str) or None, _LOOKS_BEHIND
    in_line = _KIND_OR_SKIPPED if lexer.skipped else _KIND
    line_start, is_single = in_line + _LINE_START, _SINGLE
    column = in_line if lexer.in_line else line_start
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
                token.text = text[start] if single is indexable else text[start:end]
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
            marks = marked.get(exits) or marked.setdefault(exits, codes.translate(exits))
            if (found := marks.find(1, end - origin)) < 0:
                break
            seek(found)
            continue
        if type(shortcut := row[_SHORTCUT]) is not tuple:
            if not (shortcut and (state := _look_around_fast(shortcut, codes, end - origin))):
                break
            row = rows[state]
            seek(end - origin)
            continue
        kind, skip, ends_line, noted, change, mode = shortcut
        if change:
            stack = lexer.stack
            depth = stack[3] if stack else 0
            if depth == (0 if change == "pop" else _MAX_DEPTH):
                break
        if ends_line:
            if not lexer.end_line_fast(text, start, end, last):
                break
            skip, column = skip or column != in_line, line_start
        elif column != in_line and not skip:
            if lexer.margin == lexer.levels[-1][0]:
                lexer.in_line = True
            elif (layout := lexer.begin_line_fast(base + start)) is None:
                break
            else:
                yield from layout
            column = in_line
        if change:
            if change == "push":
                lexer.stack = (lexer.mode, base + start, base + end, depth + 1, stack)
            elif change == "pop":
                mode, _, _, _, lexer.stack = stack
            lexer.mode, first = mode, firsts[mode][_END]
        if not skip or lexer.skipped:
            if noted:
                token = object.__new__(_DetailedToken)
                token._detail = (noted, base + start, base + end, 0)
            else:
                token = next(unfilled)
            token.kind = kind
            token.text = text[start] if single is indexable else text[start:end]
            token._at = start
            token._block = block
            yield token
        start = end
        row = (firsts[lexer.mode][codes[end - origin - 1]] if looks_behind else first)[code]
    lexer.start = lexer.position = base + start
