"""The bundled recognizers of numeric constants."""

import ast
import json
import re
import tomllib
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generated import c_number, go_number, json_number, number, python_number, toml_number
from tests.strategies import all_texts

pytestmark = pytest.mark.usefixtures("both_loops")

PIECES = [*"0011789_..eE+-jJxbofa", "0x", "0b", "0o", "1_0", "inf", "nan", "١"]
candidates = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


def python_says(text):
    with warnings.catch_warnings(action="ignore"):
        node = ast.parse(text, mode="eval").body
    return node.value if isinstance(node, ast.Constant) and node.value is not ... else None


def json_says(text):
    return json.loads(text)


def toml_says(text):
    return tomllib.loads(f"x = {text}")["x"]


def check(module, oracle, text):
    try:
        value = oracle(text)
    except (SyntaxError, ValueError):
        value = None
    floats = dict.fromkeys(["FLOAT", "REAL", "INFINITY", "NAN"], float)
    types = {None: type(None), "IMAGINARY": complex, **floats}
    assert types.get(module.recognize(text), int) is type(value), text
    assert module.accepts(text) == (module.explain(text) is None) == (value is not None)


ORACLES = [(python_number, python_says), (json_number, json_says), (toml_number, toml_says)]


@pytest.mark.parametrize(("module", "oracle"), ORACLES)
@settings(max_examples=500)
@given(candidates)
def test_agrees_with_pythons_parsers(module, oracle, text):
    check(module, oracle, text)


@pytest.mark.parametrize(("module", "oracle"), ORACLES)
def test_agrees_with_pythons_parsers_on_every_short_text(module, oracle):
    for text in all_texts("018_.e-jx", 4):
        check(module, oracle, text)


@pytest.mark.parametrize(
    ("module", "kinds", "invalid"),
    [
        (number, "INTEGER:-12 REAL:12. REAL:.5E-3 REAL:+1e3", ". e3 1e 1_0 ١ --1"),
        (
            c_number,
            "DECIMAL:7uLL DECIMAL:7lU OCTAL:0 HEXADECIMAL:0XfU FLOAT:09.f HEX_FLOAT:0x.8p1L",
            "7lL 7uu 08 0b1 1f 0x1.8 1.0u 1'000 -1",
        ),
        (
            go_number,
            "DECIMAL:0 OCTAL:0_6 OCTAL:0O7 BINARY:0b_1 FLOAT:09. HEX_FLOAT:0x_1.p2 IMAGINARY:09i",
            "09 0x_.1p1 1_ 0x1.8 1p2 0_x1 0b2i",
        ),
    ],
)
def test_forms(module, kinds, invalid):
    for kind, text in (item.split(":") for item in kinds.split()):
        assert module.recognize(text) == kind, text
    assert list(filter(module.accepts, invalid.split())) == []


def test_explain():
    expected = "a digit, 'E', 'e' or the end"
    message = f"unexpected '.' at column 4: expected {expected}"
    assert number.explain("1.2.3") == (3, ".", expected, message)
    assert number.explain("1e+")[:3] == (3, None, "a digit")
    assert c_number.explain("0x").expected == "a hexadecimal digit or '.'"


def test_an_error_rule_supplies_the_message():
    rejection = python_number.explain("012")
    assert (rejection.offset, bool(re.search("0o", rejection.message))) == (3, True)
