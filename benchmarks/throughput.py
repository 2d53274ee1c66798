"""Every contestant on every workload, as speed relative to the `re` loop."""

import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from benchmarks import generators, peers
from benchmarks.loops import pure_and_native
from benchmarks.peers import Absent, Peer
from benchmarks.rules import LANGUAGES
from benchmarks.timing import Results, print_speeds, race
from benchmarks.workloads import Workload, workloads

_PEERS = {
    "re loop": peers.re_loop,
    "PLY": peers.ply,
    "SLY": peers.sly,
    "lark": peers.lark,
    "tokenize": peers.standard_tokenize,
    "re2c": generators.re2c,
}


def _contestants(workload: Workload) -> dict[str, Callable[[], object]]:
    language, text = LANGUAGES[workload.language], workload.text
    pure, native = pure_and_native(f"{workload.language}_tokens")
    file = io.StringIO(text)

    def streamed(_: str) -> Iterable[Any]:
        file.seek(0)
        return (native or pure).tokenize(file)

    lexers = {"lexgen, pure Python": Peer(pure.tokenize, "kind and text")}
    if native:
        lexers["lexgen"] = Peer(native.tokenize, "kind and text")
        lexers["lexgen, streaming"] = Peer(streamed, "kind and text")
    for name, make in _PEERS.items():
        with suppress(Absent):
            if peer := make(language):
                lexers[name] = peer
    wanted = lexers["re loop"].pairs(text)
    for name, peer in lexers.items():
        if peer.pairs(text) != wanted:
            raise SystemExit(f"{name} gives other tokens on {workload.name}")
    return {name: partial(peer.consume, text) for name, peer in lexers.items()}


def measure() -> Results:
    results = {load.name: race(_contestants(load)) for load in workloads()}
    names = ["lexgen", "lexgen, streaming", "lexgen, pure Python", *list(_PEERS)[1:]]
    print_speeds("Speed relative to the `re` loop", results, ((n, n, "re loop") for n in names))
    return results
