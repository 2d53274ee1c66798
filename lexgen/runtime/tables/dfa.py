"""The DFA, unpacked."""

from lexgen.runtime.tables.spec import _END, _PACKED, _PACKED_BY_NEXT, _RULES, KINDS
from lexgen.runtime.tables.unpacking import _numbers, _rows

_MOVES = _rows(_END + 1, _PACKED["moves"])
_STARTS = _rows(_END + 1, _PACKED["starts"])[1:]
_ACCEPTS = _numbers(_PACKED["accepts"])
_ACCEPTS_BY_NEXT = {state: _numbers(row) for state, row in _PACKED_BY_NEXT.items()}
_RANGE_STARTS = [int(item.split(":")[0], 16) for item in _PACKED["ranges"].split()]
_RANGE_CODES = [int(item.split(":")[1]) for item in _PACKED["ranges"].split()]
_ERRORS = [next((str(v) for name, v in rule.actions if name == "error"), None) for rule in _RULES]
_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
_WIDE = _END > 255  # Whether a code may not fit in a byte.


def _codes_below(stop: int) -> str:
    """The code of each character below `stop`, as a table for `translate`."""
    bounds = [min(first, stop) for first in _RANGE_STARTS] + [stop]
    return "".join(chr(c) * (bounds[at + 1] - bounds[at]) for at, c in enumerate(_RANGE_CODES))


_BYTE_CODES = b"" if _WIDE else _codes_below(256).encode("latin-1")
