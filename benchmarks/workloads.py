"""The texts that are tokenized: seeded JSON, and this Python's own headers and library."""

import itertools
import json
import random
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

SIZE = 2_000_000
_WORDS = ["alpha", "beta", "river", "stone", "window", "a", "of", "the", "measure", "quiet", "to"]
_FOREIGN = ["Zürich", "café", "Αθήνα", "東京", "naïve", "Москва", "🙂"]


class Workload(NamedTuple):
    name: str
    language: str
    text: str


def _enough(pieces: Iterable[str]) -> list[str]:
    taken, size = [], 0
    for piece in pieces:
        taken.append(piece)
        if (size := size + len(piece)) >= SIZE:
            break
    return taken


def _json(record: Callable[[random.Random], object], **style: object) -> str:
    chance = random.Random(1)
    records = (json.dumps(record(chance), **style) for _ in itertools.count())
    return "[" + ",\n".join(_enough(records)) + "]\n"


def _article(chance: random.Random) -> object:
    def prose(longest: int) -> str:
        return " ".join(chance.choices(_WORDS, k=chance.randint(3, longest)))

    return {"id": chance.randrange(10**9), "title": prose(12), "body": prose(90) + "\n" + prose(60)}


def _reading(chance: random.Random) -> object:
    values = [chance.randrange(1000) for _ in range(6)]
    return {"id": chance.randrange(10**5), "v": values, "x": round(chance.random(), 4), "ok": True}


def _place(chance: random.Random) -> object:
    name = " ".join(chance.choices(_WORDS + _FOREIGN, k=3))
    areas = [{"areaId": chance.randrange(10**8), "blocks": []} for _ in range(2)]
    return {"name": name, "logo": None, "venue": {"city": chance.choice(_FOREIGN), "areas": areas}}


def _files(folder: str, pattern: str) -> str:
    paths = sorted(Path(sysconfig.get_path(folder)).glob(pattern))
    if not paths:
        raise SystemExit(f"this Python has no {pattern} files in its {folder} folder")
    return "".join(_enough(path.read_text(encoding="utf-8") for path in itertools.cycle(paths)))


def workloads() -> list[Workload]:
    return [
        Workload("JSON, long strings", "json", _json(_article)),
        Workload("JSON, dense", "json", _json(_reading, separators=(",", ":"))),
        Workload("JSON, indented", "json", _json(_place, indent=4, ensure_ascii=False)),
        Workload("C headers", "c", _files("include", "**/*.h")),
        Workload("Python", "python", _files("stdlib", "*.py")),
    ]
