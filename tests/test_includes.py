"""Specs that include specs."""

import json
import sys

import pytest

import lexgen
from tests.support import counting_calls, pairs, refusal

WORDS = 'keywords "if"\nlet SPARE = "x"'


@pytest.fixture
def load(tmp_path):
    def write_and_load(main, **others):
        for name, text in {"main": main, **others}.items():
            (path := tmp_path / f"{name.replace('__', '/')}.lexgen").parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return lexgen.load(tmp_path / "main.lexgen")

    return write_and_load


def test_rules_stand_at_their_place_and_a_file_may_be_reached_twice(load):
    module = load(
        'include "parts/words.lexgen"\nW = L+\nOPEN = "(" -> push inner\n'
        'mode inner {\n include "parts/../parts/words.lexgen"\n'
        ' CLOSE = ")" -> pop\n}\ninclude "l.lexgen"',
        parts__words='\ufeffinclude "../l.lexgen"\r\nkeywords "if"\r\n'
        'Q = "\'" -> push q\r\nmode q { T = L -> pop }',
        l="let L = /[a-z]/",
    )
    kinds = [token.kind for token in module.tokenize("iffy(if'x)if")]
    assert kinds == ["W", "OPEN", "IF", "Q", "T", "CLOSE", "IF"]


def test_a_text_includes_only_bundled_names(load):
    assert pairs(lexgen.compile('include "go_number"\nC = ","').tokenize("0x1,"))[1] == ("C", ",")
    load('include "words.lexgen"', words=WORDS)
    assert "reads no files" in str(refusal('include "README.md"'))
    assert "is a machine" in str(refusal('include "ant"'))


@pytest.mark.parametrize(
    ("main", "other", "file", "line", "said"),
    [
        ("", "\nA = /[/", "other", 2, "never closed"),
        ("", "A = X", "other", 1, "no fragment"),
        ("", '\ninclude "main.lexgen"', "other", 2, "main.lexgen:1"),
        ("", 'include "none.lexgen"', "other", 1, "there is no file"),
        ('let X = "a"', '\n\nlet X = "b"', "main", 2, "other.lexgen:3"),
        ("mode m { A = 'a' }", "mode m { B = 'b' }", "main", 2, "other.lexgen:1"),
        ('A = "a"', 'bytes\nB = "b"', "other", 1, "main.lexgen:2"),
        ('order first\nA = "a"', '\nB = "b"', "other", 2, "order longest"),
        ('indent after A\nA = "a"', 'indent after B\nB = "b"', "other", 1, "main.lexgen:2"),
    ],
)
def test_an_error_names_its_file_and_the_other_place(load, main, other, file, line, said):
    with pytest.raises(lexgen.SpecError) as caught:
        load(f'include "other.lexgen"\n{main}', other=other)
    found = caught.value.diagnostics[0]
    assert (found.file.endswith(f"{file}.lexgen"), found.line) == (True, line)
    assert said in str(caught.value) and f"{file}.lexgen:{line}:" in str(caught.value)


def test_the_limit_on_size_covers_all_files(load, monkeypatch):
    monkeypatch.setattr(lexgen.limits, "SPEC_BYTES", 40)
    with pytest.raises(lexgen.SpecError, match="larger than the limit"):
        load('include "words.lexgen"', words=WORDS)


def test_a_change_to_an_included_file_is_seen(load, cli, tmp_path):
    assert load('include "words.lexgen"', words=WORDS).KINDS[0] == "IF"
    assert cli("generate", "main.lexgen").stderr == "lexgen: note: wrote main.py\n"
    assert 'keywords "if"' in (tmp_path / "main.py").read_text()
    assert cli("generate", "--check", "--changed", "words.lexgen").returncode == 0
    assert load('include "words.lexgen"', words='A = "a"\nB = "a"').KINDS[0] == "A"
    assert "main.py is stale" in cli("generate", "--check", "--changed", "words.lexgen").stderr
    warning = json.loads(cli("check", "--json", "main.lexgen").stdout.splitlines()[0])
    assert (warning["file"], warning["line"]) == ("words.lexgen", 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows resolves .. before links")
def test_a_path_through_a_symbolic_link(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name / "sub").mkdir(parents=True)
        (tmp_path / name / "base.lexgen").write_text(f"{name.upper()} = 'a'")
        (tmp_path / name / "sub/main.lexgen").write_text('include "../base.lexgen"')
    (tmp_path / "base.lexgen").write_text("WRONG = 'a'")
    (tmp_path / "top.lexgen").write_text('include "one/base.lexgen"\ninclude "link/../base.lexgen"')
    for name, kinds in [("one", ("ONE",)), ("two", ("ONE", "TWO"))]:
        (tmp_path / "link").unlink(missing_ok=True)
        (tmp_path / "link").symlink_to(tmp_path / name / "sub")
        assert lexgen.load(tmp_path / "link/main.lexgen").KINDS[0] == name.upper()
        assert lexgen.load(tmp_path / "top.lexgen").KINDS[:-1] == kinds


def test_a_file_that_is_included_again_is_not_gone_through_again(load):
    rules = "".join(f'K{n} = "{n}"\n' for n in range(40))
    with counting_calls() as once:
        load('include "rules.lexgen"\n', rules=rules)
    with counting_calls() as often:
        load('include "rules.lexgen"\n' * 40, rules=rules)
    assert often["_add"] <= once["_add"] + 40
