"""From bytes to codes."""

from collections.abc import Sequence

from lexgen.runtime.tables.dfa import _BYTE_CODES, _WIDE, _codes_below

_Text = bytes
_as_bytes = bytes
_WIDE_CODES = list(map(ord, _codes_below(256)))


def _as_text(text: str) -> bytes:
    return text.encode("latin-1")


def _as_str(text: bytes) -> str:
    return text.decode("latin-1")


def _classify(text: bytes) -> Sequence[int]:
    return [_WIDE_CODES[byte] for byte in text] if _WIDE else text.translate(_BYTE_CODES)


def _checked(text: object) -> bytes:
    """Never a subclass, whose methods could do anything."""
    if isinstance(text, (bytes, bytearray, memoryview)):
        return text if type(text) is bytes else bytes(memoryview(text))
    advice = '; encode it, or open the file with "rb"' if isinstance(text, str) else ""
    raise TypeError(f"expected bytes, not {type(text).__name__}{advice}")
