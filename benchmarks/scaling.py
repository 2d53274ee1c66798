"""Time is linear on the inputs that make other lexers quadratic, and streaming memory is flat."""

import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from types import ModuleType

import lexgen
from benchmarks.timing import print_table, race, times

_SMALL = 30_000
_CASES: dict[str, tuple[str, Callable[[int], Iterable[str]]]] = {
    '`"a"` with `/a*b/`': ('A = "a"\nB = /a*b/', lambda size: "a" * size),
    "Unclosed comments": (
        "OP = /[\\/* ]/\nCOMMENT = /\\/\\*.*?\\*\\//s",
        lambda size: "/* " * (size // 3),
    ),
    "`/a(?=a*b)/`": ("A = /a(?=a*b)/\nB = /b/", lambda size: "a" * size + "b"),
    "Recovery over an unclosed opener": (
        "WORD = /[a-z ]+/\nTAG = /<[^>]*>/",
        lambda size: "<a " * (size // 3),
    ),
    "One token, a character at a time": ("WORD = /[a-z]+/", lambda size: iter("a" * size)),
}

# VmHWM is this program's own peak, whereas ru_maxrss would start at that of its parent.
_STREAM = """
import itertools, sys
from generated import json_tokens
chunk = '{"name": "%s", "values": [1, 2.5, null]},\\n' % ("x" * 150) * 300
for token in json_tokens.tokenize(itertools.repeat(chunk, int(sys.argv[1]) // len(chunk))):
    pass
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def _drain(module: ModuleType, source: Callable[[int], Iterable[str]], size: int) -> None:
    deque(module.tokenize(source(size), errors="token"), maxlen=0)


def _linear_row(name: str, spec: str, source: Callable[[int], Iterable[str]]) -> list[str]:
    drain = partial(_drain, lexgen.compile(spec), source)
    taken = race({"small": partial(drain, _SMALL), "large": partial(drain, 10 * _SMALL)}, rounds=3)
    return [name, times(taken["large"] / taken["small"])]


def measure() -> None:
    rows = (_linear_row(name, *case) for name, case in _CASES.items())
    print_table(
        f"Time for {10 * _SMALL:,} characters over that for {_SMALL:,}", ["", "Ratio"], rows
    )
    peaks = []
    for megabytes in (20, 200) if Path("/proc/self/status").exists() else ():
        command = [sys.executable, "-c", _STREAM, str(megabytes * 10**6)]
        peaks.append([f"{megabytes} MB", f"{int(subprocess.check_output(command)) / 1024:.1f} MB"])
    print_table("Peak memory of a process that streams JSON (Linux)", ["Input", "Peak"], peaks)
