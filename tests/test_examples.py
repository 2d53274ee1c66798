"""Every example, run as its docstring says."""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT

EXAMPLES = ROOT / "examples"


def python(*arguments, folder=EXAMPLES, stdin=None):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("name", ["by_hand", "with_lark", "with_ply"])
def test_the_calculators(name):
    assert python(f"calculator/{name}.py", "8 - 2 - 3 * -(1.5e1 / 3 / 5)").stdout == "9.0\n"
    for text in ("1 + ?", "1 + )"):
        result = python(f"calculator/{name}.py", text)
        assert (result.returncode, "line 1, column 5" in result.stderr) == (1, True)
        assert "Traceback" not in result.stderr


def test_heredocs():
    script = "cat <<A <<-'B' | wc\nB\nA\n\tB\nls"
    kinds = [
        line.split()[0] for line in python("hooks/heredocs.py", stdin=script).stdout.splitlines()
    ]
    assert " ".join(kinds) == "WORD OPENER OPENER SIGN WORD NEWLINE LINE CLOSER CLOSER WORD"
    assert "never closed" in python("hooks/heredocs.py", stdin="cat <<A\nB").stderr
    script = 'a <<<b <<"END" <<END-X <<\\E\nEND-X\nEND\nEND\nEND-X\nE\nb'
    kinds = python("hooks/heredocs.py", stdin=script).stdout.split()[::2]
    assert " ".join(kinds[:3] + kinds[7:]) == "WORD SIGN WORD LINE CLOSER LINE CLOSER CLOSER WORD"


def test_typedef_names():
    program = "a * b; typedef int a; a * b; { int a; a * b; } a * c;"
    assert python("hooks/typedefs.py", program).stdout.splitlines() == [
        "multiplies a by b",
        "declares the type a",
        "declares the variable b",
        "declares the variable a",
        "multiplies a by b",
        "declares the variable c",
    ]


def test_the_highlighter():
    output = python("highlight.py", "sample.json").stdout
    assert "\x1b[34m47.3769" in output
    assert re.sub(r"\x1b\[[0-9;]*m", "", output) == (EXAMPLES / "sample.json").read_text("utf-8")


def test_the_ant():
    output = python("ant.py").stdout
    assert "go_home > run_away" in output
    assert "find_leaf > run_away" in output
    assert int(output.splitlines()[-1].split()[0]) >= 3


@pytest.mark.parametrize("method", ["spawn", None])
def test_tokens_and_errors_cross_processes(tmp_path, method):
    (tmp_path / "good.py").write_text(f"\nx = '{'a' * 70}'")
    (tmp_path / "bad.py").write_text("x = (\n ?")
    program = f"import multiprocessing as m, source_tree; m.set_start_method({method!r}, True)\n"
    result = python("-c", program + f"source_tree.main({str(tmp_path)!r})")
    assert result.stdout.endswith("good.py:2:5: 72 characters\n")
    assert "bad.py:2:2: unexpected '?'" in result.stderr


@pytest.mark.parametrize("compiled", [False, True])
def test_shipping_a_module_in_a_wheel(cli, tmp_path, request, compiled):
    if compiled:
        request.getfixturevalue("extension")  # Skips where there is no compiler.
    project = shutil.copytree(EXAMPLES / "shipping", tmp_path / "project")
    assert (
        cli("generate", project / "src/shapes/tokens.lexgen", *["--native"] * compiled).returncode
        == 0
    )
    result = python("-m", "build", "--no-isolation", folder=project)  # The wheel, from the sdist.
    assert result.returncode == 0, result.stderr
    [wheel] = (project / "dist").glob("*.whl")
    assert wheel.name.endswith("none-any.whl") != compiled
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    program = (
        "from shapes import tokens as t; print(t.NATIVE, *(x.kind for x in t.tokenize('circle 3')))"
    )
    assert (
        python("-S", "-c", program, folder=tmp_path / "site").stdout == f"{compiled} CIRCLE SIZE\n"
    )


def test_the_pre_commit_hook(cli, tmp_path):
    hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    (tmp_path / "a.lexgen").write_text('A = "a"')
    assert re.search(hook["files"], "a.lexgen")
    command = [*shlex.split(hook["entry"])[1:], "a.lexgen"]
    assert [cli(*call).returncode for call in (command, ["generate", "a.lexgen"], command)] == [
        1,
        0,
        0,
    ]
