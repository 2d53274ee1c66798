"""What a short run costs: a new process with lexgen, over one that does the same without."""

import shutil
import sysconfig
from importlib.util import find_spec
from pathlib import Path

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
import pygments, pygments.lexers, pygments.formatters
{}
for name in ["python", "c", "bash", "javascript", "yaml"]:
    text, lexer = open(f"{{name}}.txt").read(), pygments.lexers.get_lexer_by_name(name)
    pygments.highlight(text, lexer, pygments.formatters.HtmlFormatter())
"""
_SPHINX = "import sphinx.cmd.build; {}; sphinx.cmd.build.main('-Eq manual html'.split())"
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
    "Pygments on 2 kB each of five languages, over that without lexgen": (
        _HIGHLIGHT.format(_INSTALL),
        _HIGHLIGHT.format(""),
    ),
}


def _write_snippets() -> None:
    root, library = Path(__file__).parent.parent, Path(sysconfig.get_path("stdlib"))
    sphinx = Path(find_spec("sphinx").origin).parent
    files = {
        "python": library / "random.py",
        "c": root / "lexgen/runtime/native/arrow.c",
        "bash": root / ".ci/installation",
        "javascript": sphinx / "themes/basic/static/doctools.js",
        "yaml": root / ".github/workflows/wheels.yml",
    }
    for name, path in files.items():
        text = path.read_text("utf-8")
        (FOLDER / f"{name}.txt").write_text((text * 9)[:2000], "utf-8")


def _write_manual() -> None:
    """Our own manual, with the source of each example as a listing."""
    root, manual = Path(__file__).parent.parent, FOLDER / "manual"
    shutil.copytree(root / "docs", manual)
    shutil.copytree(root / "examples", manual / "examples", ignore=shutil.ignore_patterns("*.md"))
    names = [path.relative_to(manual).as_posix() for path in sorted(manual.rglob("*.py"))]
    listings = "".join(f"\n.. literalinclude:: {name}\n" for name in names)
    (manual / "index.rst").write_text(
        f"lexgen\n======\n\n.. toctree::\n   :glob:\n\n   *\n{listings}"
    )
    (manual / "conf.py").write_text(
        "extensions = ['myst_parser']\nsuppress_warnings = ['myst', 'misc', 'toc']\n"
    )


def _row(title: str, ours: str, theirs: str, rounds: int = 21) -> list[str]:
    runs = {"theirs": process(theirs), "warm": process(ours), "cold": process(ours, warm=False)}
    if BASELINE and "install" not in ours:
        runs["baseline"] = process(ours, False, BASELINE)
    taken = race(runs, rounds=rounds)
    names = ("warm", "cold", "baseline")
    return [title, *(times(taken[n] / taken["theirs"]) if n in taken else "" for n in names)]


def measure() -> None:
    spec = sources.read_bytes(sources.locate("number")).decode()
    (FOLDER / "number.py").write_text(lexgen.generate(spec), encoding="utf-8")
    _write_snippets()
    _write_manual()
    rows = [_row(title, *programs) for title, programs in _DUELS.items()]
    title = "Sphinx on this manual, over that without lexgen"
    rows.append(_row(title, _SPHINX.format(_INSTALL), _SPHINX.format("pass"), rounds=5))
    print_table("Time of a new process", ["", "Warm cache", "Empty cache", "Baseline"], rows)
    if BASELINE:
        taken = race({"ours": process(_VALIDATE), "old": process(_VALIDATE, True, BASELINE)}, 41)
        ratio = times(taken["ours"] / taken["old"])
        print(f"\nWith warm caches, `lexgen validate number 1` takes {ratio} the baseline's time.")
