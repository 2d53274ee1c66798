"""A million constants: a column beside polars and pyarrow, and a CSV file beside `csv.reader`."""

import os
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.loops import pure_and_native
from benchmarks.timing import print_table, race, times

_REGEX = r"^[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"
_READ = "import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline='')): pass"


def _constants() -> list[str]:
    """Integers, decimals and powers of ten. One in a hundred is invalid."""
    chance = random.Random(1)
    forms = chance.choices(
        ["{:.0f}", "{:.2f}", "{:.4e}", "{:.1f}.0", "n/a"], [80, 80, 38, 1, 1], k=10**6
    )
    return [form.format(chance.gauss(0, 10 ** chance.randint(1, 6))) for form in forms]


def _column(texts: list[str]) -> list[str]:
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars
    import pyarrow
    import pyarrow.compute

    from lexgen.adapters import arrow

    column, series = pyarrow.array(texts), polars.Series(texts)
    modules = dict(zip(("pure", "native"), pure_and_native("number"), strict=True))
    runs = {
        name: partial(arrow.accepts, module, column) for name, module in modules.items() if module
    }
    runs["pyarrow"] = partial(pyarrow.compute.match_substring_regex, column, _REGEX)
    runs["polars"] = lambda: series.str.contains(_REGEX).to_arrow()
    if not all(run().equals(runs["pure"]()) for run in runs.values()):
        raise SystemExit("the validators disagree")
    taken = race(runs)
    best = min(taken["pyarrow"], taken["polars"])
    ratios = (
        times(best / taken[name]) if name in taken else "absent" for name in ("native", "pure")
    )
    return ["Speed of `arrow.accepts` over the faster of polars and pyarrow", *ratios]


def _file(texts: list[str], title: str, name: str) -> list[str]:
    """About 50 MB."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "prices.csv")
        rows = (
            f"{n},{name.format(n % 977)},{text},2026-01-{n % 28 + 1:02}\n"
            for n, text in enumerate(texts + texts[:450_000])
        )
        path.write_text("id,name,price,day\n" + "".join(rows))

        def run(*arguments: str, pure: str = "0") -> None:
            command = [sys.executable, *arguments, path]
            subprocess.run(command, env=os.environ | {"LEXGEN_PURE": pure}, capture_output=True)

        validate = partial(
            run, *["-m", "lexgen", "validate", "number", "--summary", "--column", "price"]
        )
        runs = {
            "csv": partial(run, "-c", _READ),
            "native": validate,
            "pure": partial(validate, pure="1"),
        }
        taken = race(runs, rounds=5)
    return [title, *(times(taken[name] / taken["csv"]) for name in ("native", "pure"))]


def measure() -> None:
    texts = _constants()
    title = "Time of `validate --column --summary` on 50 MB, over that of `csv.reader`"
    rows = [
        _column(texts),
        _file(texts, title, "item {}"),
        _file(texts, "The same with a quoted cell in each row", '"no. {}"'),
    ]
    print_table("A million constants", ["", "Compiled loop", "Pure Python"], rows)
