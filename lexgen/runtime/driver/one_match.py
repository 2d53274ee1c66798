"""A whole text is valid only as one match, since no rule that can start it does more."""

from __future__ import annotations

from lexgen.runtime.matching.whole_by_dfa import _whole_rule
from lexgen.runtime.tables.spec import _WHOLE_START
from lexgen.runtime.tables.text_str import _Text

_DFA_DECIDES = bool(_WHOLE_START)
_deciding_rule = _whole_rule


def _last_match(text: _Text) -> tuple[int, int]:
    return 0, len(text)


def _token_fault(text: _Text) -> tuple[int, str | None] | None:
    return None
