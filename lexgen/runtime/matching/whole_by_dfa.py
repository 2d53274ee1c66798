"""A whole text, read by the DFA alone."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from lexgen.runtime.tables.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _BYTE_CODES, _MOVES, _WIDE
from lexgen.runtime.tables.spec import _END, _PACKED, _RULES, _WHOLE_START
from lexgen.runtime.tables.text_str import _as_bytes, _checked, _classify, _Text
from lexgen.runtime.tables.unpacking import _numbers

# By state, the rule that matches if the text ends there. Higher accepts are those of lookarounds.
_FINAL = [_ACCEPTS_BY_NEXT.get(state, {_END: rule})[_END] for state, rule in enumerate(_ACCEPTS)]
_FINAL = [rule if rule < len(_RULES) else 0 for rule in _FINAL]


def _whole_rule(text: _Text) -> int:
    """The earliest rule that matches all of a text, or 0."""
    # The usual text goes without `_classify`, since a call costs as much as a short text.
    if type(text) is _Text and not _WIDE and text.isascii():
        codes: Sequence[int] = _as_bytes(text).translate(_BYTE_CODES)
    else:
        codes = _classify(_checked(text))
    state, moves = _WHOLE_START, _MOVES
    for code in codes:
        state = moves[state][code]
    return _FINAL[state]


@cache
def _expected() -> list[int]:
    return _numbers(_PACKED["expected"])


def _viable_prefix(text: _Text) -> tuple[int, int]:
    """How much of a text some accepted one starts with, and the phrase for what may follow."""
    expected, state, length = _expected(), _WHOLE_START, 0
    for code in _classify(text):
        if not expected[_MOVES[state][code]]:
            break
        state = _MOVES[state][code]
        length += 1
    return length, expected[state]
