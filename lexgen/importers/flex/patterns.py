"""flex's patterns, as its manual defines them."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from lexgen import limits
from lexgen.errors.diagnostics import Problem
from lexgen.importers import expressions as ex
from lexgen.patterns.tree import Chars, Pattern
from lexgen.text import unicode
from lexgen.text.charset import ASCII, BYTES, NOTHING, UNICODE, CharSet

_ESCAPE = re.compile(r"\\(?:(?P<octal>[0-7]{1,3})|x(?P<hex>[0-9a-fA-F]{1,2})|(?P<other>[\s\S]))")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_HIGH = BYTES - ASCII


class NeedsBytes(Exception):
    """The patterns tell some bytes above 127 from others, so they cannot be taken as characters."""


class Flags(NamedTuple):
    i: bool = False
    s: bool = False
    x: bool = False


class Definitions(Protocol):
    def text_of(self, name: str) -> str | None: ...
    def named(self, name: str, offset: int, flags: Flags) -> Pattern: ...


@dataclass
class PatternReader:
    text: str
    at: int
    flags: Flags
    definitions: Definitions
    binary: bool
    dialect: str  # "flex"; "posix", where ab{2} is (ab){2}; or "lex".
    depth: int = 0
    is_in_context: bool = False
    spliced: int = 0  # How many characters splices have put in,
    shift: int = 0  # and how much longer they have made the text.

    def rule(self) -> tuple[bool, Pattern, Pattern | None]:
        """Whether it starts with ^, its pattern, and its trailing context."""
        self._splice()
        at_line_start, head, tail = self._accept(r"\^"), self.choice(), []
        if self._accept("/"):
            self.is_in_context = True
            tail.append(self.choice())
        tail += [ex.literal("\n")] * self._accept(r"\$")
        self.expect(r"(?=\s|\Z)", "a pattern cannot go on here")
        return at_line_start, head, ex.series(tail) if tail else None

    def _splice(self) -> bool:
        """flex puts no parentheses around some definitions, so their text is read in place."""
        use = re.compile(r"\{([A-Za-z_][\w-]*)\}(\s)?").match(self.text, self.at)
        if not use or not (text := self.definitions.text_of(use[1])):
            return False
        is_last = bool(use[2]) and self.is_in_context and not self.flags.x
        if not (self.dialect == "lex" or text.startswith("^") or text.endswith("$") or is_last):
            return False
        if self.spliced > limits.SPEC_BYTES // 100:
            raise Problem("cycle", f"{use[1]} names itself", self.offset, "use a start condition")
        self.text = self.text[: self.at] + text + self.text[use.end(1) + 1 :]
        self.spliced += len(text)
        self.shift += len(text) - len(use[1]) - 2
        return True

    @property
    def offset(self) -> int:
        """In the text as it was before any splice."""
        return max(0, self.at - self.shift)

    def choice(self) -> Pattern:
        options = [self._series()]
        while self._accept(r"\|"):
            options.append(self._series())
        return ex.choice(options)

    def _take(self, regex: str) -> re.Match[str] | None:
        if found := re.compile(regex).match(self.text, self.at):
            self.at = found.end()
        return found

    def _accept(self, regex: str) -> bool:
        return bool(self._take(regex))

    def expect(self, regex: str, message: str, offset: int | None = None) -> re.Match[str]:
        if found := self._take(regex):
            return found
        hint = "put a character that stands for itself in quotes, or \\ before it"
        raise Problem(
            "syntax", message, self.offset if offset is None else max(0, offset - self.shift), hint
        )

    def _series(self) -> Pattern:
        parts: list[Pattern] = []
        while True:
            self._take(r"(?:\(\?#[^)]*\)" + (r"|\s|/\*[\s\S]*?\*/)*" if self.flags.x else ")*"))
            if self._accept(r"(?=[\s|)/]|\Z|\$(?:\s|\Z))"):
                break
            if parts and (count := self._take(r"[*+?]|\{(\d{1,9})(,?)(\d{0,9})\}")):
                if self.dialect != "flex" and count[1]:
                    parts = [ex.series(parts)]
                if self.text[count.start() - 1] > "\x7f" and not self.binary:
                    raise NeedsBytes  # Only the character's last byte is repeated.
                parts.append(ex.repeat(parts.pop(), *_bounds(count)))
            elif not self._splice():
                parts.append(self._atom())
        if not parts:
            self.expect("(?!)", "a pattern is missing here")
        return ex.series(parts)

    def _atom(self) -> Pattern:
        start = self.at
        if group := self._take(r"\((?:\?([isx]*)-?([isx]*):)?"):
            return self._group(group[1] or "", group[2] or "", start)
        if name := self._take(r"\{([A-Za-z_][\w-]*)\}"):
            return self.definitions.named(name[1], start - self.shift, self.flags)
        if self._accept('"'):
            chars = []
            while not self._accept('"'):
                self.expect(r"(?=[^\n])", "this quote is never closed", start)
                chars.append(self._literal())
            return ex.series(Chars(self._cased(char, char)) for char in chars)
        if self._accept(r"(?=\[)"):
            members = self._class()
            while operator := self._take(r"\{([-+])\}(?=\[)"):
                members = members - self._class() if operator[1] == "-" else members | self._class()
            return Chars(members)
        if self._accept(r"\."):
            return Chars(self._universe - CharSet.of("" if self.flags.s else "\n"))
        self.expect(r"(?![*+?{}])", f"{self.text[start]} cannot stand here")
        return Chars(self._cased(char := self._literal(), char))

    @property
    def _universe(self) -> CharSet:
        return BYTES if self.binary else UNICODE

    def _cased(self, first: str, last: str) -> CharSet:
        """A range gets the other case only if both of its ends are letters."""
        ends = first + last
        has_case = self.flags.i and ends.isascii() and ends.isalpha()
        return CharSet.spanning(ends, ends.swapcase() if has_case else ends)

    def _group(self, on: str, off: str, start: int) -> Pattern:
        if self.depth > limits.NESTING // 4:
            raise Problem("limit", "these groups nest too deeply", start, "use definitions")
        flags = self.flags._replace(**dict.fromkeys(on, True) | dict.fromkeys(off, False))
        inner = replace(self, flags=flags, depth=self.depth + 1)
        found = inner.choice()
        self.text, self.at, self.spliced, self.shift = (
            inner.text,
            inner.at,
            inner.spliced,
            inner.shift,
        )
        self.expect(r"\)", "this ( is never closed", start)
        return found

    def _char(self) -> tuple[str, bool]:
        """The next one, and whether it is a byte above 127 that was given by its number."""
        if not (found := self._take(_ESCAPE.pattern)):
            return self.expect(r"[^\\]", "the file ends here")[0], False
        if found["other"]:
            return _ESCAPES.get(found["other"], found["other"]), False
        point = (int(found["octal"], 8) if found["octal"] else int(found["hex"], 16)) % 256
        return chr(point), point > 127

    def _literal(self) -> str:
        char, is_byte = self._char()
        if is_byte and not self.binary:
            raise NeedsBytes
        return char

    def _class(self) -> CharSet:
        start, universe = self.at, self._universe
        is_negated = self.expect(r"\[\^?", "")[0] == "[^"
        chars = numbered = NOTHING
        is_first = True
        while is_first or not self._accept(r"\]"):
            self.expect(r"(?=[^\n])", "this [ is never closed", start)
            is_first = False
            if posix := self._take(r"\[:(\^?)([A-Za-z]+):\]"):
                if (members := unicode.POSIX.get(posix[2].lower())) is None:
                    message = f"{posix[0]} is no class"
                    raise Problem("unknown-property", message, posix.start(), "check its spelling")
                if self.flags.i and posix[2].lower() in ("lower", "upper"):
                    members = universe if posix[1] else unicode.POSIX["alpha"]
                chars |= universe - members if posix[1] else members
                continue
            first, is_byte = last, is_last_byte = self._char()
            if self._accept(r"-(?!\])"):
                last, is_last_byte = self._char()
            if first > last:
                raise Problem(
                    "bad-range", "a range runs backwards", start, "write the lower end first"
                )
            if is_byte or is_last_byte:
                numbered |= CharSet.spanning(first + last)
            elif not (last.isascii() or self.binary):
                raise NeedsBytes  # The class holds each byte of the character.
            else:
                chars |= self._cased(first, last)
        if not (self.binary or numbered <= ASCII):
            if not numbered >= _HIGH:
                raise NeedsBytes
            numbered |= UNICODE - ASCII
        chars |= numbered
        return universe - chars if is_negated else chars


def _bounds(count: re.Match[str]) -> tuple[int, int | None]:
    if not count[1]:
        return {"*": (0, None), "+": (1, None), "?": (0, 1)}[count[0]]
    least = int(count[1])
    most = int(count[3]) if count[3] else None if count[2] else least
    if (most is not None and most < least) or max(least, most or 0) > limits.REPEAT_COUNT:
        hint = f"write the lower count first, and none above {limits.REPEAT_COUNT:,}"
        raise Problem("bad-repeat", f"{count[0]} is no possible count", count.start(), hint)
    return least, most
