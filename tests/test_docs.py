"""Runs the examples in the docs, and checks that the docs cover the public names.

A code block whose opening fence names a file is written to that file. `console` blocks are run in
a shell and `pycon` blocks by doctest; in what they show, `...` stands for any text. A command must
end with the status 0, unless a comment after it names another, as `# status 1` does. What it writes
to standard error must be shown word for word, though a last line `...` may cut it short.
"""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lexgen
from generated import ant, json_tokens
from lexgen.cli.app import app
from lexgen.storage.sources import bundled
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
FLAGS = doctest.ELLIPSIS | doctest.IGNORE_EXCEPTION_DETAIL


def run_console(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    example = r"^\$ (.*?)(?: +# status (\d))?\n((?:(?!\$ ).*\n)*)"
    for command, status, wanted in re.findall(example, block, re.M):
        result = subprocess.run(
            command,
            shell=True,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PATH": path},
        )
        assert result.returncode == int(status or 0), command
        errors, lines = result.stderr.splitlines(True), wanted.splitlines(True)
        shown = [line for line in lines if line in errors]
        is_cut_short = shown and lines[-1] == "...\n"
        assert shown == (errors[: len(shown)] if is_cut_short else errors), command
        output = "".join(line for line in lines if line not in errors)
        assert doctest.OutputChecker().check_output(output, result.stdout, FLAGS), result.stdout


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for language, file, block in re.findall(
        r"^```(\w+) ?(.*)\n((?:.*\n)*?)```", page.read_text("utf-8"), re.M
    ):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        if language == "lexgen":
            assert (lexgen.load(file) if file else lexgen.compile(block)).KINDS
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            importlib.invalidate_caches()
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_public_name_is_documented():
    adapters = [getattr(lexgen.adapters, name) for name in lexgen.adapters.__all__]
    names = [
        n
        for module in (lexgen, lexgen.machines, json_tokens, ant, *adapters)
        for n in module.__all__
        if module is not lexgen.adapters.ply or n in ("TOKEN", "Lexer", "install", "lex")
    ]
    classes = [json_tokens.Token, json_tokens.Scanner, json_tokens.StreamScanner, ant.Machine]
    classes += [lexgen.machines.StateMachine, lexgen.adapters.ply.Lexer]
    names += [name for owner in classes for name in dir(owner) if not name.startswith("_")]
    commands = {name: app.get_command(None, name) for name in app.list_commands(None)}
    names += [f"lexgen {name}" for name in commands] + list(bundled())
    options = {p.opts[-1] for command in commands.values() for p in command.params}
    names += [option for option in options if option.startswith("-")]
    # A name counts only where it is set as code, and not as a common word in an example's comment.
    prose = re.sub(r"^```.*\n(?:.*\n)*?```", "", MANUAL, flags=re.M)
    code = "\n".join(re.findall(r"`([^`]+)`", prose))
    assert [name for name in names if not re.search(rf"(?<![\w-]){name}\b", code)] == []


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.name
)
def test_each_row_of_a_table_has_as_many_cells_as_its_header(page):
    prose = re.sub(r"^```.*\n(?:.*\n)*?```", "", page.read_text("utf-8"), flags=re.M)
    for table in re.findall(r"(?:^\|.*\n)+", prose, re.M):
        rows = table.splitlines()
        assert re.fullmatch(r"(\|:?-+:?)+\|", rows[1]), rows[0]
        widths = {row: len(re.findall(r"(?<!\\)\|", row)) for row in rows}
        assert [row for row in rows if widths[row] != widths[rows[0]]] == []
