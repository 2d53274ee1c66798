"""Generated modules on other interpreters, and shared between threads."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import lexgen
from generated import python_tokens
from lexgen.storage.sources import bundled
from tests.support import ROOT, details

PROGRAM = f"""
import pickle
from generated import {", ".join(bundled())}
text = open("tests/reference.py", encoding="utf-8").read() + "é 字 $$?"
for module in (c_tokens, json_tokens, python_tokens, sql_tokens, template_tokens):
    for source in (text, text.splitlines(True)):
        tokens = pickle.loads(pickle.dumps(list(module.tokenize(source, errors="token"))))
        print(ascii([(t.kind, t.text, t.line, t.end_column, t.message) for t in tokens]))
    print(module.scan(text, errors="token").ends.tolist())
print(number.explain("1.2.3"), dict(emotions.Machine().tick("noise")), parity.accepts("1"))
"""


def output_of(interpreter):
    return subprocess.check_output([interpreter, "-B", "-c", PROGRAM], cwd=ROOT)


@pytest.mark.parametrize("name", ["python3.9", "python3.14", "python3.15", "pypy3"])
def test_other_interpreters_give_the_same(name):
    if not shutil.which(name) or subprocess.run([name, "-V"], capture_output=True).returncode:
        pytest.skip(f"{name} is not installed")
    assert output_of(name) == output_of(sys.executable)


@pytest.mark.usefixtures("both_loops")
def test_threads_share_a_module_and_its_tokens():
    texts = [f"if é{n}:\n    x = ({n},\n'{'a' * n}')\n" * 60 for n in range(8)]
    shared = list(python_tokens.tokenize("".join(texts[:2])))

    def work(text):
        return details(python_tokens.tokenize(text)), python_tokens.scan(text), details(shared)

    wanted, interval = list(map(work, texts)), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(work, texts)) == wanted
    finally:
        sys.setswitchinterval(interval)


KINDS = """
import hashlib
from lexgen.text import unicode
letters = map(chr, unicode.named("XID_Continue"))
print(hashlib.sha256(" ".join(map(unicode.upper, letters)).encode()).hexdigest())
"""


def test_a_keywords_kind_is_the_same_on_every_python():
    assert lexgen.compile('keywords "ƛ" "aß"').KINDS == ("\ua7dc", "ASS", "ERROR")
    if not shutil.which("python3.15"):
        pytest.skip("python3.15 is not installed")
    pythons = sys.executable, "python3.15"
    assert len({subprocess.check_output([p, "-B", "-c", KINDS], cwd=ROOT) for p in pythons}) == 1
