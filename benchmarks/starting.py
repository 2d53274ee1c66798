"""What a short run costs: a new process with lexgen, over one that does the same without."""

import lexgen
from benchmarks.processes import BASELINE, FOLDER, process
from benchmarks.timing import print_table, race, times
from lexgen.storage import sources

_IMPORT = "import number"
_VALIDATE = "import sys, lexgen.cli; sys.argv[1:] = 'validate number 1'.split(); lexgen.cli.main()"
_PYCPARSER = "import pycparser; {}; pycparser.CParser().parse('int x = 1;')"
# Every version offers this way in, and none that the vendored copy could take.
_SWAP = "import lexgen.adapters.ply; pycparser.c_lexer.lex = lexgen.adapters.ply"
_HIGHLIGHT = """
import pygments, pygments.lexers, pygments.formatters, random
{}
text = open(random.__file__).read()[3000:5000]
pygments.highlight(text, pygments.lexers.PythonLexer(), pygments.formatters.HtmlFormatter())
"""
_INSTALL = "import lexgen.adapters.pygments; lexgen.adapters.pygments.install()"
_DUELS = {
    '`lexgen.load("number")`, over importing its module': (
        "import lexgen; lexgen.load('number')",
        _IMPORT,
    ),
    "`lexgen validate number 1`, over the same": (_VALIDATE, _IMPORT),
    "pycparser on one line, over that without lexgen": (
        _PYCPARSER.format(_SWAP),
        _PYCPARSER.format("pass"),
    ),
    "Pygments on 2 kB of Python, over that without lexgen": (
        _HIGHLIGHT.format(_INSTALL),
        _HIGHLIGHT.format(""),
    ),
}


def _row(title: str, ours: str, theirs: str) -> list[str]:
    runs = {"theirs": process(theirs), "warm": process(ours), "cold": process(ours, warm=False)}
    if BASELINE and "install" not in ours:
        runs["baseline"] = process(ours, False, BASELINE)
    taken = race(runs, rounds=45)
    names = ("warm", "cold", "baseline")
    return [title, *(times(taken[n] / taken["theirs"]) if n in taken else "" for n in names)]


def measure() -> None:
    spec = sources.read_bytes(sources.locate("number")).decode()
    (FOLDER / "number.py").write_text(lexgen.generate(spec), encoding="utf-8")
    rows = (_row(title, *programs) for title, programs in _DUELS.items())
    print_table("Time of a new process", ["", "Warm cache", "Empty cache", "Baseline"], rows)
