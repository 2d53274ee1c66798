"""Building and loading the compiled loop. The `both_loops` fixture tests what it does."""

import gc
import os
import subprocess
import sys
import threading
from array import array
from types import SimpleNamespace

import pytest

from generated import json_tokens, python_tokens, sql_tokens
from lexgen.emit.native import c_source
from tests.support import details

PROBE = "import json_tokens as m; print(m.NATIVE, *(t.text for t in m.tokenize('[1]')))"


def probe(folder, program=PROBE, **env):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, text=True)


@pytest.mark.usefixtures("extension")
def test_generate_native(cli, tmp_path):
    assert cli("generate", "json_tokens", "--native", "-o", "pkg/").returncode == 0
    folder = tmp_path / "pkg"
    assert (folder / "json_tokens.py").read_text() == cli(
        "generate", "json_tokens", "-o", "-"
    ).stdout
    assert probe(folder).stdout == "True [ 1 ]\n"
    assert probe(tmp_path, PROBE.replace("import ", "import pkg.")).stdout == "True [ 1 ]\n"
    assert probe(folder, LEXGEN_PURE="1").stdout == "False [ 1 ]\n"
    assert cli("generate", "json_tokens", "--native", "-o", "pkg/", "--check").returncode == 0

    module = folder / "json_tokens.py"
    module.write_text(module.read_text().replace("_FORMAT = 1", "_FORMAT = 99"))
    result = probe(folder)
    assert (result.stdout, "format 1, not 99" in result.stderr) == ("False [ 1 ]\n", True)


@pytest.mark.parametrize("name", ["_json_tokens_native.so", "_json_tokens_native.py"])
def test_a_foreign_extension_is_not_used_silently(cli, tmp_path, name):
    cli("generate", "json_tokens")
    (tmp_path / name).write_text("x = 1")
    result = probe(tmp_path)
    assert (result.stdout, "RuntimeWarning" in result.stderr) == ("False [ 1 ]\n", True)


def test_without_a_compiler_the_module_is_still_written(cli, tmp_path):
    result = cli("generate", "json_tokens", "--native", env={"CC": "no-such-cc"})
    assert (result.returncode, "no-such-cc is missing" in result.stderr) == (2, True)
    assert probe(tmp_path).stdout == "False [ 1 ]\n"


def test_the_c_source_differs_only_in_its_name():
    assert c_source("one").replace("_one_native", "_two_native") == c_source("two")


@pytest.mark.parametrize("table", [0, 1, 2, 3, 7, 8])
@pytest.mark.parametrize(
    "damage", [lambda t: t[:-4], lambda t: array("i", [10**6]).tobytes() + t[4:]]
)
def test_native_tables_are_checked(extension, table, damage):
    def damaged(version, tables, *rest):
        tables = (*tables[:table], damage(tables[table]), *tables[table + 1 :])
        return extension.Loop(version, tables, *rest)

    with pytest.raises(ValueError, match="damaged"):
        python_tokens._hand_over(SimpleNamespace(Loop=damaged))


@pytest.fixture
def loops(extension, monkeypatch):
    for module in (json_tokens, python_tokens, sql_tokens):
        monkeypatch.setattr(module, "_LOOP", module._hand_over(extension))


@pytest.mark.parametrize("wide", ["", "é", "字", "😀"])
def test_native_goes_deeper_than_its_own_stacks(extension, monkeypatch, wide):
    text = "".join(f"{' ' * n}x{'(' * 70}'{wide}'{')' * 70}\n" for n in [*range(70), 3, 0])
    wanted = details(python_tokens.tokenize(text)), python_tokens.scan(text)
    monkeypatch.setattr(python_tokens, "_LOOP", python_tokens._hand_over(extension))
    assert (details(list(python_tokens.tokenize(text))), python_tokens.scan(text)) == wanted


@pytest.mark.usefixtures("loops")
def test_native_runs_leak_nothing(extension):
    text = "if a:\n  b = ('é' ?\n  )\n" * 3

    def work():
        for _ in range(200):
            list(python_tokens.tokenize(text, errors="token"))
            list(python_tokens.tokenize([text[:9], text[9:]], errors="token"))
            python_tokens.scan(text, errors="token")
            scanner = python_tokens.Scanner(text)
            next(scanner), scanner.modes, scanner.push_mode("brackets"), next(scanner)
            python_tokens.accepts(text), python_tokens.recognize("a")
        python_tokens._hand_over(extension)
        gc.collect()
        watched = (
            text,
            python_tokens._LOOP,
            python_tokens.Token,
            python_tokens.KINDS,
            *python_tokens.KINDS,
        )
        return [*map(sys.getrefcount, watched)], sys.getallocatedblocks()

    work()
    (references, blocks), (references_later, blocks_later) = work(), work()
    assert references_later == references
    assert blocks_later - blocks < 100


@pytest.mark.usefixtures("loops")
def test_native_scan_lets_other_threads_run():
    """With switching all but off, the other thread can run only if `scan` releases the GIL."""
    text, go, seen = "1," * 2_000_000, threading.Event(), []
    scanning = [False]
    thread = threading.Thread(target=lambda: seen.append(go.wait() and scanning[0]))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        thread.start()
        scanning[0] = True
        go.set()
        for _ in range(50):
            if not seen:
                json_tokens.scan(text)
        scanning[0] = False
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == [True]
