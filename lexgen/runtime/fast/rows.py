"""The DFA as the fast path in Python follows it."""

from __future__ import annotations

from functools import cache
from typing import Any

from lexgen.runtime.tables.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES, _STARTS
from lexgen.runtime.tables.spec import (
    _AFTER,
    _COMMON,
    _END,
    _LOOKAROUNDS,
    _NONEMPTY_ENTRY,
    _PLAIN,
    _RULES,
    _RUNS,
)

# A row is a state as a list. By code it holds the next row itself, or None where the token ends.
# The columns after those say what to do then.
_SINGLE = _END + 1  # Whether the token is known to be one character long.
_KIND = _END + 2  # The kind of a plain token; "" to drop it; None if there is more to do.
_KIND_AT_LINE_START = _END + 3  # The same for a line's first token.
_SHORTCUT = _END + 4  # The rule's actions, if a token ends here and they are all common.
_LOOKAROUND = _END + 5
_RUN = _END + 6  # For a run: a table that marks the codes that end it, and the row after it.
_IS_EMPTY = _END + 7  # Whether the match ended before the code that led here.
_Row = list[Any]
# A rule's kind and its `after`; whether it skips, and ends a line; its number if its token must
# note that; and its changes of mode.
_Shortcut = tuple[str, int, bool, bool, int, list[tuple[str, object]]]


def _shortcut(rule: int) -> _Shortcut:
    kind, _, actions = _RULES[rule]
    names = [name for name, _ in actions]
    changes = [action for action in actions if action[0] in ("push", "pop", "goto")]
    noted = rule if "capture" in names else 0
    return kind, _AFTER.get(kind, 0), "skip" in names, "newline" in names, noted, changes


def _last_columns(rule: int | None) -> _Row:
    if rule is None or _RULES[rule].effort > _COMMON:
        return [False, None, None, None, None, None, False]
    shortcut = kind, _, skip, *_ = _shortcut(rule)
    if _RULES[rule].effort > _PLAIN or (_AFTER and not skip):
        return [False, None, None, shortcut, None, None, False]
    return [False, "" if skip else kind, "" if skip else None, shortcut, None, None, False]


@cache
def _last_row(rule: int, is_empty: bool = False) -> _Row:
    """One with no moves, for a match whose end is known. Rule 0 ends an ERROR token."""
    return [*[None] * _SINGLE, *_last_columns(rule)[:-1], is_empty]


@cache
def _link_rows() -> tuple[list[_Row], list[list[list[_Row]]]]:
    """The rows by state; and by entry and the code before, the rows after a token's first code."""
    rows: list[_Row] = [[] for _ in _MOVES]
    targets = [None, *rows[1:]]
    columns = {
        accept: _last_columns(accept if 0 < accept < len(_RULES) else None)
        for accept in set(_ACCEPTS)
    }
    for row, moves, accept in zip(rows, _MOVES, _ACCEPTS):
        row += [targets[state] for state in moves] + columns[accept]
    for state, lookaround in _LOOKAROUNDS.items():
        rows[state][_LOOKAROUND] = lookaround
    for state, steps in _RUNS.items():  # Unroll the loop, and end it with a jump.
        row, loops = rows[state], [target == state for target in _MOVES[state]]
        following = rows[0][:]
        following[_RUN] = (bytes(not loop for loop in loops).ljust(256), row)
        for _ in range(steps):
            unrolled = [following if loop else ahead for loop, ahead in zip(loops, row)]
            following = unrolled + row[_SINGLE:]
        row[:] = following
    single = cache(lambda state: [*rows[state][:_SINGLE], True, *rows[state][_KIND:]])

    @cache
    def first(start: int) -> list[_Row]:
        empty = _ACCEPTS_BY_NEXT.get(start, [_ACCEPTS[start]] * _END)[:_END]
        return [
            _last_row(rule, True) if rule and target < 2 else single(target)
            for target, rule in zip(_MOVES[start], [*empty, 0])
        ]

    return rows, [list(map(first, starts)) for starts in _STARTS[:_NONEMPTY_ENTRY]]
