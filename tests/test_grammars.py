"""The bundled lexers, on real text."""

import json
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generated import (
    c_tokens,
    go_tokens,
    javascript_tokens,
    json_tokens,
    python314_tokens,
    python_tokens,
    sql_tokens,
    template_tokens,
)
from tests.support import error_of, pairs

pytestmark = pytest.mark.usefixtures("both_loops")

scalars = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(-1e300, 1e300), st.text())
documents = st.recursive(scalars, lambda part: st.lists(part) | st.dictionaries(st.text(), part))


@given(documents, st.booleans())
def test_json_survives_being_cut_into_tokens(value, ascii_only):
    text = json.dumps(value, indent=1, ensure_ascii=ascii_only)
    assert json.loads(" ".join(token.text for token in json_tokens.tokenize(text))) == value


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
        (
            c_tokens,
            "a #include<b>",
            "IDENTIFIER:a PUNCTUATOR:# IDENTIFIER:include PUNCTUATOR:< IDENTIFIER:b PUNCTUATOR:>",
        ),
        (
            c_tokens,
            "#error can't\n'a'",
            "PUNCTUATOR:# IDENTIFIER:error IDENTIFIER:can OTHER:'t CHARACTER:'a'",
        ),
        (sql_tokens, "E'a'\n'\\',$1'", "STRING:E'a' STRING:'\\',$1'"),
        (javascript_tokens, "0644.a \u309b", "NUMBER:0644 DOT:. NAME:a NAME:\u309b"),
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
        ("x = {a: {}} / 2 // half", []),
        (
            "l: {} /a/; f = () => {}\n/b/; c ? 1 : {} /d/ e; g = function () {} /h/ i",
            ["/a/", "/b/"],
        ),
        ("for ((a) of /z/); ++/y/.lastIndex; x = {a ? b", ["/z/", "/y/"]),
        ("#!/bin/sh\n{} /a/; i++ /b/ c; x[0] /= 2 /1; y = /=/", ["/a/", "/=/"]),
    ],
)
def test_a_regex_or_a_division(text, regexes):
    assert [t.text for t in javascript_tokens.tokenize(text) if t.kind == "REGEX"] == regexes


@pytest.mark.parametrize(
    ("module", "text", "message"),
    [
        (javascript_tokens, "x = 1; /* to do\ny = 2", "this comment is never closed"),
        (javascript_tokens, "x = /=ab", "this regex is never closed"),
        (javascript_tokens, "/a/q", "unknown flag"),
        *(
            (javascript_tokens, text, "number")
            for text in ["0o18", "5px", "0_7", "09n", "1_", "1e"]
        ),
        *((javascript_tokens, text, "bad escape") for text in ["'\\xZ'", "`\\1`", "`${a}\\u{}`"]),
        (javascript_tokens, "`${a}b", "this template is never closed"),
        (python314_tokens, 'f"{n:>4"\nk = "}"\n', "this quote ends the string"),
        (python314_tokens, "uf''", "prefixes"),
        *((python314_tokens, text, "number") for text in ["0b12", "1_", "0x", "1.5_", "1e+"]),
        (sql_tokens, "E'a'\n'\\u12'", "bad Unicode escape"),
        *((go_tokens, text, "number") for text in ["08", "0b12", "0x1.8", "1_", "1p3"]),
        (go_tokens, "a /* b", "this comment is never closed"),
        (go_tokens, "'ab'", "one character"),
        (go_tokens, '"\\400"', "bad escape"),
    ],
)
def test_each_error_has_a_message_of_its_own(module, text, message):
    assert message in error_of(module, text).message


def test_go_inserts_its_semicolons():
    tokens = go_tokens.tokenize("a /*\n*/ + b +\nc; return // d\n\n}")
    found = " ".join(repr(t.text) if t.kind == "SEMICOLON" else t.text for t in tokens)
    assert found == "a '' + b + c ';' return '\\n' } ''"
