"""Ways of using a lexer that could leave the fast paths, each beside its plain counterpart."""

import re
import tracemalloc
from collections import deque
from collections.abc import Callable
from functools import partial
from types import ModuleType

from benchmarks.loops import from_spec, pure_and_native
from benchmarks.samples import sample
from benchmarks.timing import print_table, race, timed, times

_WORDS = """
WORD = /[\\w.]+/ {}
CLOSE = /[)\\]}}]/ {}
SIGN = /[^\\w\\s.)\\]}}]/
skip SPACE = /\\s+/
"""
_GOING = _WORDS.format("-> goto after", "-> goto after")
_GOING += 'mode after {\nSEMI = "\\n" -> goto main\nskip OTHER = "" -> goto main\n}'
_POPPING = _GOING.replace("goto after", "push after").replace("goto main", "pop")
_STRING = """S = '"' body:/(?:[^"\\\\]|\\\\.)*/ '"'"""
_PARTS = re.compile(r"(?P<value>[0-9.]+)(?P<unit>[a-z]+)?")

_Row = list[str]


def _ratio(ours: Callable[[], object], plain: Callable[[], object]) -> str:
    taken = race({"ours": ours, "plain": plain})
    return times(taken["ours"] / taken["plain"])


def _drain(module: ModuleType, text: str) -> None:
    for token in module.tokenize(text):
        token.kind, token.text  # noqa: B018


def _empty_matches(title: str, spec: str, run: Callable[[ModuleType, str], object]) -> _Row:
    pairs = zip(from_spec(spec), from_spec(_WORDS.format("", "")), strict=True)
    text = sample("c") * 5
    return [
        title,
        *(_ratio(partial(run, a, text), partial(run, b, text)) for a, b in pairs if a and b),
    ]


def _iterate(module: ModuleType, text: str, peeks: bool) -> None:
    scanner = module.Scanner(text)
    if peeks:
        while scanner.peek():
            next(scanner)
    else:
        for _ in scanner:
            pass


def _groups(module: ModuleType) -> str:
    tokens = list(module.tokenize("1.5em 12px 100 " * 3000))
    texts = [token.text for token in tokens]
    return _ratio(
        lambda: deque((t.groupdict() for t in tokens), 0),
        lambda: deque((_PARTS.fullmatch(t).groupdict() for t in texts), 0),
    )


def _long_capture(module: ModuleType) -> str:
    [token] = module.tokenize('"' + 'some \\"words\\" ' * 66_667 + '"')
    seconds = min(timed(token.groupdict) for _ in range(3))
    tracemalloc.start()
    token.groupdict()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.3f} s, {peak / 1e6:.0f} MB"


def measure() -> None:
    text, lexers = sample("c") * 3, filter(None, pure_and_native("c_tokens"))
    lengths = from_spec('L = value:/[0-9.]+/ (unit:/[a-z]+/)?\nskip S = " "')
    rows = [
        _empty_matches("Empty `goto`, over the same words without", _GOING, _drain),
        _empty_matches("Empty `pop`, likewise", _POPPING, _drain),
        _empty_matches("Empty `goto` with `scan`", _GOING, lambda module, text: module.scan(text)),
        [
            "`peek()` before each `next()`, over iterating the `Scanner`",
            *(
                _ratio(partial(_iterate, m, text, True), partial(_iterate, m, text, False))
                for m in lexers
            ),
        ],
        [
            "`token.groupdict()`, over `re.fullmatch(...).groupdict()`",
            *map(_groups, filter(None, lengths)),
        ],
        [
            "The captures of one token of 1 MB",
            *map(_long_capture, filter(None, from_spec(_STRING))),
        ],
    ]
    print_table("Time beside the plain way", ["", "Pure Python", "Compiled loop"], rows)
