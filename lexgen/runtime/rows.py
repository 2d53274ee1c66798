"""The DFA as the fast path in Python follows it."""

from __future__ import annotations

from functools import cache
from typing import Any, Optional

from lexgen.runtime.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES, _STARTS
from lexgen.runtime.tables import _END, _LOOKAROUNDS, _MODES, _RULES, _RUNS

# A row is a state as a list. By code it holds the next row itself, or None where the token ends.
# The columns after those say what to do then.
_SINGLE = _END + 1  # Whether the token is known to be one character long.
_KIND = _END + 2  # The kind of a plain token; "" to drop it; None if there is more to do.
_KIND_OR_SKIPPED = _END + 3  # The same when skipped tokens are kept.
_LINE_START = 2  # So much further on are those two for a line's first token.
_SHORTCUT = _END + 6  # The rule's actions, or the lookaround; None for the slow path.
_RUN = _END + 7  # For a run: a table that marks the codes that end it, and the row after it.
_IS_EMPTY = _END + 8  # Whether the match ended before the code that led here.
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
        return [False, None, None, None, None, None, None, False]
    kind, actions = _RULES[accept]
    if actions == (("skip", None),):
        return [False, "", kind, "", None, shortcut, None, False]
    return [False, *[None if actions else kind] * 2, None, None, shortcut, None, False]


@cache
def _last_row(rule: int, is_empty: bool = False) -> _Row:
    """One with no moves, for a match whose end is known."""
    return [*[None] * _SINGLE, *_last_columns(rule)[:-1], is_empty]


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

    @cache
    def first(start: int) -> list[_Row]:
        empty = _ACCEPTS_BY_NEXT.get(start, [_ACCEPTS[start]] * _END)[:_END]
        return [
            _last_row(rule, True) if rule and target < 2 else single(target)
            for target, rule in zip(_MOVES[start], [*empty, 0])
        ]

    return rows, [list(map(first, starts)) for starts in _STARTS[: len(_MODES)]]
