"""Numbers and files as other programs export them."""

import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generated import english_number, european_number

FORMS = {
    english_number: r"[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)",
    european_number: r"[+-]?((\d+|[1-9]\d{0,2}([. \xa0\u202f])\d{3}(\3\d{3})*)(,\d*)?|,\d+)",
}


@pytest.mark.parametrize("module", FORMS)
@given(st.lists(st.sampled_from(["0", "1", "12", "345", ",", ".", " ", "\xa0", "\u202f", "-"])))
def test_grouped_numbers_agree_with_a_regex(module, pieces):
    text = "".join(pieces[:7])
    assert module.accepts(text) == bool(re.fullmatch(FORMS[module], text))


@pytest.mark.parametrize(
    ("module", "text", "reason"),
    [
        (english_number, "12,42", "three digits"),
        (english_number, "1,234,5678", "three digits"),
        (english_number, "1234,567", "first group"),
        (english_number, "0,123", "start with 0"),
        (english_number, ",123", "no digit"),
        (english_number, "1.234,56", "cannot follow the decimal point"),
        (european_number, "12.5", "the decimal sign is a comma"),
        (european_number, "0.125", "the decimal sign is a comma"),
        (european_number, "1.234 567", "same separator"),
        (european_number, "1,234.56", "after the decimal comma"),
    ],
)
def test_bad_grouping_has_a_reason(module, text, reason):
    assert reason in module.explain(text).message


def test_the_whole_part_is_as_it_was_written():
    assert english_number.groupdict("-1,234.56") == {
        "sign": "-",
        "whole": "1,234",
        "fraction": "56",
    }
    assert european_number.groupdict("1\xa0234") == {"sign": None, "whole": "1\xa0234"}


def invalid_cells(cli, content, *options):
    result = cli("validate", "number", "--column", "n", "--json", *options, stdin=content)
    assert result.returncode in (0, 1), result.stderr
    return [(cell["row"], cell["text"]) for cell in map(json.loads, result.stdout.splitlines())]


def test_an_escape_makes_a_quote_a_separator_or_a_line_end_plain(cli):
    content = 'a,n\n"12\\", or so",1\nx\\,y,2\nx\\\ny,3\n"\\\\",z\n'
    assert invalid_cells(cli, content, "--escape", "\\") == [(5, "z")]


def test_an_escape_before_any_other_character_is_kept(cli):
    content = "a,n\nx,\\N\ny,1\\0\n"
    assert invalid_cells(cli, content, "--escape", "\\", "--missing", "\\N") == [(3, "1\\0")]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ('"n","m"\n"1",1.5,3\n"2",2.5,4\n', [], "row names"),
        ("n\tm\nx\t1\t\ny\t2\t4\n", [], "row names"),
        (gzip.compress(b"n\n1\n"), [], "gzip -dc"),
        ("n\n1\n", ["--escape", "ab"], "one character"),
        ("n\n1\n", ["--escape", ";", "--delimiter", ";"], "cannot part the cells too"),
    ],
    ids=["R", "R with an empty cell", "gzip", "long escape", "escape as separator"],
)
def test_a_refusal_names_its_cause(cli, content, options, cause):
    result = cli("validate", "number", "--column", "n", *options, stdin=content)
    assert result.returncode == 2 and cause in result.stderr


def test_the_summary_is_json_for_each_column_and_file(cli, tmp_path):
    (tmp_path / "a.csv").write_text("n,m\n1,x\nn,m\n2,\n")
    (tmp_path / "b.csv").write_text("m,n\n1,x\n")
    call = "validate number --file a.csv --file b.csv --column n --column m --json --summary"
    lines = map(json.loads, cli(*call.split()).stdout.splitlines())
    assert {(s["file"], s["field"]): (s["valid"], s["invalid"], s["missing"]) for s in lines} == {
        ("a.csv", "n"): (2, 0, 0),
        ("a.csv", "m"): (0, 1, 1),
        ("b.csv", "n"): (0, 1, 0),
        ("b.csv", "m"): (1, 0, 0),
    }
