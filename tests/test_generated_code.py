"""The generated source: current, repeatable, standalone, clean, and safe from a user's text."""

import ast
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import lexgen
from lexgen.emit.assemble import runtime_file
from lexgen.emit.modules import execute
from lexgen.emit.traits import Traits
from lexgen.storage.sources import bundled
from scripts import sample_tables
from tests.support import ROOT, error_of

HOSTILE = (
    'A = "\'\'\'\\"\\"\\"\\\\" | /\\\\N\x0c\u2028\x00\u202e/'
    ' -> error "\\"); import evil #\\n{0}\\ud800"'
)
RUNTIME = [f"{p.parent.name}/{p.stem}" for p in (ROOT / "lexgen/runtime").glob("*/[a-z]*.py")]
VARIETY = {
    "plain": 'A = "a"',
    "nothing": 'A = "a" & "b"',
    "hostile": HOSTILE + '\nB = (\ntype:/b/ /\n# type: ignore\n/x) -> until "\\"\\n" type',
    "judge": 'recognizer\nA = /^a*\\b(?!bc)/\nB = "b" -> error "no"',
    "binary": 'bytes\nindent after N\nN = "\\n"\nA = /\\ba/ -> more\nB = "b" -> until "\\xff"',
    "looking": "A = /(?<!b)a+(?=b+c)/\nB = /b$/ -> push m\nmode m {\nE = /x*/ -> pop\n}",
    "labels": "A = a:/\\b\\w+/ /(?=(?P<b>..))/ -> until /^ */ a /$/\nEOF = /\\Z/",
    "scanned": "recognizer\nA = /" + "".join(f"(?=.*{c})" for c in "abcdefghijklmnop") + ".+/",
    "after": 'A = "a"\nwhen after A { B = k:/b+/ /c+/ -> keep k }',
    "called": 'kinds K\nA = "a" -> call on_a',
    "guarded": 'bytes\nindent after N\nN = "\\n"\nunless is_off { A = "aa" -> keep 1 }',
    "wide": "\n".join(f'K{n} = "{chr(0x100 + n)}"' for n in range(300)),
    "wide_bytes": "bytes\n" + "\n".join(f'K{n} = "\\x{n:02x}"' for n in range(256)),
    "long": f'A = "{"字" * 120}" -> error "{"many words " * 30}"',
}
MINIMAL = {
    "minimal_hostile": HOSTILE,
    "minimal_long": VARIETY["long"],
    "minimal_wide": VARIETY["wide_bytes"],
    "minimal_modes": 'A = "(" -> push main\nE = /\\w/ -> error "no", pop',
    "minimal_recognizer": 'recognizer\nA = /a*/\nB = "b" -> error "no"',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    for name, spec in VARIETY.items():
        (folder / f"{name}.py").write_text(lexgen.generate(spec, name=name), encoding="utf-8")
    for name, spec in MINIMAL.items():
        (folder / f"{name}.py").write_text(lexgen.generate(spec, minimal=True), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def programs(folder):
    """The examples, and the manual's typed code with the modules that it imports."""
    typed = shutil.copytree(ROOT / "examples", folder / "typed", ignore=lambda *_: ["shipping"])
    manual = "".join((ROOT / f"docs/{p}.md").read_text("utf-8") for p in ("tutorial", "context"))
    blocks = dict(re.findall(r"^```\w+ (.+)\n((?:.*\n)*?)```", manual, re.M))
    for name in ("settings", "script"):
        (typed / f"{name}.py").write_text(lexgen.generate(blocks[f"{name}.lexgen"]), "utf-8")
    (typed / "parse.py").write_text(blocks["parse.py"])
    fits = "from script import Hooks\nhooks: Hooks = State()"
    (typed / "script_hooks.py").write_text(blocks["script_hooks.py"] + fits)


def test_the_committed_modules_are_current(cli):
    result = cli("generate", *bundled(), "-o", ROOT / "generated", "--check")
    assert (result.returncode, result.stderr) == (0, ""), "run scripts/regenerate"
    calc = ROOT / "examples/calculator/calc.lexgen"
    assert (
        cli("generate", calc, "-o", ROOT / "generated/minimal_calc.py", "--check").returncode == 0
    )
    names = {path.stem for path in (ROOT / "generated").glob("*.py")}
    assert names == {"__init__", "minimal_calc", *bundled()}


def test_output_does_not_depend_on_the_hash_seed(cli):
    spec = VARIETY["looking"] + '\nC = /\\w+/ - /[a-f]+/i\nkeywords "x" "y"'
    outputs = {cli("generate", "-", stdin=spec, env={"PYTHONHASHSEED": s}).stdout for s in "012"}
    assert len(outputs) == 1
    assert "def tokenize" in outputs.pop()


@pytest.mark.parametrize(
    "tool",
    [
        ["ruff", "check"],
        ["ruff", "check", "--isolated"],
        ["ruff", "format", "--check"],
        ["mypy", "--strict"],
        ["pyright"],
    ],
)
def test_any_mix_of_features_passes_the_linters(folder, programs, tool, monkeypatch):
    pytest.importorskip(tool[0], reason=f"{tool[0]} is not installed")
    shutil.copy(ROOT / "pyproject.toml", folder)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))  # Where the examples find lexgen.
    options = ["--exclude=typed"] if tool[0] == "ruff" else []
    if options and "--isolated" not in tool:
        options.append("--target-version=py39")
    result = subprocess.run(
        [sys.executable, "-m", *tool, *options, "."], cwd=folder, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


def test_modules_need_nothing_but_python(folder):
    program = (
        f"import sys; sys.path[:0] = {[str(folder), str(ROOT / 'generated')]}\n"
        f"import {', '.join([*VARIETY, *MINIMAL, *bundled()])}\n"
        "print(*python_tokens.tokenize('x'), number.explain('1x'), 'lexgen' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-I", "-S", "-OO", "-c", program], text=True)
    assert output.startswith("Token('NAME', 'x', line=1, column=1) Token('NEWLINE'")
    assert output.endswith("or the end False\n")


def test_a_users_text_stays_text():
    name = 'coding: rot13\n"""\nimport evil'
    source = lexgen.generate(HOSTILE, name=name)
    imported = [
        node.names[0].name
        for node in ast.parse(source.encode()).body
        if isinstance(node, ast.Import)
    ]
    assert "evil" not in imported
    assert all(line.isprintable() for line in source.split("\n"))
    assert (
        error_of(lexgen.compile(HOSTILE), "'''\"\"\"\\").message == '"); import evil #\n{0}\ud800'
    )


def test_the_runtime_is_copied_whole_and_only_where_it_is_needed():
    def carried(spec):
        source = lexgen.generate(spec)
        return {name.partition("/")[2] for name in RUNTIME if runtime_file(name).body in source}

    judge, plain, binary = (carried(VARIETY[name]) for name in ("judge", "plain", "binary"))
    assert judge == {
        "unpacking",
        "dfa",
        "text_str",
        "wording",
        "extension",
        "no_captures",
        "whole_by_dfa",
        "one_match",
        "recognizer",
    }
    assert binary - plain >= {"text_bytes", "indentation", "until"}
    assert plain - binary == {"text_str", "no_indentation", "one_match"}


def test_the_runtime_runs_in_place():
    from lexgen.runtime.machines import machine
    from lexgen.runtime.scanners import functions

    hooks = SimpleNamespace(is_allowed=print, on_sign=print)
    kinds = [token.kind for token in functions.tokenize("a\n (b)", hooks=hooks)]
    assert kinds == ["NAME", "NEWLINE", "INDENT", "OPEN", "NAME", "CLOSE", "NEWLINE", "DEDENT"]
    assert machine.Machine().stack == ("find_leaf",)
    for path, source in sample_tables.sources().items():
        assert path.read_text(encoding="utf-8") == source, "run scripts/regenerate"


@pytest.mark.usefixtures("both_loops")
def test_the_fast_paths_leave_an_unknown_action_to_the_slow_path(monkeypatch):
    renames = Traits((("rename", "A"),))
    monkeypatch.setattr("lexgen.emit.tables.traits", lambda *_: [Traits(()), renames])
    source = lexgen.generate('A = "a"\nskip B = "b"')
    module = execute(source, lambda: source)
    module._ACTIONS["rename"] = lambda effect, kind: setattr(effect, "kind", kind)
    assert [token.kind for token in module.tokenize("abba")] == ["A"] * 4
    assert list(module.scan("abba").kinds) == [0] * 4
