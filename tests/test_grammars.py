"""The bundled lexers, on real text."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generated import (
    c_tokens,
    javascript_tokens,
    json_tokens,
    python_tokens,
    sql_tokens,
    template_tokens,
)
from scripts import compare_python
from tests.support import ROOT, pairs

pytestmark = pytest.mark.usefixtures("both_loops")

scalars = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(-1e300, 1e300), st.text())
documents = st.recursive(scalars, lambda part: st.lists(part) | st.dictionaries(st.text(), part))


@given(documents, st.booleans())
def test_json_survives_being_cut_into_tokens(value, ascii_only):
    text = json.dumps(value, indent=1, ensure_ascii=ascii_only)
    assert json.loads(" ".join(token.text for token in json_tokens.tokenize(text))) == value


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="needs the tokenize of Python 3.11")
def test_python_agrees_with_tokenize_on_a_sample_of_the_library():
    paths = sorted(compare_python.LIBRARY.glob("*.py"))[::5]
    assert len(paths) > 20
    assert list(filter(None, map(compare_python.difference, paths))) == []


STRINGS = r"""
f"a{{b}}c{x!r:>{w}.{p}}{y:=5}{(z:=1)}{d["k"]:\N{DASH}^9}\N{DASH}x\{q}" rt'\N{v}{a != b=}'
F\'\'\'it''s {
    x  # a comment
:%H
}\'\'\' t"{f'{1}'}{lambda_:{{1}}}" f'' fR"\"" a <> 017
""".replace("\\'", "'")


@pytest.mark.skipif(not shutil.which("python3.14"), reason="Python 3.14 is not installed")
def test_python_314_agrees_with_its_tokenize(tmp_path):
    (tmp_path / "strings.py").write_text(STRINGS)
    program = (
        "import sys; from scripts.compare_python import *\n"
        "paths = [Path(sys.argv[1]), *sorted(LIBRARY.glob('*.py'))[::10]]\n"
        "print(len(paths) > 10, *filter(None, map(difference, paths)))"
    )
    command = ["python3.14", "-c", program, tmp_path / "strings.py"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "True\n"


OPERATORS = """!! !~ !~* !~~ !~~* # ## #- #> #>> % & && &< &<| &> * *< *<= *<> *= *> *>= + - -> ->>
-|- / < <-> << <<= <<| <= <=> <> <@ <^ = > >= >> >>= >^ ?# ?& ?- ?-| ?| ?|| @ @-@ @> @? @@ @@@ ^ ^@
| |&> |/ |>> || ||/ ~ ~* ~<=~ ~<~ ~= ~>=~ ~>~ ~~ ~~*"""


def test_sql_has_each_operator_of_postgresql_18():
    assert pairs(sql_tokens.tokenize(OPERATORS)) == [("OPERATOR", op) for op in OPERATORS.split()]


@pytest.mark.parametrize(
    ("text", "cause"), [(r'"\q"', "one of"), (r'"\u12 \q"', "four hex"), ('"\t\\q"', "control")]
)
def test_a_faulty_json_string_says_what_is_wrong(text, cause):
    error, sound = json_tokens.tokenize(text + '"a"', errors="token")
    assert (error.text, cause in error.message, sound.kind) == (text, True, "STRING")


def test_c_covers_pythons_headers():
    paths = sorted(Path(sysconfig.get_path("include")).rglob("*.h"))
    if not paths:
        pytest.skip("Python's C headers are not installed")
    for path in paths:
        text = path.read_text(encoding="utf-8")
        assert "".join(token.text for token in c_tokens.tokenize(text, skipped=True)) == text


@pytest.mark.parametrize(
    ("module", "text", "wanted"),
    [
        (json_tokens, '-01 "\\x"', 'NUMBER:-0 NUMBER:1 ERROR:"\\x"'),
        (
            c_tokens,
            "# include <a/b.h>//c\\\nd\n<e>",
            "PUNCTUATOR:# IDENTIFIER:include HEADER_NAME:<a/b.h>"
            " PUNCTUATOR:< IDENTIFIER:e PUNCTUATOR:>",
        ),
        (
            c_tokens,
            "_Bool x=0xE+1...L'\\''/**/u8\"\"",
            "_BOOL:_Bool IDENTIFIER:x PUNCTUATOR:= NUMBER:0xE+1...L CHARACTER:'\\'' STRING:u8\"\"",
        ),
        (c_tokens, "/*a*\\\n/b/**/@", "IDENTIFIER:b OTHER:@"),
        (c_tokens, "#/**/include\\\n<a>", "PUNCTUATOR:# IDENTIFIER:include HEADER_NAME:<a>"),
        (c_tokens, "#include<3", "PUNCTUATOR:# IDENTIFIER:include PUNCTUATOR:< NUMBER:3"),
        (sql_tokens, "E'\\'x", "ERROR:E' ERROR:\\' NAME:x"),
        (sql_tokens, "1st 0x 1e+ 1_ 1.e3", "ERROR:1st ERROR:0x ERROR:1e+ ERROR:1_ NUMBER:1.e3"),
        (sql_tokens, "a||/**/b#--c", "NAME:a OPERATOR:|| NAME:b OPERATOR:#"),
        (sql_tokens, '"" "a"', 'ERROR:"" QUOTED_NAME:"a"'),
        (c_tokens, "'' 'a'", "ERROR:'' CHARACTER:'a'"),
        (sql_tokens, "'a''b", "ERROR:' NAME:a STRING:'' NAME:b"),
        (template_tokens, "\\\\${x}\\", "TEXT:\\\\ OPEN:${ NAME:x CLOSE:} TEXT:\\"),
        (c_tokens, "a/*/b", "IDENTIFIER:a ERROR:/* PUNCTUATOR:/ IDENTIFIER:b"),
        (
            python_tokens,
            "rb'\\''1.e3j**=...'''",
            "STRING:rb'\\'' NUMBER:1.e3j OP:**= OP:... ERROR:''' NEWLINE:",
        ),
        (
            sql_tokens,
            "SeLeCt/*/**/*/$a$$$$a$,'it''s'--",
            "SELECT:SeLeCt STRING:$a$$$$a$ COMMA:, STRING:'it''s'",
        ),
        (
            template_tokens,
            '$a${{}"$${b}"}\\${',
            'TEXT:$a OPEN:${ LBRACE:{ RBRACE:} QUOTE:" TEXT:$ OPEN:${ NAME:b CLOSE:}'
            ' QUOTE:" CLOSE:} TEXT:\\${',
        ),
    ],
)
def test_corners(module, text, wanted):
    assert " ".join(f"{t.kind}:{t.text}" for t in module.tokenize(text, errors="token")) == wanted


@pytest.mark.parametrize(
    ("text", "regexes"),
    [
        ("a / b / c; x = /[/]\\//g; this / 2 / 3", ["/[/]\\//g"]),
        ("if (f(a) / 2 / 3) /b/.test(c); g(a) /b/ c", ["/b/"]),
        ("a.return /b/ c; a?.if(b) /c/ d; return /* x */ /e/", ["/e/"]),
        ("for await (x of /a/) /b/; of /c/ d; await (a) /e/ f", ["/a/", "/b/"]),
        ("`${/a/}${{}} /b/ ${`${c /d/ e}`}` /f/ g", ["/a/"]),
        ("#!/bin/sh\n{} /a/; i++ /b/ c; x[0] /= 2 /1; y = /=/", ["/a/", "/=/"]),
    ],
)
def test_a_regex_or_a_division(text, regexes):
    assert [t.text for t in javascript_tokens.tokenize(text) if t.kind == "REGEX"] == regexes
