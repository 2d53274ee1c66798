"""Building, loading and memory of the compiled loop. `both_loops` tests what it does."""

import copy
import gc
import hashlib
import importlib.util
import inspect
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import weakref
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lexgen
from generated import json_tokens, number, python_tokens, sql_tokens
from lexgen.cli.app import run
from lexgen.emit import native
from lexgen.emit.modules import execute
from tests import strategies
from tests.support import COSTLY, ROOT, details, outcome

PROBE = "import json_tokens as m; print(m.NATIVE, *(t.text for t in m.tokenize('[1]')))"
C_FOLDER = ROOT / "lexgen/runtime/native"
LAYOUTS = {3: "e06e7d74420b", 4: "e0b27348ef75", 5: "5d6bd3834965"}


def probe(folder, program=PROBE, options=("-S",), **env):
    """By default without site-packages, and so without lexgen."""
    command = [sys.executable, *options, "-c", program]
    return subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, text=True)


@pytest.mark.usefixtures("extension")
def test_generate_native(cli, tmp_path):
    assert cli("generate", "json_tokens", "--native", "-o", "pkg/").returncode == 0
    folder = tmp_path / "pkg"
    plain = cli("generate", "json_tokens", "-o", "-").stdout
    assert (folder / "json_tokens.py").read_text() == plain
    assert probe(folder).stdout == "True [ 1 ]\n"
    assert probe(tmp_path, PROBE.replace("import ", "import pkg.")).stdout == "True [ 1 ]\n"
    assert probe(folder, LEXGEN_PURE="1").stdout == "False [ 1 ]\n"
    assert cli("generate", "json_tokens", "--native", "-o", "pkg/", "--check").returncode == 0

    (folder / "json_tokens.py").write_text(re.sub(r"_FORMAT = \d+", "_FORMAT = 99", plain))
    result = probe(folder)
    assert (result.stdout, "only tables of format" in result.stderr) == ("False [ 1 ]\n", True)


def test_a_module_takes_the_loop_of_an_installed_lexgen_silently(cli, tmp_path):
    if "compiled loop" not in cli("--version", env={}).stdout:
        pytest.skip("lexgen was installed without its compiled loop")
    assert "pure Python" in cli("--version", env={"LEXGEN_PURE": "1"}).stdout
    cli("generate", "json_tokens")
    program = PROBE + "; import sys; print(*sorted(n for n in sys.modules if n[:6] == 'lexgen'))"
    result = probe(tmp_path, program, options=())
    assert (result.stdout, result.stderr) == ("True [ 1 ]\nlexgen lexgen._native\n", "")
    module = tmp_path / "json_tokens.py"
    module.write_text(re.sub(r"_FORMAT = \d+", "_FORMAT = 99", module.read_text()))
    result = probe(tmp_path, options=())
    assert (result.stdout, result.stderr) == ("False [ 1 ]\n", "")


@pytest.mark.parametrize(
    "name", [f"_json_tokens_native{EXTENSION_SUFFIXES[-1]}", "_json_tokens_native.py"]
)
def test_a_foreign_extension_is_not_used_silently(cli, tmp_path, name):
    cli("generate", "json_tokens")
    (tmp_path / name).write_text("x = 1")
    result = probe(tmp_path)
    assert (result.stdout, "RuntimeWarning" in result.stderr) == ("False [ 1 ]\n", True)


def test_without_a_compiler_the_module_is_still_written(cli, tmp_path):
    result = cli("generate", "json_tokens", "--native", env={"CC": "no-such-cc"})
    assert (result.returncode, "no-such-cc is missing" in result.stderr) == (2, True)
    assert probe(tmp_path).stdout == "False [ 1 ]\n"


def test_the_c_source_is_one_file_that_defines_the_modules_own_name():
    source = native.c_source("one")
    assert re.findall(r"#define MODULE (\w+)", source) == ["_one_native"]
    assert '#include "' not in source
    parts = (ROOT / "lexgen/runtime/native").iterdir()
    assert [part.name for part in parts if source.count(part.read_text().split("\n")[0]) != 1] == []


def tables_of(module):
    return module._compile(SimpleNamespace(Loop=dict))


def test_the_format_number_changes_with_the_layout():
    interface = (ROOT / "lexgen/runtime/native/interface.h").read_text()
    names = re.findall(r"#define (\w+)\(X\)|X\((\w+(?:, \w+)?)", interface)
    layout = repr([names, list(tables_of(json_tokens))])
    assert f"#define FORMAT {json_tokens._FORMAT}\n" in interface
    digest = hashlib.sha256(layout.encode()).hexdigest()[:12]
    assert LAYOUTS[json_tokens._FORMAT] == digest, "raise the format, and add a line to LAYOUTS"


def test_a_module_of_another_format_runs_in_python(extension, monkeypatch):
    monkeypatch.setitem(sys.modules, "lexgen._native", extension)
    source = re.sub(r"(?m)^_FORMAT = \d+", "_FORMAT = 3", lexgen.generate('A = "a"'))
    exec(source, names := {"__name__": "older"})
    assert (names["NATIVE"], next(names["tokenize"]("a")).kind) == (False, "A")


@pytest.mark.parametrize("path", sorted(C_FOLDER.iterdir()), ids=lambda path: path.name)
def test_each_c_file_is_valid_on_its_own(path):
    compiler = shutil.which("cc") or pytest.skip("there is no C compiler")
    options = ["-fsyntax-only", "-Werror=implicit", f"-I{sysconfig.get_path('include')}"]
    assert subprocess.run([compiler, *options, "-xc", path]).returncode == 0


@pytest.mark.parametrize(
    "name", ["range_starts", "range_codes", "moves", "accepts", "starts", "rules", "kinds"]
)
@pytest.mark.parametrize("damage", [lambda t: t[:0], lambda t: type(t)([-1, *t[1:]]), id])
def test_native_tables_are_checked(extension, name, damage):
    tables = tables_of(python_tokens)
    tables[name] = damage(tables[name])
    with pytest.raises((ValueError, AttributeError), match=r"damaged|no attribute|cannot start"):
        loop = extension.Loop(**tables)  # Only a cursor needs the starts.
        loop.token_type(python_tokens._BaseToken)
        loop.matcher(loop.Block("a", 0, 1, 1)).cursor(None, 0, None, (1, 1, 1, 1, 0, 0), None)


def test_native_callables_show_their_signatures(with_loop):
    loop = with_loop(json_tokens)._LOOP
    assert str(inspect.signature(loop.accepts)) == "(text, /)"
    assert [*inspect.signature(json_tokens.Token).parameters][2:] == ["start", "line", "column"]


@pytest.mark.parametrize("wide", ["", "é", "字", "😀"])
def test_native_goes_deeper_than_its_own_stacks(with_loop, wide):
    text = "".join(f"{' ' * n}x{'(' * 70}'{wide}'{')' * 70}\n" for n in [*range(70), 3, 0])
    wanted = details(python_tokens.tokenize(text)), python_tokens.scan(text)
    with_loop(python_tokens)
    assert (details(list(python_tokens.tokenize(text))), python_tokens.scan(text)) == wanted


def assert_alike(compiled, pure, chance, more=()):
    """On a text that is long enough for the vector instructions and the memo."""
    pieces = chance.sample([*strategies.PIECES, "\0", "\xff", "\u9fff"], chance.randint(2, 9))
    pieces = chance.choices([*pieces, *more], k=25)
    text = "".join(piece * chance.choice([1, 1, 1, 2, 17, 90]) for piece in pieces)
    cut = chance.randrange(len(text))
    for input in (text, [text[:cut], text[cut:]]):
        for options in ({}, {"errors": "token", "skipped": True}):
            assert outcome(compiled, input, **options) == outcome(pure, input, **options)
    assert compiled.scan(text, errors="token") == pure.scan(text, errors="token")
    found, wanted = (
        [t.groupdict() for t in m.tokenize(text, errors="token")] for m in (compiled, pure)
    )
    assert found == wanted


def directly(spec, folder):
    """A module with an extension of its own, and one in pure Python."""
    name = f"m{hashlib.sha256(spec.encode()).hexdigest()[:12]}"
    (folder / f"{name}.lexgen").write_text(spec, encoding="utf-8")
    assert run(["generate", "--native", str(folder / f"{name}.lexgen")]) == 0
    return module_at(folder / f"{name}.py"), lexgen.compile(spec)


def module_at(path):
    found = importlib.util.spec_from_file_location(path.stem, path)
    found.loader.exec_module(module := importlib.util.module_from_spec(found))
    return module


@pytest.fixture
def quick_compiler(extension, monkeypatch):
    monkeypatch.setenv("CFLAGS", os.environ.get("CFLAGS", "") + " -O0 -Wall -Wextra -Werror")


@pytest.mark.usefixtures("quick_compiler")
def test_native_direct_code_agrees_with_python_at_each_width(tmp_path):
    @settings(max_examples=settings().max_examples // 25)
    @given(strategies.rich_specs())
    @example(SimpleNamespace(spelling=lambda: 'include "python_tokens"'))
    def compare(spec):
        compiled, pure = directly(spec.spelling(), tmp_path)
        assert compiled._LOOP.is_direct
        for seed, widest in enumerate(["a", "é", "字", "😀"] * 4):
            assert_alike(compiled, pure, random.Random(seed), [widest, "#", "'", "1.e", "if"])

    compare()


@pytest.mark.usefixtures("quick_compiler")
def test_native_direct_code_for_another_spec_goes_by_tables(tmp_path):
    path = Path(directly('A = /[a-c]+/ | "*/"', tmp_path)[0].__file__)
    path.write_text(lexgen.generate('A = /[a-d]+/ | "*/"'))
    module = module_at(path)
    assert (module.NATIVE, module._LOOP.is_direct) == (True, False)
    assert [token.text for token in module.tokenize("abcd*/")] == ["abcd", "*/"]


@pytest.mark.usefixtures("quick_compiler")
def test_native_direct_code_for_bytes_does_not_scan_text(tmp_path):
    rules = "A = /[^\"]+/\nB = '\"'"
    path = Path(directly("bytes\n" + rules, tmp_path)[0].__file__)
    path.write_text(lexgen.generate(rules))
    program = f"import {path.stem} as m; print(ascii(next(m.tokenize('a\u0100b\"')).text))"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=path.parent, text=True)
    assert printed == "'a\\u0100b'\n"


@pytest.mark.skipif(sys.platform == "win32", reason="the compiler there takes no CFLAGS")
def test_native_is_optimised_whatever_cflags_holds(extension, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-I/usr/include")
    assert native.build_extension("probe", "#ifndef __OPTIMIZE__\n#error\n#endif\nint probe;")[1]


def test_native_keeps_to_tables_for_a_large_dfa(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(lexgen.limits, "DIRECT_MOVES", 3)
    module = directly('A = "large"', tmp_path)[0]
    assert (module._LOOP.is_direct, next(module.tokenize("large")).kind) == (False, "A")
    assert "too large to compile" in capsys.readouterr().err


def test_native_agrees_with_python_on_long_random_input(with_loop):
    @COSTLY
    @given(strategies.rich_specs(), st.integers(0, 2**32))
    def compare(spec, seed):
        source, chance = lexgen.generate(spec.spelling()), random.Random(seed)
        pure, compiled = (execute(f"{name} {source}", lambda: source) for name in ("pure", "C"))
        with_loop(compiled)
        assert_alike(compiled, pure, chance)

    compare()


@pytest.mark.parametrize(
    ("spec", "unit"),
    [
        ('A = "a"\nB = /a*b/', "a"),
        ("OP = /[\\/* ]/\nC = /\\/\\*.*?\\*\\//s", "/* "),
        ('OP = /[\\/* ]/\nC = /\\/\\*.*?\\*\\//s\nU = "<" -> until ">"', "/* <>"),
        ('A = /a(?=a*b)/\nO = "a"', "a"),
        ("A = /a(?=a*$)/", "a"),
        ("W = /[a-z ]/\nS = /<[^>]*>/", "< a"),
        ("S = /<[^>]*>/", "<"),
        ('A = k:"a" /a*$/ -> keep k', "a"),
        ("A = k:/a+/ /b[ab]*/ -> keep k\nB = /b/", "ab"),
        ('N = /[0-9]+(\\.[0-9]+)?/\nD = "."\nW = /[a-z]/', "1.x"),
    ],
)
def test_native_backs_up_and_recovers_in_linear_steps(with_loop, spec, unit):
    module = with_loop(lexgen.compile(spec))

    def steps(count):
        scanner = module.Scanner(unit * count, errors="token")
        assert "".join(token.text for token in scanner) == unit * count
        return scanner._driver.compiled.steps

    small, large = steps(1000), steps(10_000)
    assert 10_000 <= large < 11 * small  # The first shows that it was C that read the text.


def test_native_runs_leak_nothing(extension, with_loop):
    text = "if a:\n  b = ('é' ? 1.e\n  )\n" * 3
    with_loop(python_tokens), with_loop(number)

    def work():
        for _ in range(200):
            details(list(python_tokens.tokenize(text, errors="token")))
            list(python_tokens.tokenize([text[:9], text[9:]], errors="token"))
            python_tokens.scan(text, errors="token")
            scanner = python_tokens.Scanner(text)
            next(scanner), scanner.modes, scanner.push_mode("brackets"), copy.copy(next(scanner))
            number.groupdict("1.5e3" + "0" * 300), number.recognize_all(["1", "x"])
            python_tokens.accepts(text), python_tokens.recognize("a")
        python_tokens._compile(extension).token_type(python_tokens._BaseToken)
        # The cache of attributes keeps the names that C has looked up.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        watched = (text, python_tokens._LOOP, python_tokens.Token, python_tokens._Block)
        watched += (python_tokens.KINDS, *python_tokens.KINDS)
        return [*map(sys.getrefcount, watched)], sys.getallocatedblocks()

    work()
    (references, blocks), (references_later, blocks_later) = work(), work()
    assert references_later == references
    assert blocks_later - blocks < 100


def test_native_cycles_are_collected(with_loop):
    class Holder(str):
        pass

    module = with_loop(sql_tokens)
    text, payload = Holder("a b c"), Holder()
    text.tokens = list(module.tokenize(text))
    payload.tokens = module.tokenize("a b c")
    next(payload.tokens).text = payload
    watched = weakref.ref(text), weakref.ref(payload)
    assert not gc.is_tracked(text.tokens[0])
    del text, payload
    gc.collect()
    assert [ref() for ref in watched] == [None, None]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs setitimer")
@pytest.mark.parametrize("rule", ["A = /[a,]/", 'skip A = /[a,]/\nB = "a,b"'])
def test_native_list_can_be_interrupted(with_loop, rule):
    def interrupt(*_):
        raise InterruptedError

    module = with_loop(lexgen.compile(rule))
    driver = module._new_driver("a," * 5_000_000, "strict", False, None, None, None)
    cursor = driver.fast_turn(None)
    previous = signal.signal(signal.SIGALRM, interrupt)
    gc.disable()  # Hypothesis has a collector callback, and Python drops what is raised in one.
    try:
        with pytest.raises(InterruptedError):
            signal.setitimer(signal.ITIMER_REAL, 0.005)
            list(cursor)
    finally:
        gc.enable()
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert 0 < driver.compiled.steps < 9_000_000


def test_native_scan_lets_other_threads_run(with_loop):
    """With switching all but off, the other thread can run only if `scan` releases the GIL."""
    with_loop(json_tokens)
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


ELSEWHERE = """
import sys, threading, warnings
warnings.simplefilter("error")
import json_tokens as m
tokens, sums = list(m.tokenize("[1,\\n22]" * 2000)), []
def work():
    sums.append(sum(t.line + t.column for t in [*tokens, *m.tokenize("1 2\\n" * 2000)]))
threads = [threading.Thread(target=work) for _ in range(4)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
print(m.NATIVE, len(set(sums)), getattr(sys, "_is_gil_enabled", lambda: True)(), flush=True)
if sys.version_info >= (3, 14):
    from concurrent import interpreters
    inner = interpreters.create()
    inner.exec("import sys; sys.path[:0] = ['.']; import json_tokens as m; print(m.NATIVE)")
    inner.close()
"""


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("python3.9", "True 1 True\n"),
        ("python3.14", "True 1 True\nTrue\n"),
        ("python3.14t", "True 1 False\nTrue\n"),
        ("pypy3", "False 1 True\n"),
    ],
)
@pytest.mark.usefixtures("extension")
def test_the_loop_on_other_interpreters(tmp_path, name, wanted):
    if not shutil.which(name) or subprocess.run([name, "-V"], capture_output=True).returncode:
        pytest.skip(f"{name} is not installed")
    shutil.copy(json_tokens.__file__, tmp_path)
    program = "import sysconfig; print(sysconfig.get_path('include'))"
    include = subprocess.check_output([name, "-c", program], text=True).strip()
    target = tmp_path / f"_json_tokens_native{EXTENSION_SUFFIXES[-1]}"
    if name != "pypy3":
        command = ["cc", "-shared", "-fPIC", "-Wall", "-Werror", f"-I{include}", "-xc", "-"]
        subprocess.run([*command, "-o", target], input=native.c_source("json_tokens").encode())
    result = subprocess.run([name, "-c", ELSEWHERE], cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (wanted, "")
