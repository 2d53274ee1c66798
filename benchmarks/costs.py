"""Where the time goes: parts of the work on their own, as shares of the `re` loop's time."""

from array import array
from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any

from benchmarks import peers
from benchmarks.loops import pure_and_native
from benchmarks.peers import Peer
from benchmarks.rules import LANGUAGES
from benchmarks.timing import print_table, race
from benchmarks.workloads import Workload, workloads

_BULK = 32768  # As in the compiled loop.


def _make_tokens(module: ModuleType, found: list[tuple[str, int, int]], text: str) -> Iterator[Any]:
    """What the fast loop does for a token once it knows the kind and the bounds."""
    make = module.Token
    for kind, start, end in found:
        token = make()
        token.kind = kind
        token.text = text[start:end]
        token._at = start
        token._block = None
        yield token


def _follow_rows(codes: bytes) -> None:
    """What the fast loop does for a character inside a token."""
    row: list[Any] = []
    row += [row] * 256
    for code in codes:
        ahead = row[code]
        if ahead is not None:
            row = ahead
            continue


def _fill_columns(count: int) -> None:
    columns = [array("i") for _ in range(3)]
    bulk = memoryview(bytes(columns[0].itemsize * _BULK)).cast("i")
    for done in range(0, count, _BULK):
        for column in columns:
            column.frombytes(bulk[: count - done].cast("B"))


def _parts(workload: Workload) -> dict[str, Callable[[], object]]:
    text = workload.text
    pure, native = pure_and_native(f"{workload.language}_tokens")
    found = [(token.kind, token.start, token.end) for token in pure.tokenize(text)]
    known = Peer(partial(_make_tokens, pure, found), "kind and text")
    parts = {
        "re loop": partial(peers.re_loop(LANGUAGES[workload.language]).consume, text),
        "`tokenize`, pure Python": partial(Peer(pure.tokenize, "kind and text").consume, text),
        "Making and reading its tokens": partial(known.consume, text),
        "One step for each character": partial(_follow_rows, text.encode("ascii", "replace")),
    }
    if native:
        parts["`scan`, compiled"] = partial(native.scan, text)
        parts["Filling its three arrays"] = partial(_fill_columns, len(found))
    return parts


def measure() -> None:
    results = {load.name: race(_parts(load)) for load in workloads()}
    _, *names = next(iter(results.values()))
    rows = (
        [name, *(f"{taken[name] / taken['re loop']:.1%}" for taken in results.values())]
        for name in names
    )
    print_table("Time as a share of the `re` loop's", ["", *results], rows)
