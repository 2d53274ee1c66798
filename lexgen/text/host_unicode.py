"""Shorthands and letter case as the running Python's `re` has them.

An adapter promises its library's own tokens, so it cannot use the newer or older data of lexgen.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache

from lexgen.text.charset import MAX_CHAR, CharSet
from lexgen.text.unicode import Cases

EMPTY_TEXT_IS_NO_BOUNDARY = bool(re.match(r"\B", ""))  # It is, from Python 3.14 on.

_PLANE, _ROW = 0x10000, 0x100


@cache
def _all_characters() -> str:
    """Written as UTF-32 one byte position at a time, which is far faster than `chr`."""
    planes = (MAX_CHAR + 1) // _PLANE
    data = bytearray(4 * planes * _PLANE)
    data[0::4] = bytes(range(_ROW)) * _ROW * planes
    data[1::4] = b"".join(bytes([row]) * _ROW for row in range(_ROW)) * planes
    data[2::4] = b"".join(bytes([plane]) * _PLANE for plane in range(planes))
    data[4 * 0xD800 : 4 * 0xE000] = bytes(4 * 0x800)  # Surrogates are in no class, like NUL.
    return data.decode("utf-32-le")


@cache
def shorthand(letter: str) -> CharSet:
    """The characters of `\\d`, `\\s` or `\\w`."""
    runs = re.finditer(rf"\{letter}\{letter}*", _all_characters())
    return CharSet(tuple(run.span() for run in runs))


@cache
def _cases() -> Cases:
    """To `re`, two characters are alike if their lower cases have the same upper case."""
    text, groups = _all_characters(), defaultdict(list)
    for row in (text[first : first + _ROW] for first in range(0, len(text), _ROW)):
        if not (row + "a").islower() or not (row + "A").isupper():  # Most have no cased letter.
            for char in (char for char in row if char.lower() != char or char.upper() != char):
                groups[char.lower()[0].upper()].append(ord(char))
    return Cases(groups.values())


@lru_cache(maxsize=4096)
def fold_case(chars: CharSet) -> CharSet:
    return _cases().fold(chars)
