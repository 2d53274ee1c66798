"""Captures, found by backtracking with a memo, and so in linear time."""

from __future__ import annotations

from typing import Any

from lexgen.runtime.tables import _CAPTURE_MOVES, _END, _GROUPS, _GUARDS
from lexgen.runtime.text_str import _classify, _Text


def _code_at(text: _Text, at: int) -> int:
    return _classify(text[at : at + 1])[0] if 0 <= at < len(text) else _END


def _search(text: _Text, state: int, start: int, end: int, memo: dict[Any, Any]) -> Any:
    """The slots of the preferred path to state 0 at `end`, or of a lookaround's to state 1.

    `memo` is for lookarounds, whose `end` is -1. It holds for every match in the text.
    """
    seen = memo if end < 0 else {}
    codes, found = _classify(text[start : max(start, end)]), None
    stack: list[Any] = [(state, start, None, None)]  # Also the slots set, and the step before.
    while stack and found is None:
        state, at, _, _ = step = stack.pop()
        if state < 2 or (state, at) in seen:
            found = {} if state == 1 or (state, at) == (0, end) else seen.get((state, at))
            continue
        seen[state, at] = None
        code = codes[at - start] if at < end else _code_at(text, at)
        for test, target, slots in _CAPTURE_MOVES[state]:
            if type(test) is not int:
                saved = dict.fromkeys(slots, at)
                if test is None or _holds(test, text, at, code, memo, saved):
                    stack.append((target, at, saved, step))
            elif test >> code & 1 and at != end:
                stack.append((target, at + 1, slots and dict.fromkeys(slots, at), step))
    while found is not None and step:
        state, at, saved, step = step
        if end < 0:
            memo[state, at] = found
        if saved:
            found = saved | found
    return found


def _holds(test: Any, text: _Text, at: int, code: int, memo: Any, saved: dict[int, int]) -> Any:
    word, argument = test
    if word == "guard":
        return _GUARDS[argument][_code_at(text, at - 1)] >> code & 1
    state, behind = argument
    found = _search(text, state, at - behind, -1, memo) if at >= behind else None
    saved.update(found or {})
    return (found is not None) == (word == "if")


def _spans(
    rule: int, text: _Text, start: int, end: int, memo: Any = None
) -> dict[str, tuple[int, int]]:
    """Where each capture of a rule lies in its match, or (-1, -1)."""
    state, names = _GROUPS.get(rule, (0, {}))
    found = _search(text, state, start, end, {} if memo is None else memo) or {}
    return {name: (found.get(slot, -1), found.get(slot + 1, -1)) for name, slot in names.items()}
