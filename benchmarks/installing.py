"""Other libraries after `install`, and the size of input from which that pays."""

import os
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from statistics import geometric_mean
from typing import Any, NamedTuple
from unittest import mock

import lark
import pycparser.ply.lex
import pygments
import sly
from lark.indenter import PythonIndenter
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from benchmarks.processes import FOLDER, process
from benchmarks.samples import sample
from benchmarks.timing import print_table, race, timed, times
from lexgen.adapters import _pygments_rules, _sly_rules
from lexgen.adapters import lark as for_lark
from lexgen.adapters import ply as for_ply
from lexgen.adapters import pygments as for_pygments
from lexgen.adapters import sly as for_sly
from lexgen.matching.lazy_rules import lazy_rules

_LANGUAGES = ["python", "c", "cpp", "java", "ruby", "bash"]
_KEYWORDS = "select from where and or not as sum order group by join on insert update".split()  # noqa: SIM905


class Job(NamedTuple):
    language: str
    install: Callable[[], Any]
    make: Callable[[], Callable[[str], object]]  # A function from a text to a result.


def _sql() -> Callable[[str], object]:
    """As SLY's users write it, with a rule for each keyword."""
    lines = [f"    {word.upper()} = r'\\b{word}\\b'" for word in _KEYWORDS]
    names = ", ".join([*map(str.upper, _KEYWORDS), "NAME", "NUMBER", "STRING"])
    head = f"class Sql(sly.Lexer):\n    tokens, ignore, literals = {{{names}}}, ' \\n', '*(),=<;'"
    tail = r"""    NAME, NUMBER, STRING = r"[a-z_]\w*", r"\d+(\.\d+)?", r"'[^']*'" """
    exec("\n".join([head, *lines, tail]), found := {"sly": sly})
    return lambda text: [token.type for token in found["Sql"]().tokenize(text)]


def _c_tokens() -> Callable[[str], object]:
    lexer = pycparser.CParser().clex.lexer
    return lambda text: lexer.input(text) or [token.type for token in iter(lexer.token, None)]


def _c_tree() -> Callable[[str], object]:
    parser = pycparser.CParser()
    return lambda text: len(parser.parse(text).ext)


def _python_tree() -> Callable[[str], object]:
    options: dict[str, Any] = {"parser": "lalr", "postlex": PythonIndenter(), "start": "file_input"}
    return lark.Lark.open_from_package("lark", "python.lark", ["grammars"], **options).parse


def _lexing(language: str) -> Callable[[str], object]:
    return lambda text: list(get_lexer_by_name(language).get_tokens_unprocessed(text))


def _html(language: str) -> Callable[[str], object]:
    return partial(pygments.highlight, lexer=get_lexer_by_name(language), formatter=HtmlFormatter())


_VENDORED = partial(for_ply.install, pycparser.ply.lex)
JOBS = {
    "PLY: pycparser, lexing": Job("c", _VENDORED, _c_tokens),
    "PLY: pycparser, whole parse": Job("c", _VENDORED, _c_tree),
    "SLY: SQL, lexing": Job("sql", for_sly.install, _sql),
    "lark: `python.lark`, whole parse": Job("python", for_lark.install, _python_tree),
    "Pygments: Python to HTML": Job("python", for_pygments.install, partial(_html, "python")),
}


def _speeds(job: Job) -> list[float]:
    """With the compiled loop and without, once the states are known."""
    text, speeds = sample(job.language), []

    def installed() -> object:
        with job.install():
            return run(text)

    for pure in "01":
        (
            lazy_rules.cache_clear(),
            _sly_rules._rules_of.cache_clear(),
            _pygments_rules._STATES.clear(),
        )
        run = job.make()
        with mock.patch.dict(os.environ, LEXGEN_PURE=pure):
            if installed() != run(text):
                raise SystemExit(f"the results differ for {job.language}")
        taken = race({"theirs": partial(run, text), "ours": installed}, rounds=9)
        speeds.append(taken["theirs"] / taken["ours"])
    return speeds


def time_one_run(title: str, is_installed: bool) -> None:
    """In a new process: the seconds of a first run, with lexgen's start, and of a second."""
    job, seconds = JOBS[title], []
    run, text = job.make(), sample(job.language)
    with job.install() if is_installed else nullcontext():
        for _ in range(2):
            start = time.perf_counter()
            run(text)
            seconds.append(time.perf_counter() - start)
    with open("seconds", "a") as file:
        print(*seconds, file=file)


def _seconds(title: str, is_installed: bool, warm: bool) -> tuple[float, float]:
    """What the start takes, and what the work itself. A difference needs the least noisy runs."""
    module = f"import sys; sys.path.insert(0, {os.getcwd()!r}); import {__name__} as m"
    run = process(f"{module}; m.time_one_run({title!r}, {is_installed})", warm)
    (FOLDER / "seconds").unlink()
    for _ in range(9):
        run()
    pairs = [
        tuple(map(float, line.split())) for line in (FOLDER / "seconds").read_text().splitlines()
    ]
    first, second = map(min, zip(*pairs, strict=True))
    return first - second, second


def _breaking_even(title: str, speed: float) -> list[str]:
    library = title.partition(":")[0].lower()
    theirs = "import " + {"ply": "pycparser", "pygments": "pygments.lexer"}.get(library, library)
    runs = [process(theirs), process(f"{theirs}, lexgen.adapters.{library}")]
    without, with_ = (min(timed(run) for _ in range(15)) for run in runs)
    start, work = _seconds(title, False, True)
    saved = work * (1 - 1 / speed) / len(sample(JOBS[title].language))
    added = (with_ - without + _seconds(title, True, warm)[0] - start for warm in (True, False))
    return [f"{max(seconds, 0) / saved / 1000:.0f} kB" for seconds in added]


def measure_pygments() -> None:
    rows = []
    for title, make in ("Lexing", _lexing), ("`highlight` to HTML", _html):
        jobs = (Job(name, for_pygments.install, partial(make, name)) for name in _LANGUAGES)
        for loop, speeds in zip(
            ("", ", pure Python"), zip(*map(_speeds, jobs), strict=True), strict=True
        ):
            rows.append([title + loop, *map(times, [*speeds, geometric_mean(speeds)])])
    print_table("Speed of Pygments after `install`", ["", *_LANGUAGES, "Geometric mean"], rows)


def measure() -> None:
    speeds = {title: _speeds(job) for title, job in JOBS.items()}
    rows = ([t, *map(times, s), *_breaking_even(t, s[0])] for t, s in speeds.items())
    header = ["", "Compiled loop", "Pure Python", "Pays from, warm", "With an empty cache"]
    print_table("Speed after `install`", header, rows)
