"""How long modules take to build, how large they are, and how long they take to import."""

import random
import string
import subprocess
import sys
import tempfile
import textwrap
import time
from functools import partial
from pathlib import Path

import lexgen
from benchmarks.generators import re2c_python
from benchmarks.peers import Absent
from benchmarks.timing import print_table, race, times
from lexgen.storage.sources import bundled
from lexgen.text import unicode


def _keywords(count: int) -> list[str]:
    chance, words = random.Random(1), {}
    while len(words) < count:
        words["".join(chance.choices(string.ascii_lowercase, k=chance.randint(5, 10)))] = None
    return list(words)


def _spec(count: int) -> str:
    words = " ".join(f'"{word}"' for word in _keywords(count))
    return f"keywords {words}\nNAME = /\\p{{XID_Start}}\\p{{XID_Continue}}*/"


def _re2c_module(count: int) -> str:
    def members(name: str) -> str:
        return "".join(f"\\U{a:08x}-\\U{b - 1:08x}" for a, b in unicode.named(name).ranges)

    rules = [f'"{word}" {{ return {word.upper()!r} }}' for word in _keywords(count)]
    rules += [f"[{members('XID_Start')}][{members('XID_Continue')}]* {{ return 'NAME' }}"]
    code = re2c_python("\n".join([*rules, "* { return None }"]), "--utf8")
    body = textwrap.indent(textwrap.dedent(code[code.index("\n") :]), "    ")
    return f"def lex(yyinput, yycursor):\n{body}"


def _first_import(folder: str, name: str) -> None:
    subprocess.run([sys.executable, "-B", "-S", "-c", f"import {name}"], cwd=folder, check=True)


def _ratio(one: str, other: str) -> str:
    taken = race({spec: partial(lexgen.generate, spec) for spec in (one, other)}, rounds=5)
    return times(taken[one] / taken[other])


def _slowest_bundled() -> str:
    seconds = {}
    for name in bundled():
        start = time.perf_counter()
        command = [sys.executable, "-m", "lexgen", "generate", name, "-o", "-"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds[name] = time.perf_counter() - start
    slowest = max(seconds, key=seconds.__getitem__)
    return f"{seconds[slowest]:.1f} s ({slowest})"


def measure() -> None:
    sources = {"ours": lexgen.generate(_spec(5000))}
    rows = [
        ["`lexgen generate` on the slowest bundled grammar, with start-up", _slowest_bundled()],
        [
            "Build time of `/\\w{1,50}/` over that of `/\\w{1,50}/a`",
            _ratio(r"A = /\w{1,50}/", r"A = /\w{1,50}/a"),
        ],
        ["Build time of 5,000 keywords over that of 500", _ratio(_spec(5000), _spec(500))],
    ]
    try:
        sources["theirs"] = _re2c_module(5000)
        with tempfile.TemporaryDirectory() as folder:
            for name, source in sources.items():
                Path(folder, f"{name}.py").write_text(source, encoding="utf-8")
            taken = race({name: partial(_first_import, folder, name) for name in sources}, rounds=3)
        ratio = times(taken["theirs"] / taken["ours"])
    except Absent:
        ratio = "absent"
    sizes = " and ".join(f"{len(source.encode()) / 1e6:.1f} MB" for source in sources.values())
    rows.append(
        ["The module for 5,000 keywords" + (", and re2c's" if len(sources) > 1 else ""), sizes]
    )
    rows.append(["Speed of its first import over that of re2c's", ratio])
    print_table("Generation", ["", "Result"], rows)
