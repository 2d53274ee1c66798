"""From characters to codes."""

from collections.abc import Sequence
from functools import cache

from lexgen.runtime.tables.dfa import _BYTE_CODES, _RANGE_CODES, _RANGE_STARTS, _WIDE, _codes_below

_Text = str
_as_text, _as_str, _as_bytes = str, str, str.encode
# Whether every character beyond ASCII has the same code as the "?" that replaces it.
_ASCII_ONLY = _RANGE_STARTS[-1] <= 0x80 and _RANGE_CODES[-1] == ord(_codes_below(64)[ord("?")])


@cache
def _all_codes() -> str:
    return _codes_below(0x110000)


def _classify(text: str) -> Sequence[int]:
    if _WIDE:
        return list(map(ord, text.translate(_all_codes())))
    rough = text.encode("ascii", "replace")
    if _ASCII_ONLY or text.isascii():
        return rough.translate(_BYTE_CODES)
    table = _all_codes()
    if rough.count(b"?") * 8 > len(text):
        return text.translate(table).encode("latin-1")
    codes, at = bytearray(rough.translate(_BYTE_CODES)), -1  # Mostly right: mend each "?".
    while (at := rough.find(b"?", at + 1)) >= 0:
        codes[at] = ord(table[ord(text[at])])
    return bytes(codes)


def _checked(text: object) -> str:
    """Never a subclass, whose methods could do anything."""
    if isinstance(text, str):
        return text if type(text) is str else str.__str__(text)
    advice = "; decode it, or open the file as text" if isinstance(text, bytes) else ""
    raise TypeError(f"expected str, not {type(text).__name__}{advice}")
