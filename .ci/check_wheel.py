"""Fails unless the installed lexgen uses both extensions and does the README's three jobs."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import lexgen
from lexgen.matching import _known_states
from lexgen.matching.lazy_rules import one_mode
from lexgen.matching.regexes import Regex

SPEC = r"""
skip SPACE = /\s+/
NUMBER   = /[0-9]+(\.[0-9]+)?/
NAME     = /[a-z]+/
OPERATOR = "+" | "*" | "**"
"""
USE = """
import calc
assert calc.NATIVE, "the compiled loop is not used"
tokens = [(token.kind, token.text) for token in calc.tokenize("x ** 2.5")]
assert tokens == [("NAME", "x"), ("OPERATOR", "**"), ("NUMBER", "2.5")], tokens
"""


def python(*arguments, status=0):
    result = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, text=True
    )
    assert result.returncode == status, result.stderr
    return result.stdout


with tempfile.TemporaryDirectory() as folder:
    os.environ["LEXGEN_NO_CACHE"] = "1"
    Path(folder, "calc.lexgen").write_text(SPEC)
    python("-m", "lexgen", "generate", "calc.lexgen")
    python("-c", USE)
    assert "REAL" in python("-m", "lexgen", "validate", "number", "1.5")
    assert "column 4" in python("-m", "lexgen", "validate", "number", "1.2.3", status=1)

match = one_mode((Regex("word", "[a-z]+"),)).matcher("ab!", None, None)
assert type(match.__self__).__module__ == _known_states.__name__, "install() would run in Python"
assert match(0, 0) == (1, 0, "ab")
print(f"lexgen {lexgen.__version__} works, with both extensions")
