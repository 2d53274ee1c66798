"""Gives a name to each large class that the regexes of a spec repeat."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex_tokens import RegexScanner

_LARGE = 60  # Characters.
_REGEX = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/(?P<body>(?:\\.|[^/\\])*)/(?P<flags>\w*)"""
)
_GREEDY = r"[*+?]?|\{(?:\d+|\d+,\d*|,\d+)\}"  # The repeats that a spec has outside a regex too.
_NAMES = {"[": "CLASS", "(?=": "BEFORE", "(?!": "NOT_BEFORE", "(?<=": "AFTER", "(?<!": "NOT_AFTER"}


class _Item(NamedTuple):
    """An atom or a group, and its repeat. A plain group has its `options`."""

    text: str
    repeat: str = ""
    options: "_Options | None" = None


_Options = list[list[_Item]]


def _parse(body: str, flags: str) -> _Options:
    reader, stack = Reader(body, 0, False), list[tuple[int, str, _Options]]()
    options: _Options = [[]]
    for token in RegexScanner(reader, frozenset(flags)):
        text = body[token.offset : reader.index]
        match token.terminal:
            case "ATOM":
                options[-1].append(_Item(text))
            case "REPEAT":
                options[-1][-1] = options[-1][-1]._replace(repeat=text)
            case "BAR":
                options.append([])
            case "CLOSE":
                inner, (start, opener, options) = options, stack.pop()
                plain = inner if opener in ("(", "(?:") else None
                options[-1].append(_Item(body[start : reader.index], options=plain))
            case _:
                stack.append((token.offset, text, options))
                options = [[]]
    return options


def _large_parts(options: _Options) -> Iterator[str]:
    """The classes, and the lookarounds, that can stand outside the slashes."""
    for text, repeat, inner in (item for items in options for item in items):
        if not re.fullmatch(_GREEDY, repeat):
            continue
        if inner:
            yield from _large_parts(inner)
        elif len(text) >= _LARGE and text.startswith(tuple(_NAMES)):
            yield text


def _spelt(options: _Options, flags: str, names: dict[tuple[str, str], str]) -> str:
    def has_name(item: _Item) -> bool:
        return any((part, flags) in names for part in _large_parts([[item]]))

    def named(item: _Item) -> str:
        return (
            f"({_spelt(item.options, flags, names)})" if item.options else names[item.text, flags]
        )

    def pieces(items: list[_Item]) -> Iterator[str]:
        for is_named, run in groupby(items, has_name):
            if is_named:
                yield from (named(item) + item.repeat for item in run)
            else:
                yield f"/{''.join(item.text + item.repeat for item in run)}/{flags}"

    return " | ".join(" ".join(pieces(items)) or '""' for items in options)


def with_fragments(patterns: list[str]) -> tuple[list[str], list[str]]:
    """The definitions, and the patterns that use them. A regex has `|` only if it stands alone."""
    found = (match for pattern in patterns for match in _REGEX.finditer(pattern))
    # Flags at the start of a regex would be lost to its later pieces.
    regexes = [m for m in found if m["body"] and not re.match(r"\(\?[a-z]+\)", m["body"])]
    parsed = {match[0]: _parse(match["body"], match["flags"]) for match in regexes}
    uses = Counter((part, m["flags"]) for m in regexes for part in _large_parts(parsed[m[0]]))
    repeated = (key for key, count in uses.items() if count > 1)
    names = {
        key: next(f"{name}_{number}" for start, name in _NAMES.items() if key[0].startswith(start))
        for number, key in enumerate(repeated, 1)
    }

    def respelt(match: re.Match[str]) -> str:
        options = parsed.get(match[0], [])
        has_names = any((part, match["flags"]) in names for part in _large_parts(options))
        return _spelt(options, match["flags"], names) if has_names else match[0]

    definitions = [f"let {name} = /{part}/{flags}" for (part, flags), name in names.items()]
    return definitions + [""] * bool(names), [_REGEX.sub(respelt, text) for text in patterns]
