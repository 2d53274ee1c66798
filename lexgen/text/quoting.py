"""A user's text, written so that it stays text in a terminal, a comment or a literal."""

import unicodedata
from collections.abc import Sequence

from lexgen.text import unicode

_CONTEXT = 60  # Characters of a long line that are shown on each side of the caret.
_SHORT_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}


def escape(char: str) -> str:
    """A character as an escape that both Python and a spec understand."""
    point = ord(char)
    if point < 0x100:
        return _SHORT_ESCAPES.get(char, f"\\x{point:02x}")
    return f"\\u{point:04x}" if point < 0x10000 else f"\\U{point:08x}"


def visible(text: str) -> str:
    """The text with an escape for each character that does not show as itself."""
    if text.isascii() and text.isprintable():
        return text
    printable = unicode.printable()
    return "".join(char if ord(char) in printable else escape(char) for char in text)


def quote(text: str, mark: str = "'") -> str:
    """A Python literal. Unlike `repr`, it is the same on every Python version."""
    if mark in text and (other := "'\"".replace(mark, "")) not in text:
        mark = other
    return mark + visible(text.replace("\\", "\\\\").replace(mark, "\\" + mark)) + mark


def clip(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def cells(text: str) -> int:
    """The width of a printable text in a terminal."""
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def point_at(line: str, index: int) -> tuple[str, str]:
    """A line made safe to print, clipped if long, and a caret under the character at `index`."""
    line = line.replace("\t", " ")
    before = visible(line[max(0, index - _CONTEXT) : index])
    after = visible(line[index : index + _CONTEXT])
    before = ("..." if index > _CONTEXT else "") + before
    after += "..." if len(line) > index + _CONTEXT else ""
    return before + after, " " * cells(before) + "^"


def listing(items: list[str], conjunction: str = "or") -> str:
    """`a`, `a or b`, `a, b or c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(items: Sequence[str], most: int) -> str:
    """`a, b and c`, or `a, b and 1,000 others`."""
    others = [f"{len(items) - most:,} others"] if len(items) > most else []
    return listing([*items[:most], *others], "and")


def counted(count: int, noun: str) -> str:
    """`1 state`, `1,000 states`."""
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"
