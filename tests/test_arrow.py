"""Validating many constants in Arrow columns, and the parts of a constant."""

import array

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from generated import c_number, go_number, json_number, number, python_number, toml_number
from lexgen.adapters import arrow

TEXTS = ["1", None, "", "-2.5e3", "1.2.3", "١", "1" * 40, None, "x" * 20, "7."]
COLUMNS = {
    "list": list,
    "string": pa.array,
    "large": lambda texts: pa.array(texts, pa.large_string()),
    "view": lambda texts: pa.array(["pad", *texts], pa.string_view())[1:],
    "sliced": lambda texts: pa.array([None, "9", "x", *texts, "8"])[3:-1],
    "chunked": lambda texts: pa.chunked_array([texts[:3], [], texts[3:]], pa.string()),
    "dictionary": lambda texts: pa.array(texts).dictionary_encode(),
    "run ends": lambda texts: pc.run_end_encode(pa.array(["9", "9", *texts]))[2:],
    "json": lambda texts: pa.array(texts, pa.json_()),
    "pandas": pd.Series,
    "pandas objects": lambda texts: pd.Series(texts, dtype=object),
    "pandas categories": lambda texts: pd.Series(texts, dtype="category"),
    "polars": pl.Series,
    "polars categories": lambda texts: pl.Series(texts, dtype=pl.Categorical),
}


def assert_recognized(module, column, texts):
    accepted, kinds = arrow.accepts(module, column), arrow.recognize(module, column)
    assert (type(accepted), type(kinds)) == (pa.BooleanArray, pa.DictionaryArray)
    kinds.validate(full=True)
    assert accepted.to_pylist() == [None if t is None else module.accepts(t) for t in texts]
    assert kinds.to_pylist() == [None if t is None else module.recognize(t) for t in texts]
    reasons = [(row, t, module.explain(t)) for row, t in enumerate(texts) if t is not None]
    assert arrow.rejections(module, column).to_pylist() == [
        {"row": row, "text": text, "offset": why.offset, "message": why.message}
        for row, text, why in reasons
        if why is not None
    ]


@pytest.mark.usefixtures("both_loops")
@pytest.mark.parametrize("form", COLUMNS)
def test_every_form_of_column(form):
    for texts in (TEXTS, TEXTS[2:7]):
        assert_recognized(number, COLUMNS[form](texts), texts)


@pytest.mark.usefixtures("both_loops")
def test_other_modules_and_empty_columns():
    wide = lexgen.compile('recognizer\nE = "字" -> error "no"\nA = /[é字😀]*/\nB = /[^é]a(?=$)/')

    @settings(max_examples=settings().max_examples // 2)
    @given(st.lists(st.none() | st.text("aéè字😀\U0010ffff\0", max_size=4)))
    def compare(texts):
        assert_recognized(wide, texts, texts)

    compare()
    texts = [b"\xff", b"\xc3\xbf", None]
    assert_recognized(lexgen.compile('bytes\nA = "\\xff"'), texts, texts)


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ([1.5], "lost its spelling"),
        (pl.Series([1]), "lost its spelling"),
        (["1", 2], "column of str"),
        (pd.Series(["1", 2.5]), "column of str"),
        ([b"1"], "not of binary"),
        ([10**30], "column of str"),
        (pd.Series([1j]), "column of str"),
        ({"price": ["1"]}, "not a dict"),
        ("12", "for one text"),
    ],
)
def test_other_values_are_refused(column, cause):
    with pytest.raises(TypeError, match=cause):
        arrow.accepts(number, column)


@pytest.mark.parametrize(
    ("index", "width", "first"),
    [([0, 3], 4, 0), ([-1, 1], 4, 0), ([2, 1], 4, 0), ([0, 1], 4, 1), ([0, 1], 8, 0),
     ([13, 0, 0, 0], 16, 0), ([13, 0, 1, 0], 16, 0), ([-1, 0, 0, 1], 16, 0)],
)  # fmt: skip
def test_native_buffers_are_checked(with_loop, index, width, first):
    buffers = b"", array.array("i", index), b"12"
    with pytest.raises(ValueError, match="damaged"):
        with_loop(number)._LOOP.recognize_column(buffers, width, first, bytearray(4))


@pytest.mark.parametrize(
    ("module", "text", "parts"),
    [
        (number, "-12.50e+3", "sign=- whole=12 fraction=50 exponent=+3"),
        (number, ".5", "fraction=5"),
        (json_number, "-0E1", "sign=- whole=0 exponent=1"),
        (c_number, "0x1.8p-2L", "prefix=0x whole=1 fraction=8 exponent=-2 suffix=L"),
        (c_number, "017ull", "prefix=0 whole=17 suffix=ull"),
        (go_number, "0o_17i", "prefix=0o whole=17 suffix=i"),
        (go_number, "017i", "whole=017 suffix=i"),
        (python_number, "1_0.5j", "whole=1_0 fraction=5 suffix=j"),
        (toml_number, "+1e-2", "sign=+ whole=1 exponent=-2"),
        (toml_number, "0xff", "prefix=0x whole=ff"),
    ],
)
def test_the_parts_of_a_constant(module, text, parts):
    found = {name: part for name, part in module.groupdict(text).items() if part is not None}
    assert found == dict(part.split("=") for part in parts.split())


def test_a_column_of_fixed_size():
    module, texts = lexgen.compile("bytes\nrecognizer\nN = /[0-9]+/"), [b"12", None, b"1x"]
    assert_recognized(module, pa.array(texts, pa.binary(2)), texts)
    with pytest.raises(TypeError, match=r"not of fixed_size_binary\[2\]$|binary$"):
        arrow.accepts(number, pa.array(texts, pa.binary(2)))


@pytest.mark.usefixtures("both_loops")
def test_cells_of_every_length_and_more_states_than_a_byte_counts():
    module = lexgen.compile("recognizer\nA = /(a{3}){0,100}/\nB = /a*é/")
    texts = ["a" * size + end for size in [*range(30), 297, 299, 300, 303] for end in ("", "é")]
    for kind in (pa.string(), pa.string_view()):
        assert_recognized(module, pa.array(texts, kind), texts)


def test_a_spec_with_hooks_and_a_lone_surrogate_are_refused():
    with pytest.raises(TypeError, match="has hooks"):
        arrow.accepts(lexgen.compile('A = "a"\nB = "b" -> call look'), ["a"])
    for column in (["1", "2\ud800"], pd.Series(["1", "2\ud800"], dtype=object)):
        with pytest.raises(ValueError, match=r"'2\\ud800' has a lone surrogate"):
            arrow.accepts(number, column)
