"""ANTLR's literals and sets."""

import re
from collections.abc import Iterator

from lark import Token

from lexgen.errors.diagnostics import Problem
from lexgen.text import unicode
from lexgen.text.charset import MAX_CHAR, UNICODE, CharSet

_UNIT = re.compile(r"\\[pP]\{[^}]*\}|\\u\{[^}]*\}|\\u.{0,4}|\\?.", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_ALIASES = {"control": "C", "space": "Z"}  # Unicode gives these names to smaller sets.


def _char(unit: str, token: Token) -> str:
    if not unit.startswith("\\u"):
        return _ESCAPES.get(unit[1:], unit[-1])
    is_number = re.fullmatch(r"[0-9a-fA-F]{4}|\{[0-9a-fA-F]+\}", unit[2:])
    if is_number and (point := int(unit[2:].strip("{}"), 16)) <= MAX_CHAR:
        return chr(point)
    hint = r"write \u and four hexadecimal digits, or \u{10FFFF}"
    raise Problem("bad-escape", f"{unit} is no character", token.start_pos or 0, hint)


def read_literal(token: Token) -> str:
    """A pair of surrogates is one character, as in Java."""
    units = "".join(_char(unit, token) for unit in _UNIT.findall(token[1:-1]))
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _property(unit: str, token: Token) -> CharSet:
    name = unit[3:-1]
    try:
        chars = unicode.named(_ALIASES.get(name.lower(), name))
    except KeyError:
        message, hint = f"lexgen does not know {unit}", "write its ranges in the grammar"
        raise Problem("unknown-property", message, token.start_pos or 0, hint) from None
    return chars if unit[1] == "p" else UNICODE - chars


def _members(token: Token, is_caseless: bool) -> Iterator[CharSet]:
    units = _UNIT.findall(token[1:-1])[::-1]
    while units:
        unit = units.pop()
        if unit[:3] in (r"\p{", r"\P{"):
            yield _property(unit, token)
            continue
        first = last = _char(unit, token)
        if units[1:] and units[-1] == "-":
            last, _ = _char(units.pop(-2), token), units.pop()
        if first > last:
            hint = "write the lower end first"
            raise Problem("bad-range", "a range runs backwards", token.start_pos or 0, hint)
        yield span(first, last, is_caseless)


def read_set(token: Token, is_caseless: bool) -> CharSet:
    return CharSet.union(_members(token, is_caseless))


def span(first: str, last: str, is_caseless: bool) -> CharSet:
    """A range gets both cases only if its ends have the same one, and keep their distance."""
    lower = [ord(end.lower()[0]) for end in (first, last)]
    upper = [ord(_upper(end)) for end in (first, last)]
    is_mixed = (lower[0] == ord(first)) != (lower[1] == ord(last))
    if not is_caseless or is_mixed or lower[1] - lower[0] != upper[1] - upper[0]:
        return CharSet.spanning(first + last)
    return CharSet.merge((start, end + 1) for start, end in (lower, upper))


def _upper(char: str) -> str:
    """Java's mapping, which is to one character."""
    return next(form for form in (char.upper(), char.title(), char) if len(form) == 1)
