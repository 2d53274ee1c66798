"""Writes expressions as the patterns of a spec."""

from collections.abc import Iterable

from lexgen import limits
from lexgen.importers.expressions import (
    ANY,
    NEVER,
    Ahead,
    Anchor,
    Choice,
    Class,
    Definitions,
    Expression,
    Facts,
    Name,
    Repeat,
    Series,
    Text,
)
from lexgen.importers.spec_text import CannotImport
from lexgen.text.charset import BYTES, UNICODE
from lexgen.text.quoting import escape, quote, visible

_CHOICE, _SERIES, _REPEAT, _ATOM = range(4)  # How tightly each form binds.
_DOT = "\0"  # Stands for `.` until the regex is whole, and can be given the flag s.
_WIDTH = 72


def _count(node: Repeat) -> str:
    signs = {(0, None): "*", (1, None): "+", (0, 1): "?"}
    most = "" if node.most == node.least else f",{'' if node.most is None else node.most}"
    return signs.get((node.least, node.most), f"{{{node.least}{most}}}") + "?" * node.is_lazy


class Speller:
    """`names` gives the spec's name for each definition."""

    def __init__(
        self, definitions: Definitions, names: dict[str, str], binary: bool = False
    ) -> None:
        self._definitions, self._names, self._binary = definitions, names, binary
        self.facts = Facts(definitions)
        self._used: set[str] = set()

    def pattern(self, node: Expression) -> str:
        """A long choice has a line for each of its options."""
        whole = self._pattern(node, _CHOICE)
        if len(whole) <= _WIDTH or not isinstance(node, Choice):
            return whole
        lines = [""]
        for option in (self._pattern(part, _SERIES) for part in node.parts):
            if lines[-1] and len(lines[-1] + option) > _WIDTH:
                lines.append("")
            lines[-1] += f" | {option}"
        return "\n   ".join(lines).removeprefix(" | ")

    def fragments(
        self, patterns: Iterable[Expression], others: Iterable[str] = ()
    ) -> dict[str, str]:
        """The patterns of some definitions, and of all that these and other patterns name."""
        self._used.update(others)
        for pattern in patterns:
            self.pattern(pattern)
        found: dict[str, str] = {}
        while left := self._used - found.keys():
            found |= {name: self.pattern(self._definitions[name]) for name in left}
        return found

    def _pattern(self, node: Expression, context: int) -> str:
        binding = _ATOM
        match node:
            case Text(text, is_caseless):
                spelt = quote(text, '"') + "i" * (is_caseless and text.lower() != text.upper())
                spelt = "".join(c if c.isascii() or not self._binary else escape(c) for c in spelt)
            case Name(name):
                self._used.add(name)
                spelt = self._names.get(name, name)
            case Series(parts):
                spelt = " ".join(self._pattern(part, _REPEAT) for part in parts) or '""'
                binding = _SERIES if parts else _ATOM
            case Choice(options) if options:
                spelt = " | ".join(self._pattern(option, _SERIES) for option in options)
                binding = _CHOICE
            case Repeat(body) if not (node.is_lazy or isinstance(body, Class)):
                spelt, binding = self._pattern(body, _ATOM) + _count(node), _REPEAT
            case _:  # Only a regex can say these, and it cannot name a fragment.
                if self.facts.size(node) > limits.SPEC_TOKENS:
                    raise CannotImport("with its fragments written out, a pattern is too large")
                regex = self._regex(node, _CHOICE)
                spelt = f"/{regex.replace(_DOT, '.')}/{'s' * (_DOT in regex)}"
        return spelt if binding >= context else f"({spelt})"

    def _regex(self, node: Expression, context: int) -> str:
        binding = _ATOM
        match node:
            case Text(text, is_caseless):
                spelt = "".join(self._char(char, r"\/.^$*+?()[]{}|") for char in text)
                if is_caseless and text.lower() != text.upper():
                    spelt = f"(?{'a' * text.isascii()}i:{spelt})"
                elif len(text) != 1:
                    binding = _SERIES
            case Class():
                spelt = _DOT if node == ANY else self._class(node)
            case Name(name):
                return self._regex(self._definitions[name], context)
            case Anchor(regex):
                spelt, binding = regex, _REPEAT
            case Series(parts):
                spelt, binding = "".join(self._regex(part, _SERIES) for part in parts), _SERIES
            case Choice(options):
                spelt = "|".join(self._regex(option, _SERIES) for option in options)
                spelt, binding = (r"[^\s\S]", _ATOM) if node == NEVER else (spelt, _CHOICE)
            case Repeat(body):
                spelt, binding = self._regex(body, _ATOM) + _count(node), _REPEAT
            case Ahead(body, is_negated):
                spelt = f"(?{'!' if is_negated else '='}{self._regex(body, _CHOICE)})"
        return spelt if binding >= context else f"(?:{spelt})"

    def _char(self, char: str, special: str) -> str:
        if char in special:
            return "\\" + char
        return escape(char) if self._binary and not char.isascii() else visible(char)

    def _class(self, node: Class) -> str:
        chars, is_negated, universe = (
            node.chars,
            node.is_negated,
            BYTES if self._binary else UNICODE,
        )
        if not node.properties and len(universe) - 1 in chars:
            chars, is_negated = universe - chars, not is_negated
        members = ""
        for first, stop in chars.ranges:
            ends = [self._char(chr(point), r"\/[]^-") for point in sorted({first, stop - 1})]
            members += ("-" if stop - first > 2 else "").join(ends)
        members += "".join(node.properties)
        if not members:
            return _DOT if is_negated else r"[^\s\S]"
        if members.startswith(":"):  # It must not look like a POSIX class.
            members = "\\" + members
        is_bare = not (chars or is_negated or node.properties[1:])
        return members if is_bare else f"[{'^' * is_negated}{members}]"
