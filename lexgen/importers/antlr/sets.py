"""ANTLR's literals and sets."""

import re

from lark import Token

from lexgen.errors.diagnostics import Problem
from lexgen.importers.expressions import Class
from lexgen.text import unicode
from lexgen.text.charset import MAX_CHAR, CharSet

_UNIT = re.compile(r"\\[pP]\{[^}]*\}|\\u\{[^}]*\}|\\u.{0,4}|\\?.", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


def _char(unit: str, token: Token) -> str:
    if not unit.startswith("\\u"):
        return _ESCAPES.get(unit[1:], unit[-1])
    is_number = re.fullmatch(r"[0-9a-fA-F]{4}|\{[0-9a-fA-F]+\}", unit[2:])
    if is_number and (point := int(unit[2:].strip("{}"), 16)) <= MAX_CHAR:
        return chr(point)
    hint = r"write \u and four hexadecimal digits, or \u{10FFFF}"
    raise Problem("bad-escape", f"{unit} is no character", token.start_pos or 0, hint)


def read_literal(token: Token) -> str:
    return "".join(_char(unit, token) for unit in _UNIT.findall(token[1:-1]))


def read_set(token: Token, notes: list[str]) -> Class:
    units, properties, ranges = _UNIT.findall(token[1:-1])[::-1], [], []
    while units:
        unit = units.pop()
        if unit[:3] in (r"\p{", r"\P{"):
            try:
                unicode.named(unit[3:-1])
                properties.append(unit)
            except KeyError:
                notes.append(f"{unit} is left out, as lexgen does not know that property")
            continue
        first = last = _char(unit, token)
        if units[1:] and units[-1] == "-":
            last, _ = _char(units.pop(-2), token), units.pop()
        if first > last:
            hint = "write the lower end first"
            raise Problem("bad-range", "a range runs backwards", token.start_pos or 0, hint)
        ranges.append(first + last)
    return Class(CharSet.spanning(*ranges), tuple(properties))


def both_cases(members: Class) -> Class:
    """As ANTLR does: by the ends of each range, if they have one case and keep their distance."""
    chars = members.chars
    for first, stop in members.chars.ranges:
        for change in (str.lower, str.upper):
            ends = change(chr(first)) + change(chr(stop - 1))
            if len(ends) == 2 and ord(ends[1]) - ord(ends[0]) == stop - 1 - first:
                chars |= CharSet.spanning(ends)
    # Ranges that touch have been joined, and so may have lost their ends.
    return Class(chars | unicode.fold_case(members.chars, True), members.properties)
