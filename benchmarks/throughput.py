"""Every contestant on every workload, as speed relative to the `re` loop."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from statistics import geometric_mean
from typing import Any

from benchmarks import generators, peers
from benchmarks.loops import pure_and_native
from benchmarks.peers import Absent, Peer
from benchmarks.rules import LANGUAGES
from benchmarks.timing import print_table, race, times
from benchmarks.workloads import Workload, workloads

Results = dict[str, dict[str, float]]  # Times by workload and contestant.

_PEERS = {
    "re loop": peers.re_loop,
    "PLY": peers.ply,
    "SLY": peers.sly,
    "lark": peers.lark,
    "tokenize": peers.standard_tokenize,
    "re2c": generators.re2c,
}


def _read_places(tokens: Callable[[str], Iterable[Any]], text: str, lark: bool) -> None:
    if lark:
        for token in tokens(text):
            _kind, _text, _line, _column = token.type, token.value, token.line, token.column
    else:
        for token in tokens(text):
            _kind, _text, _line, _column = token.kind, token.text, token.line, token.column


def _contestants(workload: Workload, absent: set[str]) -> dict[str, Callable[[], object]]:
    language, text = LANGUAGES[workload.language], workload.text
    pure, native = pure_and_native(f"{workload.language}_tokens")
    file = io.StringIO(text)

    def streamed(_: str) -> Iterable[Any]:
        file.seek(0)
        return pure.tokenize(file)

    lexers = {
        "lexgen": Peer(pure.tokenize, "kind and text"),
        "lexgen, streaming": Peer(streamed, "kind and text"),
    }
    if native:
        lexers["lexgen --native"] = Peer(native.tokenize, "kind and text")
    else:
        absent.add("lexgen --native")
    for name, make in _PEERS.items():
        try:
            if peer := make(language):
                lexers[name] = peer
        except Absent:
            absent.add(name)
    wanted = lexers["lexgen"].pairs(text)
    for name, peer in lexers.items():
        if peer.pairs(text) != wanted:
            raise SystemExit(f"{name} gives other tokens on {workload.name}")
    runs: dict[str, Callable[[], object]] = {
        name: partial(peer.consume, text) for name, peer in lexers.items()
    }
    runs["lexgen, with places"] = partial(_read_places, pure.tokenize, text, False)
    runs["lark, with places"] = partial(_read_places, peers.lark_lexer(language), text, True)
    if native:
        runs["lexgen --native, scan"] = partial(native.scan, text)
        if native.scan(text) != pure.scan(text):
            raise SystemExit(f"the two loops scan {workload.name} differently")
    try:
        runs["flex -Cf, counting"] = count = generators.flex(language, text)
        if count() != len(wanted):
            raise SystemExit(f"flex counts other tokens on {workload.name}")
    except Absent:
        absent.add("flex -Cf, counting")
    return runs


def measure() -> Results:
    absent: set[str] = set()
    results = {load.name: race(_contestants(load, absent)) for load in workloads()}
    names = list(dict.fromkeys(name for taken in results.values() for name in taken))

    def row(title: str, name: str, base: str) -> list[str]:
        ratios = [t[base] / t[name] if name in t and base in t else None for t in results.values()]
        ratios.append(geometric_mean(ratios) if all(ratios) else None)
        return [title, *(times(ratio) if ratio else "" for ratio in ratios)]

    header = [*results, "Geometric mean"]
    rows = [row(name, name, "re loop") for name in names]
    rows += ([name, *["absent"] * len(header)] for name in sorted(absent))
    print_table("Speed relative to the `re` loop", ["", *header], rows)
    duels = [("lexgen", name) for name in ("PLY", "lark", "tokenize", "lexgen, streaming")]
    duels += [("lexgen, with places", "lark, with places")]
    duels += [("lexgen --native, scan", "flex -Cf, counting")]
    rows = [row(f"{one} / {other}", one, other) for one, other in duels if {one, other} <= {*names}]
    print_table("Speed of one relative to another", ["", *header], rows)
    return results
