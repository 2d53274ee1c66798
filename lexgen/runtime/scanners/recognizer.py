"""Recognizing whole texts."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import NamedTuple

from lexgen.runtime.driver.one_token import _DFA_DECIDES, _deciding_rule, _last_match, _token_fault
from lexgen.runtime.matching.captures import _spans
from lexgen.runtime.matching.whole_by_dfa import _viable_prefix
from lexgen.runtime.tables.dfa import _ERRORS, _KIND_NUMBERS
from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.spec import _PHRASES, _RULES, Kind
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.wording import _expecting, _show

_WHOLE_LOOP = _LOOP if _DFA_DECIDES else None
# By rule, the kind of a whole text that it matches, or None if that is no success.
_VERDICTS = [
    None,
    *(r.kind if error is None else None for r, error in zip(_RULES[1:], _ERRORS[1:])),
]
_VERDICT_NUMBERS = [_KIND_NUMBERS[kind or "ERROR"] for kind in _VERDICTS]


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


def recognize(text: _Text) -> Kind | None:
    """The kind of the earliest rule that matches the whole text, or None."""
    if _WHOLE_LOOP is not None and type(text) is _Text:
        return _VERDICTS[_WHOLE_LOOP.whole_rule(text)]
    return _VERDICTS[_deciding_rule(text)]


def accepts(text: _Text) -> bool:
    """Whether `recognize` gives a kind."""
    if _WHOLE_LOOP is not None and type(text) is _Text:
        return _WHOLE_LOOP.accepts(text)
    return _VERDICTS[_deciding_rule(text)] is not None


def recognize_all(texts: Iterable[_Text]) -> array[int]:
    """For each text, the index in KINDS of its kind. That is ERROR's if it is rejected."""
    if isinstance(texts, (str, bytes)):
        raise TypeError("expected many texts; for one, call recognize")
    kinds: array[int] = array("i", [_KIND_NUMBERS["ERROR"]])
    # lexgen's adapter for Arrow gives a column whose texts need not become objects.
    if _WHOLE_LOOP is not None and (layout := getattr(texts, "arrow_layout", None)):
        buffers, width, first, count = layout
        kinds *= count
        _WHOLE_LOOP.recognize_column(buffers, width, first, kinds)
        return kinds
    texts = tuple(texts)
    kinds *= len(texts)
    if _WHOLE_LOOP is not None and _WHOLE_LOOP.recognize_texts(texts, kinds):
        return kinds
    return array("i", [_VERDICT_NUMBERS[rule] for rule in map(_deciding_rule, texts)])


def groupdict(text: _Text) -> dict[str, _Text | None] | None:
    """The captures of the rule that `recognize` finds, by name. None if the text is rejected."""
    text = text if type(text) is _Text else _checked(text)
    rule = _deciding_rule(text) if _WHOLE_LOOP is None else _WHOLE_LOOP.whole_rule(text)
    if _VERDICTS[rule] is None:
        return None
    start, end = _last_match(text)
    if _LOOP is not None and (found := _LOOP.groupdict(rule, text, start, end, None)) is not None:
        return found
    spans = _spans(rule, text, start, end).items()
    return {name: text[start:end] if end >= 0 else None for name, (start, end) in spans}


def explain(text: _Text) -> Rejection | None:
    """None if the text is accepted, else where it goes wrong and what could stand there."""
    if accepts(text):
        return None
    offset, phrase = _viable_prefix(text := _checked(text))
    error = _ERRORS[_deciding_rule(text)]
    if (fault := _token_fault(text)) and fault[0] >= offset:
        (offset, error), phrase = fault, 0
    found = text[offset : offset + 1] or None
    what = _show(found) if found else "end of the text"
    message = f"unexpected {what} at column {offset + 1}" + _expecting(phrase, not offset)
    return Rejection(offset, found, _PHRASES[phrase], error or message)
