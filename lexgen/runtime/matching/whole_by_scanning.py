"""No DFA of a sensible size holds this spec's lookarounds, so a whole text is scanned."""

from __future__ import annotations

from lexgen.runtime.matching.matcher import _Matcher
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.buffer import _Buffer


def _whole_rule(text: _Text) -> int:
    rule, end, _, _ = _Matcher(_Buffer(text := _checked(text))).match_now(0, 0)
    return rule if end == len(text) else 0


def _viable_prefix(text: _Text) -> tuple[int, int]:
    _, _, stop, _ = _Matcher(_Buffer(text)).match_now(0, 0)
    return stop, 0
