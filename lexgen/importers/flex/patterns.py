"""flex's patterns, as its manual defines them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from lexgen import limits
from lexgen.errors.diagnostics import Problem
from lexgen.importers import expressions as ex
from lexgen.importers.expressions import Class, Expression, Text
from lexgen.text import unicode
from lexgen.text.charset import ASCII, BYTES, NOTHING, UNICODE, CharSet

LINE_START = ex.Anchor(r"(?<![^\n])")

_ESCAPE = re.compile(r"\\(?:(?P<octal>[0-7]{1,3})|x(?P<hex>[0-9a-fA-F]{1,2})|(?P<other>[\s\S]))")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_HIGH = BYTES - ASCII


class NeedsBytes(Exception):
    """The patterns tell some bytes above 127 from others, so they cannot be taken as characters."""


class Flags(NamedTuple):
    i: bool = False
    s: bool = False
    x: bool = False


@dataclass
class PatternReader:
    """`named` gives what a definition means under some flags."""

    text: str
    at: int
    flags: Flags
    named: Callable[[str, int, Flags], Expression]
    binary: bool
    counts_series: bool  # As in POSIX, where ab{2} is (ab){2}.
    depth: int = 0

    def rule(self) -> Expression:
        """With its anchors and its trailing context."""
        parts = [LINE_START] * self._accept(r"\^") + [self.choice()]
        if self._accept("/"):
            parts.append(ex.Ahead(ex.series([self.choice(), *[Text("\n")] * self._accept(r"\$")])))
        elif self._accept(r"\$"):
            parts.append(ex.Ahead(Text("\n")))
        self.expect(r"(?=\s|\Z)", "a pattern cannot go on here")
        return ex.series(parts)

    def choice(self) -> Expression:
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
        raise Problem("syntax", message, self.at if offset is None else offset, hint)

    def _series(self) -> Expression:
        parts: list[Expression] = []
        while True:
            self._take(r"(?:\(\?#[^)]*\)" + (r"|\s|/\*[\s\S]*?\*/)*" if self.flags.x else ")*"))
            if self._accept(r"(?=[\s|)/]|\Z|\$(?:\s|\Z))"):
                break
            if parts and (count := self._take(r"[*+?]|\{(\d{1,9})(,?)(\d{0,9})\}")):
                if self.counts_series and count[1]:
                    parts = [_joined(parts)]
                parts.append(ex.repeat(parts.pop(), *_bounds(count)))
            else:
                parts.append(self._atom())
        if not parts:
            self.expect("(?!)", "a pattern is missing here")
        return _joined(parts)

    def _atom(self) -> Expression:
        start = self.at
        if group := self._take(r"\((?:\?([isx]*)-?([isx]*):)?"):
            return self._group(group[1] or "", group[2] or "", start)
        if name := self._take(r"\{([A-Za-z_][\w-]*)\}"):
            return self.named(name[1], start, self.flags)
        if self._accept('"'):
            chars = []
            while not self._accept('"'):
                self.expect(r"(?=[^\n])", "this quote is never closed", start)
                chars.append(self._literal())
            return Text("".join(chars), self.flags.i) if chars else ex.EMPTY
        if self._accept(r"(?=\[)"):
            members = self._class()
            while operator := self._take(r"\{([-+])\}(?=\[)"):
                members = members - self._class() if operator[1] == "-" else members | self._class()
            return Class(members)
        if self._accept(r"\."):
            return ex.ANY if self.flags.s else Class(CharSet.of("\n"), is_negated=True)
        self.expect(r"(?![*+?{}])", f"{self.text[start]} cannot stand here")
        return Text(self._literal(), self.flags.i)

    def _group(self, on: str, off: str, start: int) -> Expression:
        if self.depth > limits.NESTING // 4:
            raise Problem("limit", "these groups nest too deeply", start, "use definitions")
        flags = self.flags._replace(**dict.fromkeys(on, True) | dict.fromkeys(off, False))
        inner = replace(self, flags=flags, depth=self.depth + 1)
        found, self.at = inner.choice(), inner.at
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
        start, universe = self.at, BYTES if self.binary else UNICODE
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
            else:
                chars |= CharSet.spanning(first + last)
        if not (self.binary or numbered <= ASCII):
            if not numbered >= _HIGH:
                raise NeedsBytes
            numbered |= UNICODE - ASCII
        chars = unicode.fold_case(chars | numbered, True) if self.flags.i else chars | numbered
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


def _joined(parts: list[Expression]) -> Expression:
    """With neighbouring characters as one literal."""
    joined: list[Expression] = []
    for part in parts:
        last = joined[-1] if joined else None
        if (
            isinstance(part, Text)
            and isinstance(last, Text)
            and part.is_caseless == last.is_caseless
        ):
            joined[-1] = Text(last.text + part.text, part.is_caseless)
        else:
            joined.append(part)
    return ex.series(joined)
