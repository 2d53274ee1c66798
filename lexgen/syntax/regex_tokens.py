"""Cuts a regex into tokens. Flags end here: they are applied to each atom."""

import re
import string
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from lexgen.errors.diagnostics import Problem
from lexgen.patterns import boundary
from lexgen.patterns.boundary import Boundary
from lexgen.patterns.tree import Assertion, Chars, Choice, Lookaround, Pattern, Sequence
from lexgen.syntax.classes import (
    EXACTLY_RE,
    HOST_UNICODE,
    Flags,
    read_class,
    read_class_escape,
    shorthand,
    single,
)
from lexgen.syntax.escapes import Reader, check_nesting, read_bounds, read_escape
from lexgen.text import host_unicode
from lexgen.text.charset import CharSet


class Quantifier(NamedTuple):
    least: int
    most: int | None
    lazy: bool


class RegexToken(NamedTuple):
    """A REPEAT or an OPEN with a pattern as its value puts that in the place of what it holds."""

    terminal: Literal["ATOM", "REPEAT", "BAR", "OPEN", "CAPTURE", "LOOKAROUND", "CLOSE"]
    offset: int
    value: Pattern | Quantifier | str | None = None


_FLAGS = {"a": re.ASCII, "i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}
_ANCHORS = {
    r"\A": boundary.TEXT_START,
    r"\Z": boundary.TEXT_END,
    r"\z": boundary.TEXT_END,
}
_LAST_LF = Sequence((Chars(CharSet.of("\n")), Assertion(boundary.TEXT_END, 0)))
_BACK_REFERENCE = (
    "a back-reference",
    """list the cases, as in /"[^"]*"|'[^']*'/, or label the part and close it with `-> until`""",
)
_POSSESSIVE = "a possessive repeat", "drop the last +; the scanner never backtracks inside a token"
_REFUSED_GROUPS = {
    "?P=": _BACK_REFERENCE,
    "?(": ("a conditional", "write both cases out as alternatives: <a>|a for (<)?a(?(1)>)"),
    "?>": ("an atomic group", "use (?:...); the scanner never backtracks inside a token"),
}


def flag_letters(flags: int) -> str:
    return "".join(letter for letter, flag in _FLAGS.items() if flags & flag)


def _line_anchor(char: str, flags: Flags, offset: int) -> Pattern:
    if "m" in flags and EXACTLY_RE in flags:
        return Assertion(boundary.AFTER_LF if char == "^" else boundary.BEFORE_LF, offset)
    if "m" in flags:
        return Assertion(boundary.LINE_START if char == "^" else boundary.LINE_END, offset)
    if char == "^":
        return Assertion(boundary.TEXT_START, offset)
    return Choice((Assertion(boundary.TEXT_END, offset), Lookaround(_LAST_LF, False, offset)))


@cache
def _word_boundary(flags: Flags, negated: bool) -> Boundary:
    found = boundary.word_boundary(shorthand("w", flags), negated)
    if negated and HOST_UNICODE in flags and not host_unicode.EMPTY_TEXT_IS_NO_BOUNDARY:
        return found & ~(boundary.TEXT_START & boundary.TEXT_END)
    return found


class RegexScanner:
    """An iterable of tokens in which the parentheses balance."""

    def __init__(self, reader: Reader, flags: Flags) -> None:
        self.reader = reader
        self._flags = flags | {"a"} if reader.binary else flags
        self._groups: list[tuple[int, Flags]] = []  # Each open group's place and outer flags.
        self._started = False

    def __iter__(self) -> Iterator[RegexToken]:
        while self.reader.peek():
            if token := self._token():
                self._started = True
                yield token
        if self._groups:
            hint = r"close it with ), or write \( for a parenthesis; a slash is always \/"
            raise Problem("unclosed", "this group is never closed", self._groups[-1][0], hint)

    def unsupported(self, what: str, hint: str, offset: int) -> Pattern:
        """What stands for a construct that is not regular. Only a subclass has an answer."""
        raise Problem("unsupported", f"{what} cannot be made into an automaton", offset, hint)

    def _token(self) -> RegexToken | None:
        reader, offset = self.reader, self.reader.offset
        if "x" in self._flags:
            if reader.take_while(string.whitespace):
                return None
            if reader.accept("#"):
                while (char := reader.take()) not in ("", "\n"):
                    reader.take(char == "\\" and EXACTLY_RE in self._flags)  # Even a line end.
                return None
        char = reader.peek()
        if char in "*+?{" and (quantifier := self._quantifier()):
            return RegexToken("REPEAT", offset, quantifier)
        if char not in "|()":
            return RegexToken("ATOM", offset, self._atom(offset))
        reader.take()
        if char == "(":
            return self._open(offset)
        if char == "|":
            return RegexToken("BAR", offset)
        if not self._groups:
            raise Problem("syntax", "this ) closes no group", offset, r"write \) for a parenthesis")
        self._flags = self._groups.pop()[1]
        return RegexToken("CLOSE", offset)

    def _quantifier(self) -> Quantifier | Pattern | None:
        reader, index, offset = self.reader, self.reader.index, self.reader.offset
        if reader.take() == "{":
            inside = reader.take_while(string.digits + ",")
            if not inside or inside.count(",") > 1 or not reader.accept("}"):
                reader.index = index  # As in `re`, a brace that starts no count is itself.
                return None
        least, most = read_bounds(reader.text[index : reader.index], offset)
        if reader.accept("+"):
            return self.unsupported(*_POSSESSIVE, offset)
        return Quantifier(least, most, reader.accept("?"))

    def _atom(self, offset: int) -> Pattern:
        reader, flags = self.reader, self._flags
        if reader.peek() not in "^$.[\\":
            return single(reader.plain(), flags)
        for spelling, anchor in _ANCHORS.items():
            if reader.accept(spelling):
                return Assertion(anchor, offset)
        char = reader.take()
        if char in "^$":
            return _line_anchor(char, flags, offset)
        if char == ".":
            return Chars(reader.universe - CharSet.of("" if "s" in flags else "\n"))
        if char == "[":
            return Chars(read_class(reader, flags))
        if reader.peek() in ("b", "B"):
            return Assertion(_word_boundary(flags, reader.take() == "B"), offset)
        digits = reader.peek(3)
        is_octal = len(digits) == 3 and set(digits) <= set(string.octdigits)
        if "1" <= digits[:1] <= "9" and not is_octal:
            reader.take_while(string.digits, 2)
            return self.unsupported(*_BACK_REFERENCE, offset)
        chars = read_class_escape(reader, flags)
        return single(read_escape(reader), flags) if chars is None else Chars(chars)

    def _open(self, offset: int) -> RegexToken | None:
        reader, outer = self.reader, self._flags
        for opener, refusal in _REFUSED_GROUPS.items():
            if reader.accept(opener):
                self._groups.append((offset, outer))
                token = RegexToken("OPEN", offset, self.unsupported(*refusal, offset))
                if opener == "?(":
                    reader.take_until(")")
                return token
        if reader.accept("?#"):
            self._skip_comment(offset)
            return None
        look = next((mark for mark in ("=", "!", "<=", "<!") if reader.accept("?" + mark)), None)
        token = RegexToken("LOOKAROUND", offset, look) if look else RegexToken("OPEN", offset)
        if look is None and reader.accept("?P<"):
            if not (name := reader.take_until(">") or "").isidentifier():
                hint = "write (?P<name>...)"
                raise Problem("syntax", "this group has no proper name", offset, hint)
            token = RegexToken("CAPTURE", offset, name)
        elif look is None and reader.accept("?") and not self._read_flags(offset):
            return None
        self._groups.append((offset, outer))
        check_nesting(len(self._groups), offset)
        return token

    def _skip_comment(self, offset: int) -> None:
        while (char := self.reader.take()) != ")":
            if not char:
                raise Problem("unclosed", "this comment is never closed", offset, "end it with )")
            self.reader.take(char == "\\")

    def _read_flags(self, offset: int) -> bool:
        """Apply the flags of `(?i)` or `(?i-s:`, and tell whether they open a group."""
        reader = self.reader
        added = reader.take_while(string.ascii_letters)
        removed = reader.take_while(string.ascii_letters) if reader.accept("-") else ""
        closer = reader.take()
        if closer != ":" and (closer != ")" or removed or not added):
            hint = "groups are (...), (?:...), (?P<name>...) and (?flags:...)"
            raise Problem("syntax", "this is no kind of group", offset, hint)
        allowed = set("aimsx" if reader.binary else "aimsux")
        if unknown := sorted(set(added) - allowed | set(removed) - set("imsx")):
            hint = "a, i, m, s and x can be turned on, and all but a off"
            raise Problem("unknown-flag", f"the flag {unknown[0]} cannot stand here", offset, hint)
        if closer == ")" and self._started:
            message = "flags for the whole regex must stand at its start"
            raise Problem("syntax", message, offset, f"for a part of it, write (?{added}:...)")
        self._flags = (self._flags | set(added)) - set(removed + ("a" if "u" in added else ""))
        return closer == ":"
