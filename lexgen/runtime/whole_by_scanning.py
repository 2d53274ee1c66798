"""No DFA of a sensible size holds this spec's lookarounds, so a whole text is scanned."""

from __future__ import annotations

from lexgen.runtime.dfa import _ERRORS
from lexgen.runtime.matcher import _Matcher
from lexgen.runtime.recognizer import Rejection, _show, recognize
from lexgen.runtime.text_str import _checked, _Text


def _scanned_rule(text: _Text) -> int:
    rule, end, _, _ = _Matcher(text := _checked(text), None).match_now(0, 0)
    return rule if end == len(text) else 0


def _explain_scanned(text: _Text) -> Rejection | None:
    if recognize(text) is not None:
        return None
    offset = _Matcher(text := _checked(text), None).match_now(0, 0)[2]
    found = text[offset : offset + 1] or None
    message = f"unexpected {_show(found) if found else 'end of the text'} at column {offset + 1}"
    return Rejection(offset, found, "", _ERRORS[_scanned_rule(text)] or message)


globals().update(_whole_rule=_scanned_rule, explain=_explain_scanned)
