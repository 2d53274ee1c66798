"""This spec has no captures."""

from lexgen.runtime.tables.text_str import _Text

_GROUPS: dict[int, object] = {}
_Tried = dict[object, object]


def _spans(
    rule: int, text: _Text, start: int, end: int, memo: object = None
) -> dict[str, tuple[int, int]]:
    return {}
