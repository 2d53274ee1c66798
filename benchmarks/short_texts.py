"""What one call costs: a 30-character input beside PLY, and `accepts` beside `re.fullmatch`."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from benchmarks import peers, rules
from benchmarks.loops import pure_and_native
from benchmarks.peers import Absent, Peer
from benchmarks.timing import print_table, race, times

_JSON = '{"id": 1234, "tags": [true,5]}'
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_PARTS = re.compile(
    r"(?P<sign>[+-])?(?=\.?[0-9])(?P<whole>[0-9]+)?(?:\.(?P<fraction>[0-9]*))?"
    r"(?:[eE](?P<exponent>[+-]?[0-9]+))?"
)
_CONSTANTS = ["0", "42", "-17", "3.14159", "6.02e23", "-.5", "1000000", "2.5E-10", "1.2.3", "12x"]


def _repeat(function: Callable[[str], object], texts: list[str]) -> None:
    for text in texts:
        function(text)


def _row(title: str, functions: dict[str, Callable[[str], object]], texts: list[str]) -> list[str]:
    taken = race({name: partial(_repeat, function, texts) for name, function in functions.items()})
    ratios = (
        times(taken["peer"] / taken[name]) if {"peer", name} <= {*taken} else "absent"
        for name in ("pure", "native")
    )
    return [title, *ratios]


def measure() -> None:
    modules = dict(zip(("pure", "native"), pure_and_native("json_tokens"), strict=True))
    lexers = {name: Peer(m.tokenize, "kind and text") for name, m in modules.items() if m}
    with suppress(Absent):
        lexers["peer"] = peers.ply(rules.JSON)
    modules = dict(zip(("pure", "native"), pure_and_native("number"), strict=True))
    judges = {name: m.accepts for name, m in modules.items() if m} | {"peer": _NUMBER.fullmatch}
    if len({tuple(lexer.pairs(_JSON)) for lexer in lexers.values()}) > 1:
        raise SystemExit("the lexers disagree on the short text")
    if len({tuple(bool(judge(text)) for text in _CONSTANTS) for judge in judges.values()}) > 1:
        raise SystemExit("the recognizers disagree")
    parts = {name: m.groupdict for name, m in modules.items() if m}
    parts["peer"] = lambda text: (match := _PARTS.fullmatch(text)) and match.groupdict()
    rows = [
        _row(
            "30 characters of JSON, over PLY",
            {n: p.consume for n, p in lexers.items()},
            [_JSON] * 3000,
        ),
        _row("`number.accepts`, over `re.fullmatch`", judges, _CONSTANTS * 10_000),
        _row("`number.groupdict`, over that of `re.fullmatch`", parts, _CONSTANTS[:8] * 2000),
    ]
    print_table("Speed on short texts", ["", "Pure Python", "Compiled loop"], rows)
