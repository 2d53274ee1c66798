"""The cache on disk may cost time, and nothing else."""

import os
import shutil
import subprocess
import sys

import pytest

import lexgen
from lexgen import limits, pipeline
from lexgen.storage import cache
from tests.support import ROOT

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
REPORT = "; import sys; print(*sorted({'lark', 'jinja2'} & set(sys.modules)))"
PLY = """
import lexgen.adapters.ply as lex
tokens, t_A, t_B = ["A", "B"], "a", r"(?P<c>b)(?P=c)"
lex.lex(errorlog=lex.NullLogger()).input("abb"); assert lex.token().type == "A"
""".rstrip()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXGEN_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def run(program, **options):
    result = subprocess.run(
        [sys.executable, "-c", program + REPORT], capture_output=True, text=True, **options
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split("\n")[-2], result.stderr


@pytest.mark.parametrize(
    "program",
    [
        "import lexgen; assert lexgen.load('number').accepts('1') and lexgen.load('ant').STATES",
        "import lexgen; assert lexgen.compile('A = /a/').KINDS == "
        "lexgen.from_rules([('A', 'b')]).KINDS",
        "from lexgen.cli.app import run; run(['validate', 'number', '1']); "
        "run(['validate', 'parity', '1'])",
        PLY,
    ],
)
def test_a_hit_needs_no_generator_and_warns_alike(folder, program):
    (cold, said), warm = run(program), run(program)
    assert ("lark" in cold) == (program != PLY) and warm == ("", said)
    assert ("linear time is lost" in said) == (program == PLY)


def test_a_repeated_call_builds_nothing_even_with_no_cache(folder, monkeypatch):
    monkeypatch.setenv("LEXGEN_NO_CACHE", "1")
    module = lexgen.compile("ONCE = /a/")
    monkeypatch.setattr(pipeline, "build_file", None)
    assert lexgen.compile("ONCE = /a/") is module and not folder.exists()


def test_the_key_goes_by_content(folder, tmp_path):
    for kind in "AB":
        (path := tmp_path / "a.lexgen").write_text(f"{kind} = /a/")
        os.utime(path, (0, 0))
        assert lexgen.load(path).KINDS[0] == kind
    lexgen.load("number")
    with pytest.raises(lexgen.SpecError, match="limit"):
        lexgen.load("number", max_states=2)


def test_the_key_covers_lexgens_own_code(folder, tmp_path):
    for name in ("lexgen", "grammars"):
        shutil.copytree(ROOT / name, tmp_path / name)
    program = "import lexgen; lexgen.load('number')"
    assert run(program, cwd=tmp_path)[0] and not run(program, cwd=tmp_path)[0]
    with (tmp_path / "lexgen/emit/templates/header.py.jinja").open("a") as template:
        template.write("\n")
    assert run(program, cwd=tmp_path)[0]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_a_miss(folder, damage):
    cache.store("key", "value")
    assert cache.fetch("key") == "value"
    [entry] = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.fetch("key") is None


def test_a_folder_that_cannot_be_made_is_passed_over(folder):
    folder.write_text("in the way")
    assert lexgen.compile("PASSED = /a/").accepts("a") and folder.read_text() == "in the way"


@posix
def test_only_a_private_folder_is_used(folder):
    cache.store("key", 1)
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0, 0]
    folder.chmod(0o770)
    with pytest.warns(RuntimeWarning, match="others could write to it") as said:
        cache.store("other", 2)
        assert (cache.fetch("key"), len(list(folder.iterdir()))) == (None, 1)
    assert len(said) == 1


def test_the_size_is_bounded_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", 5000)
    monkeypatch.setattr(cache, "_allowance", 0)
    folder.mkdir(0o700)
    (folder / "mine").write_bytes(bytes(9000))
    for number in range(20):
        cache.store(str(number), bytes(1000))
    assert len(list(folder.iterdir())) == 5 and (folder / "mine").exists()


def test_generate_check_and_diff_build_afresh(folder, cli):
    for call in (["generate", "number"], ["check", "number"], ["diff", "number", "number"]):
        assert cli(*call).returncode == 0
    assert not folder.exists()
