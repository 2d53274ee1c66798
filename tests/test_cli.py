"""The commands `generate`, `tokenize`, `validate` and `list`, as a user calls them."""

import json
import signal
import subprocess
import sys
from unittest import mock

import pytest

import lexgen
from lexgen.cli import app
from lexgen.storage.sources import bundled

SPEC = "skip SPACE = /\\s+/\nWORD = /\\w+/\n"


@pytest.fixture(autouse=True)
def words(tmp_path):
    (tmp_path / "words.lexgen").write_text(SPEC)
    return tmp_path / "words.py"


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_version_and_list(cli):
    assert cli("--version").stdout.startswith(f"lexgen {lexgen.__version__} (")
    assert [line.split()[0] for line in cli("list").stdout.splitlines()] == list(bundled())


def test_generate_and_check(cli, words, tmp_path):
    assert cli("generate", "words.lexgen", "--check").returncode == 1
    assert not words.exists()
    assert cli("generate", "words.lexgen").returncode == 0
    assert words.read_text() == lexgen.generate(SPEC, name="words")
    words.write_bytes(words.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("generate", "words.lexgen", "--check").returncode == 0
    (tmp_path / "words.lexgen").write_text(SPEC + 'DOT = "."')
    assert cli("generate", "words.lexgen", "--check").returncode == 1


def test_generate_into_a_folder(cli, tmp_path):
    assert cli("generate", "words.lexgen", "number", "-o", "a/b").returncode == 0
    assert sorted(path.name for path in (tmp_path / "a/b").iterdir()) == ["number.py", "words.py"]
    assert cli("generate", "words.lexgen", "number", "-o", "one.py").returncode == 2


def test_a_failure_leaves_the_output_alone(cli, words, tmp_path):
    words.write_text("mine")
    assert cli("generate", "words.lexgen").returncode == 2
    assert words.read_text() == "mine"
    assert cli("generate", "words.lexgen", "--force").returncode == 0
    before = words.read_text()
    (tmp_path / "words.lexgen").write_text("A = B\nC = /(/")
    result = cli("generate", "words.lexgen")
    assert (result.returncode, result.stderr.count("error["), words.read_text()) == (2, 2, before)
    assert result.stderr.startswith("words.lexgen:1:5: error[unknown-fragment]")


def test_a_name_that_hides_a_standard_module(cli):
    assert "hide the standard module" in cli("generate", "number", "-o", "out/numbers.py").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["generate", "absent.lexgen"], "No such file"),
        (["generate", "."], "directory"),
        (["generate", "nmber"], "did you mean number"),
        (["generate", "latin.txt"], "latin.txt:1:2: error[encoding]"),
        (["generate", "number", "-o", "latin.txt/x.py"], "latin.txt"),
        (["tokenize", "words.lexgen", "latin.txt"], "not utf-8 text at byte 1"),
        (["tokenize", "words.lexgen", "absent"], "No such file"),
        (["tokenize", "words.lexgen", "--encoding", "hex"], "no text encoding"),
        (["tokenize", "number"], "lexgen validate"),
    ],
)
def test_a_bad_file_gets_one_line(cli, tmp_path, arguments, cause):
    (tmp_path / "latin.txt").write_bytes(b"a\xe9 ")
    result = cli(*arguments)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr


def test_tokenize(cli):
    result = cli("tokenize", "words.lexgen", "--json", stdin="\ufeffa\r\né")
    wanted = {"kind": "WORD", "text": "é", "start": 3, "end": 4, "line": 2, "column": 1}
    assert (result.returncode, rows(result)[1:]) == (0, [wanted])
    table = cli("tokenize", "words.lexgen", "--skipped", "--encoding=latin-1", stdin=b"\xe9\x1c")
    assert table.stdout.split() == ["1:1", "WORD", "'é'", "1:2", "SPACE", "'\\x1c'"]


def test_tokenize_bad_input(cli):
    result = cli("tokenize", "words.lexgen", "--json", stdin="a \x1b b")
    assert (result.returncode, len(rows(result))) == (1, 1)
    assert result.stderr.startswith("<stdin>:1:3: error[bad-input]: unexpected '\\x1b'")
    assert "\x1b" not in result.stderr
    result = cli("tokenize", "words.lexgen", "--json", "--errors", "token", stdin="a ? b")
    assert [row["kind"] for row in rows(result)] == ["WORD", "ERROR", "WORD"]


def test_validate(cli):
    assert cli("validate", "number", "-1.5", "-2e-3").returncode == 0
    result = cli("validate", "number", "1.2.3")
    assert result.returncode == 1
    assert result.stdout.splitlines()[1].startswith("   ^ unexpected '.' at column 4")
    result = cli("validate", "number", "--json", stdin="\ufeff1\r\n1e\r\n")
    found = [(row["text"], row["valid"], row["kind"], row["offset"]) for row in rows(result)]
    assert found == [("1", True, "INTEGER", None), ("1e", False, None, 2)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["interrupt", "closed pipe"])
def test_tokenize_streams_and_ends_quietly(ending):
    command = [sys.executable, "-m", "lexgen", "tokenize", "json_tokens"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        command, **pipes, bufsize=0, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        process.stdin.write(b"[")
        assert b"LBRACKET" in process.stdout.readline()
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(b"1,2,3")
        assert process.wait(20) != 0
        assert process.stderr.read().strip() == b""


def test_changed_files_lead_to_their_specs(cli, tmp_path):
    def stale(*changed):
        result = cli("generate", "--check", "--changed", "-o", "out/", *changed)
        assert result.returncode == (1 if result.stderr else 0)
        return [line.split()[2] for line in result.stderr.splitlines()]

    for name, text in {"m.csv": "state,a\np,p", "data.csv": "1", "own.py": "x = 1"}.items():
        (tmp_path / name).write_text(text)
    cli("generate", "words.lexgen", "m.csv", "-o", "out/")
    assert stale("words.lexgen", "m.csv", "data.csv", "own.py", "out/words.py", "out/m.py") == []
    (tmp_path / "m.csv").write_text("state,b\np,p")
    with (tmp_path / "out/words.py").open("a") as module:
        module.write("# An edit\n")
    assert stale("m.csv", "out/words.py", "data.csv") == ["out/m.py", "out/words.py"]


@pytest.mark.parametrize(("command", "expands"), [("validate", False), ("generate", True)])
def test_windows_expands_file_names_but_not_texts(monkeypatch, command, expands):
    monkeypatch.setattr(sys, "argv", ["lexgen", command, "*"])
    monkeypatch.setattr(app.app, "main", called := mock.Mock())
    app.run()
    assert called.call_args.kwargs["windows_expand_args"] == expands


def test_diff_sees_a_token_at_the_end_of_a_pushed_mode(cli, tmp_path):
    for name, action in (("a", ""), ("b", "-> pop")):
        spec = f'OPEN = "(" -> push m\nmode m {{ E = /\\Z/ {action} }}'
        (tmp_path / f"{name}.lexgen").write_text(spec)
    result = cli("diff", "a.lexgen", "b.lexgen")
    assert result.returncode == 1 and "no match" not in result.stdout


HOOKED = 'kinds BIG\nskip S = " "\nwhen is_on { N = /[0-9]+/ -> call number }\nD = /[0-9]/'
HOOKS = """from sizes import Token
class Sizes:
    def is_on(self, token: Token, lexer):
        return True
    def number(self, token, lexer):
        token.kind = "BIG" if 99 // int(token.text) == 0 else "N"
"""


def test_tokenize_with_hooks(cli, tmp_path):
    (tmp_path / "sizes.lexgen").write_text(HOOKED)
    (tmp_path / "hooks.py").write_text(HOOKS)
    result = cli("tokenize", "sizes.lexgen", "--hooks", "hooks.py:Sizes", stdin="1 100 0", env={})
    assert result.stdout.split() == ["1:1", "N", "'1'", "1:3", "BIG", "'100'"]
    assert (result.returncode, "hooks.py:6: ZeroDivisionError" in result.stderr) == (2, True)
    for command in (["tokenize"], ["validate"], ["tokenize", "--hooks", "hooks.py"]):
        result = cli(*command, "sizes.lexgen", stdin="1")
        assert (result.returncode, "hooks" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ('when after A { B = "b" }', 'B = "b"', "different on 'b'\n"),
        ('unless after A { B = "b" }', 'B = "b"', "different on 'b' when the last token is A\n"),
        ('B = x:"b" "c" -> keep x', 'B = "bc" -> keep 1', "equivalent"),
        ("B = /b+/ -> keep 2", "B = /b+/ -> keep 3", "different on 'bbb'"),
        ('B = "bc"', 'B = "bc" -> keep 1', "different on 'bc'"),
        ('when h { B = "b" }', 'unless h { B = "b" }', "different on 'b'"),
        ('when h { B = /b+/ }\nC = "b"', "when h { B = /b+/ }", "different on 'b'"),
        ('when h { B = "b" }\nwhen i { C = "b" }', 'when h { B = "b" }', "different on 'b'"),
        ('when h { B = "b"+ -> call c }', "when h { B = /bb*/ -> call c }", "equivalent"),
    ],
)
def test_diff_knows_guards_and_keep(cli, tmp_path, old, new, shown):
    for name, rules in (("old", old), ("new", new)):
        (tmp_path / f"{name}.lexgen").write_text(f'A = "a"\n{rules}')
    assert cli("diff", "old.lexgen", "new.lexgen").stdout.startswith(shown)


def test_the_other_commands_know_guards_and_keep(cli):
    spec = 'A = "a"\nwhen after A { B = x:/b+/ /c+/ -> keep x }\nwhen h { C = "d" }\nD = "d"'
    checked = cli("check", "-", "--strict", stdin=spec)
    assert (checked.returncode, "note[hooks]" in checked.stderr) == (0, True)
    drawn = cli("draw", "-", stdin=spec).stdout
    assert all(label in drawn for label in ("last token A", "B (keep x)", "C (when h)"))
    sampled = cli("sample", "-", "--kind", "B", stdin=spec)
    assert set(sampled.stdout) == set("B 'b\n") and "after A" in sampled.stderr
    assert cli("sample", "-", "--kind", "D", stdin=spec).stdout == "D  'd'\n"


def test_check_says_what_has_changed(cli, tmp_path):
    spec, module = tmp_path / "a.lexgen", tmp_path / "a.py"
    spec.write_text('A = "a"')
    cli("generate", spec)
    current, version = module.read_text(), lexgen.__version__
    assert current.startswith(f"# Generated by lexgen {version}. ")
    reasons = {
        current.replace(version, "0.9", 1): f"lexgen 0.9 wrote it, and this is {version};",
        current.replace(f" {version}", "", 1): "lexgen before 0.5.0 wrote it",
        lexgen.generate('A = "b"', name="a"): "its spec has changed;",
        lexgen.generate('A = "a"', name="b"): "it was written from a file of another name",
        current + "\n": "it was edited",
        "x = 1": "lexgen did not write it",
    }
    for text, reason in reasons.items():
        module.write_text(text)
        result = cli("generate", spec, "--check")
        assert (result.returncode, f"stale: {reason}" in result.stderr) == (1, True), reason


def test_check_sees_a_stale_compiled_loop(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("lexgen.cli.generate._compile", lambda *_: None)
    (tmp_path / "a.lexgen").write_text('A = "a"')
    cli("generate", "a.lexgen", "--native")
    assert cli("generate", "a.lexgen", "--check").returncode == 0
    (tmp_path / "a.lexgen").write_text('A = "ab"')
    assert "warning: _a_native.c is stale" in cli("generate", "a.lexgen").stderr
    for arguments in (["a.lexgen"], ["--changed", "_a_native.c"]):
        result = cli("generate", "--check", *arguments)
        assert (result.returncode, "error: _a_native.c is stale" in result.stderr) == (1, True)
