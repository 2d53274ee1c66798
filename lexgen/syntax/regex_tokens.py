"""Cuts a regex into the tokens of regex.lark. Flags end here: they are applied to each atom."""

import string
from collections.abc import Iterator
from typing import NamedTuple

from lexgen.diagnostics import Problem
from lexgen.patterns import boundary
from lexgen.patterns.tree import Assertion, Chars, Choice, Lookaround, Pattern, Sequence
from lexgen.syntax.classes import EXACTLY_RE, Flags, read_class, read_class_escape, single
from lexgen.syntax.escapes import Reader, check_nesting, read_bounds, read_escape
from lexgen.text.charset import CharSet


class Quantifier(NamedTuple):
    least: int
    most: int | None
    lazy: bool


class RegexToken(NamedTuple):
    terminal: str
    offset: int
    value: Pattern | Quantifier | str | None = None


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
_REFUSED_GROUPS = {
    "?P=": _BACK_REFERENCE,
    "?(": ("a conditional", "write both cases out as alternatives: <a>|a for (<)?a(?(1)>)"),
    "?>": ("an atomic group", "use (?:...); the scanner never backtracks inside a token"),
}


def _unsupported(what: str, hint: str, offset: int) -> Problem:
    return Problem("unsupported", f"{what} cannot be made into an automaton", offset, hint)


def _line_anchor(char: str, flags: Flags, offset: int) -> Pattern:
    if "m" in flags and EXACTLY_RE in flags:
        return Assertion(boundary.AFTER_LF if char == "^" else boundary.BEFORE_LF, offset)
    if "m" in flags:
        return Assertion(boundary.LINE_START if char == "^" else boundary.LINE_END, offset)
    if char == "^":
        return Assertion(boundary.TEXT_START, offset)
    return Choice((Assertion(boundary.TEXT_END, offset), Lookaround(_LAST_LF, False, offset)))


class RegexScanner:
    """An iterable of tokens in which the parentheses balance."""

    def __init__(self, reader: Reader, flags: Flags) -> None:
        self._reader = reader
        self._flags = flags | {"a"} if reader.binary else flags
        self._groups: list[tuple[int, Flags]] = []  # Each open group's place and outer flags.
        self._started = False

    def __iter__(self) -> Iterator[RegexToken]:
        while self._reader.peek():
            if token := self._token():
                self._started = True
                yield token
        if self._groups:
            hint = r"close it with ), or write \( for a parenthesis; a slash is always \/"
            raise Problem("unclosed", "this group is never closed", self._groups[-1][0], hint)

    def _token(self) -> RegexToken | None:
        reader, offset = self._reader, self._reader.offset
        if "x" in self._flags:
            if reader.take_while(string.whitespace):
                return None
            if reader.accept("#"):
                if reader.take_until("\n") is None:
                    reader.index = len(reader.text)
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
            return RegexToken("_BAR", offset)
        if not self._groups:
            raise Problem("syntax", "this ) closes no group", offset, r"write \) for a parenthesis")
        self._flags = self._groups.pop()[1]
        return RegexToken("_CLOSE", offset)

    def _quantifier(self) -> Quantifier | None:
        reader, index, offset = self._reader, self._reader.index, self._reader.offset
        if reader.take() == "{":
            inside = reader.take_while(string.digits + ",")
            if not inside or inside.count(",") > 1 or not reader.accept("}"):
                reader.index = index  # As in `re`, a brace that starts no count is itself.
                return None
        least, most = read_bounds(reader.text[index : reader.index], offset)
        if reader.accept("+"):
            hint = "drop the last +; the scanner never backtracks inside a token"
            raise _unsupported("a possessive repeat", hint, offset)
        return Quantifier(least, most, reader.accept("?"))

    def _atom(self, offset: int) -> Pattern:
        reader, flags = self._reader, self._flags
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
            return Assertion(boundary.word_boundary("a" in flags, reader.take() == "B"), offset)
        digits = reader.peek(3)
        is_octal = len(digits) == 3 and set(digits) <= set(string.octdigits)
        if "1" <= digits[:1] <= "9" and not is_octal:
            raise _unsupported(*_BACK_REFERENCE, offset)
        chars = read_class_escape(reader, flags)
        return single(read_escape(reader), flags) if chars is None else Chars(chars)

    def _open(self, offset: int) -> RegexToken | None:
        reader, outer = self._reader, self._flags
        for opener, refusal in _REFUSED_GROUPS.items():
            if reader.accept(opener):
                raise _unsupported(*refusal, offset)
        if reader.accept("?#"):
            self._skip_comment(offset)
            return None
        look = next((mark for mark in ("=", "!", "<=", "<!") if reader.accept("?" + mark)), None)
        token = RegexToken("LOOKAROUND", offset, look) if look else RegexToken("_OPEN", offset)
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
        while (char := self._reader.take()) != ")":
            if not char:
                raise Problem("unclosed", "this comment is never closed", offset, "end it with )")
            self._reader.take(char == "\\")

    def _read_flags(self, offset: int) -> bool:
        """Apply the flags of `(?i)` or `(?i-s:`, and tell whether they open a group."""
        reader = self._reader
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
