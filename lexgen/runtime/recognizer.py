"""Judging whole texts."""

from __future__ import annotations

from typing import NamedTuple

from lexgen.runtime.captures import _spans
from lexgen.runtime.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _BYTE_CODES, _ERRORS, _MOVES, _WIDE
from lexgen.runtime.extension import _LOOP
from lexgen.runtime.tables import _END, _PACKED, _PHRASES, _RULES, _WHOLE_START, Kind
from lexgen.runtime.text_str import _as_bytes, _checked, _classify, _Text
from lexgen.runtime.unpacking import _numbers

_EXPECTED = _numbers(_PACKED["expected"])
# By state, the rule that matches if the text ends there, and whether that accepts the text.
_FINAL = [_ACCEPTS_BY_NEXT.get(state, {_END: rule})[_END] for state, rule in enumerate(_ACCEPTS)]
_VALID = [0 < rule < len(_RULES) and _ERRORS[rule] is None for rule in _FINAL]


class Rejection(NamedTuple):
    """Why a text is not accepted.

    `offset` is the length of its longest prefix that some accepted text starts with, `found` the
    character there or None at the end, and `expected` what could stand there, in words.
    """

    offset: int
    found: _Text | None
    expected: str
    message: str

    def __str__(self) -> str:
        return self.message


def _show(text: _Text) -> str:
    """The start of a text, quoted for a message."""
    return repr(text[:20]).removeprefix("b") + ("..." if len(text) > 20 else "")


def _expecting(phrase: int, at_start: bool) -> str:
    is_useless = at_start and len(_PHRASES[phrase]) > 60  # It lists how any token can begin.
    return f": expected {_PHRASES[phrase]}" if phrase and not is_useless else ""


def _whole_rule(text: _Text) -> int:
    if _LOOP is not None:
        rule: int = _LOOP.whole_rule(_checked(text))
        return rule
    state = _WHOLE_START
    for code in _classify(_checked(text)):
        state = _MOVES[state][code]
    return _FINAL[state]


def recognize(text: _Text) -> Kind | None:
    """The kind of the earliest rule that matches the whole text, or None."""
    rule = _whole_rule(text)
    return _RULES[rule].kind if rule and _ERRORS[rule] is None else None


def accepts(text: _Text) -> bool:
    """Whether `recognize` gives a kind."""
    # The usual cases are written out, since a call costs as much as a short text.
    if _LOOP is not None and type(text) is _Text and _WHOLE_START:
        accepted: bool = _LOOP.accepts(text)
        return accepted
    if type(text) is _Text and not _WIDE and text.isascii() and _WHOLE_START:
        state, moves = _WHOLE_START, _MOVES
        for code in _as_bytes(text).translate(_BYTE_CODES):
            state = moves[state][code]
        return _VALID[state]
    return recognize(text) is not None


def groupdict(text: _Text) -> dict[str, _Text | None] | None:
    """The captures of the rule that `recognize` finds, by name. None if the text is rejected."""
    if not (rule := _whole_rule(text := _checked(text))) or _ERRORS[rule] is not None:
        return None
    spans = _spans(rule, text, 0, len(text)).items()
    return {name: text[start:end] if end >= 0 else None for name, (start, end) in spans}


def explain(text: _Text) -> Rejection | None:
    """None if the text is accepted, else where it goes wrong and what could stand there."""
    if accepts(text):
        return None
    text, state, offset = _checked(text), _WHOLE_START, 0
    for code in _classify(text):
        if not _EXPECTED[_MOVES[state][code]]:
            break
        state = _MOVES[state][code]
        offset += 1
    found = text[offset : offset + 1] or None
    what = _show(found) if found else "end of the text"
    message = f"unexpected {what} at column {offset + 1}" + _expecting(_EXPECTED[state], not offset)
    message = _ERRORS[_whole_rule(text)] or message
    return Rejection(offset, found, _PHRASES[_EXPECTED[state]], message)
