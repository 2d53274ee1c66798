"""The fast path in Python."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat, starmap
from typing import Any, Optional, cast

from lexgen.runtime.buffer import _Buffer
from lexgen.runtime.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES, _STARTS, _WIDE
from lexgen.runtime.matcher import _LOOKS_BEHIND, _STRIDE
from lexgen.runtime.modes import _Frame
from lexgen.runtime.slow_path import _Lexer
from lexgen.runtime.tables import _END, _LOOKAROUNDS, _MAX_DEPTH, _MODES, _RULES, _RUNS
from lexgen.runtime.text_str import _classify, _Text
from lexgen.runtime.tokens import Token, _DetailedToken

_WINDOW = 1 << 18  # How many characters are turned into codes at a time.

# A row is a state as a list. By code it holds the next row itself, or None where the token ends.
# The columns after those say what to do then.
_SINGLE = _END + 1  # Whether the token is known to be one character long.
_KIND = _END + 2  # The kind of a plain token; "" to drop it; None if there is more to do.
_KIND_OR_SKIPPED = _END + 3  # The same when skipped tokens are kept.
_LINE_START = 2  # So much further on are those two for a line's first token.
_SHORTCUT = _END + 6  # The rule's actions, or the lookaround; None for the slow path.
_RUN = _END + 7  # For a run: a table that marks the codes that end it, and the row after it.
_Row = list[Any]
# A rule's kind; whether it skips, and ends a line; its number if it captures; its change of mode.
_Shortcut = tuple[str, bool, bool, int, Optional[tuple[str, object]]]


def _shortcut(rule: int) -> _Shortcut | None:
    """What `_fast_path` must know of a rule, or None if it has an action that is unknown there."""
    skip, ends_line, noted, change = False, False, 0, None
    for name, argument in _RULES[rule].actions:
        if name == "skip":
            skip = True
        elif name == "newline":
            ends_line = True
        elif name == "capture":
            noted = rule
        elif name in ("push", "pop", "goto") and not change:
            change = name, argument
        else:
            return None
    return _RULES[rule].kind, skip, ends_line, noted, change


def _last_columns(accept: int) -> _Row:
    if not (shortcut := _shortcut(accept) if 0 < accept < len(_RULES) else None):
        return [False, None, None, None, None, None, None]
    kind, actions = _RULES[accept]
    if actions == (("skip", None),):
        return [False, "", kind, "", None, shortcut, None]
    return [False, *[None if actions else kind] * 2, None, None, shortcut, None]


@cache
def _link_rows() -> tuple[list[_Row], list[list[list[_Row]]]]:
    """The rows by state; and by mode and the code before, the rows after a token's first code."""
    rows: list[_Row] = [[] for _ in _MOVES]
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
            unrolled = [following if loop else ahead for loop, ahead in zip(loops, row)]
            following = unrolled + row[_SINGLE:]
        row[:] = following
    single = cache(lambda state: [*rows[state][:_SINGLE], True, *rows[state][_KIND:]])
    first = cache(lambda start: list(map(single, _MOVES[start])))
    return rows, [list(map(first, starts)) for starts in _STARTS[: len(_MODES)]]


class _Window:
    """The codes of some text from a buffer's `start` on."""

    def __init__(self, buffer: _Buffer, previous: _Window | None) -> None:
        # Windows start small, for a caller who wants only a few tokens.
        self.size: int = min(16 * previous.size if previous else 1024, _WINDOW)
        self.block, self.origin = buffer.block, buffer.start - buffer.block.base
        text = self.block.text[self.origin : self.origin + min(self.size, buffer.limit)]
        self.offsets = range(buffer.start, buffer.start + len(text))
        codes, ending = (
            _classify(text),
            [_END] * (buffer.final and self.offsets.stop == buffer.size),
        )
        self.codes: Sequence[int] = [*codes, *ending] if _WIDE else bytes(codes) + bytes(ending)
        self.marked: dict[bytes, bytes] = {}

    def holds(self, buffer: _Buffer) -> bool:
        return self.block is buffer.block and buffer.start in self.offsets

    def mark(self, exits: bytes) -> bytes:
        """The codes with a 1 for each that ends a run."""
        marks = self.marked[exits] = bytes(self.codes).translate(exits)
        return marks


def _look_around_fast(lookaround: _Row, codes: Sequence[int], at: int) -> int:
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


def _fast_path(lexer: _Lexer, window: _Window) -> Iterator[Token]:
    """Yield tokens for as long as each ends where its last character matched.

    Anything else (backing up, an error, the window's end) is left to the slow path.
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
            if not (shortcut and (state := _look_around_fast(shortcut, codes, end - origin))):
                break
            row = rows[state]
            seek(end - origin)
            continue
        kind, skip, ends_line, noted, change = shortcut
        stack = lexer.stack
        if change and (stack.depth == _MAX_DEPTH if stack else change[0] == "pop"):
            break
        if ends_line:
            if not indenter.end_line_fast(text, start, end, last):
                break
            skip, column = skip or column != in_line, line_start
        elif column != in_line and not skip:
            if (layout := indenter.begin_line_fast(block, base + start)) is None:
                break
            if layout:
                buffer.start = lexer.position = base + start
                yield from layout
            column = in_line
        if change:
            word, mode = change
            if word == "push":
                depth = stack.depth + 1 if stack else 1
                frame = (lexer.mode, base + start, base + end, depth, stack)
                lexer.stack = tuple.__new__(_Frame, frame)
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
