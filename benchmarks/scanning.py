"""`scan` beside C from flex and from re2c that stores the same three columns."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from benchmarks import generators
from benchmarks.loops import pure_and_native
from benchmarks.peers import Absent
from benchmarks.rules import LANGUAGES
from benchmarks.timing import print_speeds, race
from benchmarks.workloads import Workload, workloads

_PEERS = {"flex `-Cf`": generators.flex, "re2c's C": generators.re2c_c}


def _contestants(workload: Workload) -> dict[str, Callable[[], object]]:
    pure, native = pure_and_native(f"{workload.language}_tokens")
    wanted, runs = pure.scan(workload.text), {}
    if native:
        runs["scan"] = partial(native.scan, workload.text)
        if runs["scan"]() != wanted:
            raise SystemExit(f"the two loops scan {workload.name} differently")
    for name, make in _PEERS.items():
        with suppress(Absent):
            runs[name] = make(LANGUAGES[workload.language], workload.text)
            if runs[name]() != len(wanted.kinds):
                raise SystemExit(f"{name} counts other tokens on {workload.name}")
    return runs


def measure() -> None:
    results = {load.name: race(_contestants(load), rounds=45) for load in workloads()}
    print_speeds("Speed of `scan` relative to C", results, ((n, "scan", n) for n in _PEERS))
