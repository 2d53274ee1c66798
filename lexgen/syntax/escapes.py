"""Reading text a character at a time, and the escapes that literals and regexes share."""

import string
import unicodedata
from dataclasses import dataclass

from lexgen import limits
from lexgen.errors.diagnostics import Problem
from lexgen.text.charset import BYTES, MAX_CHAR, UNICODE, CharSet
from lexgen.text.quoting import clip, quote

_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}


@dataclass
class Reader:
    """A position in the inside of a literal or a regex, which starts at `origin` in the spec."""

    text: str
    origin: int
    binary: bool
    index: int = 0

    @property
    def offset(self) -> int:
        return self.origin + self.index

    @property
    def universe(self) -> CharSet:
        return BYTES if self.binary else UNICODE

    def peek(self, count: int = 1) -> str:
        return self.text[self.index : self.index + count]

    def take(self, count: int = 1) -> str:
        taken = self.peek(count)
        self.index += len(taken)
        return taken

    def accept(self, wanted: str) -> bool:
        found = self.text.startswith(wanted, self.index)
        self.index += len(wanted) if found else 0
        return found

    def take_while(self, allowed: str, most: int = limits.SPEC_BYTES) -> str:
        first = self.index
        while self.index - first < most and (char := self.peek()) and char in allowed:
            self.index += 1
        return self.text[first : self.index]

    def take_until(self, closer: str) -> str | None:
        """The text before the next `closer`, which is passed too; None if there is none."""
        end = self.text.find(closer, self.index)
        if end < 0:
            return None
        return self.take(end - self.index + len(closer))[: -len(closer)]

    def plain(self) -> str:
        """One character that stands for itself."""
        char = self.take()
        if self.binary and not char.isascii():
            spelling = "".join(f"\\x{byte:02x}" for byte in char.encode(errors="replace"))
            message = f"{quote(char)} is not ASCII, and this spec matches bytes"
            raise Problem("not-a-byte", message, self.offset - 1, f"in UTF-8 it is {spelling}")
        return char


def read_escape(reader: Reader) -> str:
    """The character that an escape stands for. The reader has just passed the backslash."""
    start, letter = reader.offset - 1, reader.peek()
    if not letter:
        raise Problem("bad-escape", "the pattern ends in a backslash", start, r"write \\ for one")
    if letter not in string.ascii_letters + string.digits:
        return reader.plain()
    if letter in string.octdigits:
        point = int(reader.take_while(string.octdigits, 3), 8)
        if point > 0xFF:
            raise Problem("bad-escape", r"an octal escape ends at \377", start, r"use \uXXXX")
        return chr(point)
    reader.take()
    if letter in _CONTROLS:
        return _CONTROLS[letter]
    if letter not in "xuUN":
        hint = rf"write \\{letter} for a backslash and {letter}"
        raise Problem("bad-escape", f"\\{letter} is no escape", start, hint)
    point = _named(reader, start) if letter == "N" else _hexadecimal(reader, letter, start)
    if reader.binary and point not in BYTES:
        hint = r"spell out its bytes, as in \xc3\xa9"
        raise Problem("not-a-byte", f"U+{point:04X} does not fit in a byte", start, hint)
    return chr(point)


def _hexadecimal(reader: Reader, letter: str, start: int) -> int:
    count = _HEX_DIGITS[letter]
    digits = reader.take_while(string.hexdigits, count)
    if len(digits) < count:
        message = f"\\{letter} needs {count} hexadecimal digits"
        raise Problem("bad-escape", message, start, f"'A' is \\{letter}{0x41:0{count}x}")
    if int(digits, 16) > MAX_CHAR:
        raise Problem(
            "bad-escape", f"\\U{digits} is no character", start, r"the last is \U0010ffff"
        )
    return int(digits, 16)


def _named(reader: Reader, start: int) -> int:
    name = reader.accept("{") and reader.take_until("}")
    try:
        return ord(unicodedata.lookup(name or ""))
    except (KeyError, TypeError, UnicodeError):  # TypeError: the name is a sequence's.
        message = f"no character is named {quote(clip(name or ''))}"
        raise Problem("bad-escape", message, start, r"write it as in \N{EM DASH}") from None


def read_literal(reader: Reader) -> str:
    """The text of a quoted literal."""
    pieces = []
    while reader.peek():
        if not reader.accept("\\"):
            pieces.append(reader.plain())
        elif (letter := reader.peek()) in "\\'\"01234567xuUN" or letter in _CONTROLS:
            pieces.append(read_escape(reader))
        else:
            hint = rf"write \\{letter} for a backslash and {letter}, or a regex: /\{letter}/"
            message = f"\\{letter} is no escape in a literal"
            raise Problem("bad-escape", message, reader.offset - 1, hint)
    return "".join(pieces)


def read_count(digits: str, offset: int) -> int:
    """A repeat count."""
    digits = digits.lstrip("0") or "0"
    if len(digits) > 9 or int(digits) > limits.REPEAT_COUNT:
        message = f"the repeat count {clip(digits)} is above the limit of {limits.REPEAT_COUNT:,}"
        raise Problem("limit", message, offset, "use * or +, and check the length afterwards")
    return int(digits)


def read_bounds(text: str, offset: int) -> tuple[int, int | None]:
    """The least and the most of `*`, `+`, `?` or a count in braces."""
    if text in "*+?":
        return int(text == "+"), 1 if text == "?" else None
    low, comma, high = (part.strip() for part in text[1:-1].partition(","))
    least = read_count(low, offset)
    if not comma:
        return least, least
    most = read_count(high, offset) if high else None
    if most is not None and most < least:
        message = f"at least {least} and at most {most} cannot both hold"
        raise Problem("bad-repeat", message, offset, f"write {{{most},{least}}}")
    return least, most


def check_nesting(depth: int, offset: int) -> None:
    if depth > limits.NESTING:
        message = f"parentheses nest deeper than the limit of {limits.NESTING}"
        raise Problem("limit", message, offset, "move the inner part to a `let` fragment")
