"""`scan` beside C from flex and from re2c that stores the same three columns."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from benchmarks import generators
from benchmarks.loops import direct, pure_and_native
from benchmarks.peers import Absent
from benchmarks.rules import LANGUAGES
from benchmarks.timing import print_speeds, race
from benchmarks.workloads import Workload, workloads

_PEERS = {"flex `-Cf`": generators.flex, "re2c's C": generators.re2c_c}


def _contestants(workload: Workload) -> dict[str, Callable[[], object]]:
    pure, native = pure_and_native(f"{workload.language}_tokens")
    wanted, runs = pure.scan(workload.text), {}
    for title, module in ("scan", native), ("direct", direct(f"{workload.language}_tokens")):
        if module:
            runs[title] = partial(module.scan, workload.text)
            if runs[title]() != wanted:
                raise SystemExit(f"the loops scan {workload.name} differently")
    for name, make in _PEERS.items():
        with suppress(Absent):
            runs[name] = make(LANGUAGES[workload.language], workload.text)
            if runs[name]() != len(wanted.kinds):
                raise SystemExit(f"{name} counts other tokens on {workload.name}")
    return runs


def measure() -> None:
    results = {load.name: race(_contestants(load), rounds=45) for load in workloads()}
    duels = [(f"Over {name}", "scan", name) for name in _PEERS]
    duels.append(("With `--native`, over re2c's C", "direct", "re2c's C"))
    print_speeds("Speed of `scan` relative to C", results, duels)
