"""Captures, found by backtracking with a memo, and so in linear time."""

from __future__ import annotations

from typing import Optional

from lexgen.runtime.tables import _CAPTURE_MOVES, _END, _GROUPS, _GUARDS
from lexgen.runtime.text_str import _classify, _Text

_Slots = dict[int, int]  # Their offsets. Slot 2n is where capture n starts, and 2n + 1 its end.
_Tried = dict[
    tuple[int, int], Optional[_Slots]
]  # By state and offset, what a path from there sets.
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
    """The slots that a guard or a lookaround sets, or None if it fails."""
    word, number, behind = test
    if word == "guard":
        return {} if _GUARDS[number][_code_at(text, at - 1)] >> _code_at(text, at) & 1 else None
    found = _search(text, number, at - behind, -1, memo) if at >= behind else None
    return found if word == "if" else {} if found is None else None


def _spans(
    rule: int, text: _Text, start: int, end: int, memo: _Tried | None = None
) -> dict[str, tuple[int, int]]:
    """Where each capture of a rule lies in its match, or (-1, -1)."""
    state, names = _GROUPS.get(rule, (0, {}))
    found = _search(text, state, start, end, {} if memo is None else memo) or {}
    return {name: (found.get(slot, -1), found.get(slot + 1, -1)) for name, slot in names.items()}
