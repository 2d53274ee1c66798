"""Numbers as other programs export them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generated import english_number, european_number

POWER = r"|[-+−]?(\d+(POINT\d*)?|POINT\d+)[eE][-+−]?\d+"
FORMS = {
    english_number: r"[-+−]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)"
    + POWER.replace("POINT", r"\."),
    european_number: r"[-+−]?((\d+|[1-9]\d{0,2}([. \xa0\u202f])\d{3}(\3\d{3})*)(,\d*)?|,\d+)"
    + POWER.replace("POINT", ","),
}


@pytest.mark.parametrize("module", FORMS)
@given(st.lists(st.sampled_from(["0", "1", "12", "345", "E5", *",. \xa0\u202f-−e"])))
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
        (english_number, "1,234E+05", "exponent"),
        (european_number, "1.234E+05", "exponent"),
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
        "exponent": None,
    }
    assert european_number.groupdict("1\xa0234") == {"sign": None, "whole": "1\xa0234"}
