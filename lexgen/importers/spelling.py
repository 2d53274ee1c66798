"""Writes patterns as a spec does."""

import itertools
from collections.abc import Iterable, Iterator

from lexgen import limits
from lexgen.importers.expressions import END, LINE_START, Named, parts_of
from lexgen.importers.spec_text import CannotImport
from lexgen.patterns import tree
from lexgen.patterns.spelling import spell_character, spell_class
from lexgen.patterns.tree import Chars, Choice, Pattern, Repeat, Sequence
from lexgen.text.charset import BYTES, UNICODE
from lexgen.text.quoting import escape, quote

_CHOICE, _SERIES, _REPEAT, _ATOM = range(4)  # How tightly each form binds.
_DOT = "\0"  # Stands for `.` until the regex is whole, and can be given the flag s.
_WIDTH = 72
_ANCHORS: dict[Pattern, str] = {END: r"\Z", LINE_START: r"(?<![^\n])"}


def _count(node: Repeat) -> str:
    signs = {(0, None): "*", (1, None): "+", (0, 1): "?"}
    most = "" if node.most == node.least else f",{'' if node.most is None else node.most}"
    return signs.get((node.least, node.most), f"{{{node.least}{most}}}") + "?" * node.lazy


def _letter(node: Pattern) -> tuple[str, str] | None:
    """The character of a literal, and its flag: "i", "" if case matters, or "?" if it has none."""
    if not isinstance(node, Chars) or not 0 < len(node.chars) <= 2:
        return None
    first, *other = map(chr, node.chars)
    if other:
        return (other[0], "i") if first.isascii() and other == [first.lower()] else None
    return first, "?" if first.isascii() and not first.isalpha() else ""


class PatternWriter:
    """`fragments` gathers the definitions of the names that it has written."""

    def __init__(self, binary: bool = False) -> None:
        self._binary, self._universe = binary, BYTES if binary else UNICODE
        self.fragments: dict[str, str] = {}

    def pattern(self, node: Pattern) -> str:
        """A long choice has a line for each of its options."""
        whole = self._pattern(node, _CHOICE)
        if len(whole) <= _WIDTH or not isinstance(node, Choice):
            return whole
        lines = [""]
        for option in (self._pattern(part, _SERIES) for part in node.options):
            if lines[-1] and len(lines[-1] + option) > _WIDTH:
                lines.append("")
            lines[-1] += f" | {option}"
        return "\n   ".join(lines).removeprefix(" | ")

    def _pattern(self, node: Pattern, context: int) -> str:
        binding = _ATOM
        match node:
            case Named():
                if node.name not in self.fragments:
                    self.fragments[node.name] = self.pattern(node.body)
                spelt = node.name
            case _ if isinstance(node, Sequence) or _letter(node):
                pieces = list(self._pieces(parts_of(node)))
                spelt, binding = " ".join(pieces) or '""', _SERIES if pieces[1:] else _ATOM
            case Choice():
                spelt = " | ".join(self._pattern(option, _SERIES) for option in node.options)
                binding = _CHOICE
            case Repeat(lazy=False, body=body) if _letter(body) or not isinstance(body, Chars):
                spelt, binding = self._pattern(node.body, _ATOM) + _count(node), _REPEAT
            case tree.Capture():
                spelt, binding = f"{node.name}:{self._pattern(node.body, _REPEAT)}", _REPEAT
            case tree.Combination():
                spelt = " & ".join(self._pattern(operand, _SERIES) for operand in node.wanted)
                binding = _CHOICE
            case _:  # Only a regex can say these, and it cannot name a fragment.
                if node.facts.size > limits.SPEC_TOKENS:
                    raise CannotImport("with its fragments written out, a pattern is too large")
                regex = self._regex(node, _CHOICE)
                spelt = f"/{regex.replace(_DOT, '.')}/{'s' * (_DOT in regex)}"
        return spelt if binding >= context else f"({spelt})"

    def _pieces(self, parts: Iterable[Pattern]) -> Iterator[str]:
        """Neighbouring characters become one literal."""
        for is_text, run in itertools.groupby(parts, lambda part: bool(_letter(part))):
            if not is_text:
                yield from (self._pattern(part, _REPEAT) for part in run)
                continue
            text, flag = "", "?"
            for char, own in filter(None, map(_letter, run)):
                if {flag, own} == {"", "i"}:
                    yield self._literal(text, flag)
                    text, flag = "", "?"
                text, flag = text + char, flag if own == "?" else own
            yield self._literal(text, flag)

    def _literal(self, text: str, flag: str) -> str:
        spelt = quote(text, '"') + "i" * (flag == "i")
        return "".join(escape(c) if self._binary and not c.isascii() else c for c in spelt)

    def _regex(self, node: Pattern, context: int) -> str:
        binding = _ATOM
        match node:
            case Chars() if len(node.chars) == 1:
                spelt = spell_character(node.chars.ranges[0][0], r"\/.^$*+?()[]{}|", self._binary)
            case Chars():
                is_any = self._universe <= node.chars
                spelt = _DOT if is_any else spell_class(node.chars, self._universe)
            case Named():
                return self._regex(node.body, context)
            case Sequence():
                spelt = "".join(self._regex(part, _SERIES) for part in node.parts)
                binding = _SERIES
            case Choice():
                spelt, binding = "|".join(self._regex(o, _SERIES) for o in node.options), _CHOICE
            case Repeat():
                spelt, binding = self._regex(node.body, _ATOM) + _count(node), _REPEAT
            case tree.Lookaround():
                opener = "<" * bool(node.behind) + ("!" if node.negated else "=")
                spelt = f"(?{opener}{self._regex(node.body, _CHOICE)})"
            case _:
                spelt, binding = _ANCHORS[node], _REPEAT
        return spelt if binding >= context else f"(?:{spelt})"
