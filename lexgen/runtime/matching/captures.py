"""Captures, found by backtracking with a memo, and so in linear time."""

from __future__ import annotations

from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Optional

from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.spec import _CAPTURE_MOVES, _END, _GROUPS, _LOOKS, _RULES
from lexgen.runtime.tables.text_str import _classify, _Text

if TYPE_CHECKING:
    from lexgen.runtime.tables.extension import _Loop

_Slots = dict[int, int]  # Their offsets. Slot 2n is where capture n starts, and 2n + 1 its end.
# By state and offset, what a path from there sets.
_Tried = dict[tuple[int, int], Optional[_Slots]]
# A state, its offset, the slots set on the way into it, and the step before.
_Trail = tuple[int, int, _Slots, Optional["_Trail"]]


def _code_at(text: _Text, at: int) -> int:
    return _classify(text[at : at + 1])[0] if 0 <= at < len(text) else _END


def _search(text: _Text, state: int, start: int, end: int, memo: _Tried) -> _Slots | None:
    """The slots of the preferred path to state 0 at `end`, or of a lookaround's to state 1.

    `memo` is for lookarounds, whose `end` is -1. It holds for every match in the text.
    """
    seen = memo if end < 0 else {}
    codes = _classify(text[start : max(start, end)])
    stack: list[_Trail] = [(state, start, {}, None)]
    while stack:
        state, at, _, _ = trail = stack.pop()
        if state == 1 or (state, at) == (0, end):
            return _slots_along(trail, {}, seen)
        if (state, at) in seen:
            if (rest := seen[state, at]) is not None:
                return _slots_along(trail, rest, seen)
            continue
        seen[state, at] = None
        code = codes[at - start] if at < end else _code_at(text, at)
        for test, target, slots in _CAPTURE_MOVES[state]:
            if not isinstance(test, int):
                if (inner := _passes(test, text, at, memo) if test else {}) is not None:
                    stack.append((target, at, dict.fromkeys(slots, at) | inner, trail))
            elif test >> code & 1 and at != end:
                stack.append((target, at + 1, dict.fromkeys(slots, at), trail))
    return None


def _slots_along(trail: _Trail, found: _Slots, seen: _Tried) -> _Slots:
    while True:
        state, at, saved, earlier = trail
        seen[state, at] = found
        if saved:
            found = saved | found
        if earlier is None:
            return found
        trail = earlier


def _passes(test: tuple[str, int, int], text: _Text, at: int, memo: _Tried) -> _Slots | None:
    """The slots that a look or a lookaround sets, or None if it fails."""
    word, number, behind = test
    if word == "look":
        return {} if _LOOKS[number][_code_at(text, at - 1)] >> _code_at(text, at) & 1 else None
    found = _search(text, number, at - behind, -1, memo) if at >= behind else None
    return found if word == "if" else {} if found is None else None


@cache
def _sole_steps() -> list[list[tuple[int, tuple[int, ...]] | None]]:
    """By state and code, the target and slots of the only move that there is inside a match."""

    def sole(state: int, code: int) -> tuple[int, tuple[int, ...]] | None:
        moves = [
            (test, target, slots)
            for test, target, slots in _CAPTURE_MOVES[state]
            if target and (not isinstance(test, int) or test >> code & 1)
        ]
        return moves[0][1:] if len(moves) == 1 and isinstance(moves[0][0], int) else None

    return [[sole(state, code) for code in range(_END)] for state in range(len(_CAPTURE_MOVES))]


def _spans(
    rule: int, text: _Text, start: int, end: int, memo: _Tried | None = None
) -> dict[str, tuple[int, int]]:
    """Where each capture of a rule lies in its match, or (-1, -1)."""
    if _LOOP is not None and (spans := _LOOP.spans(rule, text, start, end)) is not None:
        return spans
    state, names = _GROUPS.get(rule, (0, {}))
    found: _Slots = {}
    steps = _sole_steps()
    for code in _classify(text[start : max(start, end - 1)]):  # With no choice, nothing is kept.
        if (step := steps[state][code]) is None:
            break
        state, slots = step
        for slot in slots:
            found[slot] = start
        start += 1
    found |= _search(text, state, start, end, {} if memo is None else memo) or {}
    return {name: (found.get(slot, -1), found.get(slot + 1, -1)) for name, slot in names.items()}


def _link_captures(loop: _Loop) -> None:
    """Hand the NFA to C, with the preferred move first and a byte for each bit of a test."""

    @cache
    def flags(bits: int) -> bytes:
        return bytes(bits >> code & 1 for code in range(_END + 1))

    def typed(test: int | tuple[str, int, int] | None) -> tuple[int, bytes]:
        step, look, jump, lookaround = range(4)
        if not isinstance(test, tuple):
            return (jump, b"") if test is None else (step, flags(test))
        is_look = test[0] == "look"
        return (look, b"".join(map(flags, _LOOKS[test[1]]))) if is_look else (lookaround, b"")

    states = (tuple((*typed(m[0]), *m[1:]) for m in reversed(moves)) for moves in _CAPTURE_MOVES)
    groups = [_GROUPS.get(rule, (0, {})) for rule in range(len(_RULES))]
    flat = ((state, tuple(chain.from_iterable(names.items()))) for state, names in groups)
    slots = 2 + max(slot for _, names in groups for slot in names.values())
    loop.link_captures(tuple(states), tuple(flat), slots)


if _LOOP is not None:
    _link_captures(_LOOP)
