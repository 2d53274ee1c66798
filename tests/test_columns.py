"""Validating many constants: Arrow columns, files, and the parts of a constant."""

import array
import json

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


PRICES = 'item,price,tax\n"tea,\ngreen", 3.50 ,1\nmilk,1.2.0,x\n\nsalt,,2\nrice\n'


def faults(cli, text, *options):
    result = cli("validate", "number", "--json", "--column", "price", *options, stdin=text)
    rows = map(json.loads, result.stdout.splitlines())
    return [(row["row"], row["field"], row["text"]) for row in rows], result.stderr


@pytest.mark.parametrize(
    ("text", "row"),
    [
        (PRICES, 3),
        ("\ufeff" + PRICES.replace("\n", "\r\n"), 3),
        ("Price;;\n\n" + PRICES.replace(",", ";").rstrip(), 5),
        ("Prices, in euros\n" + PRICES.replace(",", "\t"), 4),
    ],
)
def test_a_column_as_people_save_it(cli, text, row):
    found, summary = faults(cli, text, "--column", "TAX", "--short-rows")
    assert found == [(row, "price", "1.2.0"), (row, "tax", "x")]
    assert summary.startswith("price: 4 cells: 1 valid, 1 invalid, 2 missing\n  1  REAL\n")
    assert "tax: 4 cells: 2 valid, 1 invalid, 1 missing\n  2  INTEGER\n" in summary


def test_rows_are_numbered_across_batches(cli):
    assert faults(cli, "price\n" + "1\n" * 5998 + "1,5\n")[0] == [(6000, "price", "1,5")]


def test_a_long_cell_and_a_column_with_no_heading_do_no_harm(cli):
    text = f"price,\n2.5,{'x' * 200_000}\n"
    assert faults(cli, text)[1].startswith("1 cell: 1 valid")


@pytest.mark.parametrize(("saved", "typed"), [("Pre\u0301", "pr\xe9"), ("--x", "--x")])
def test_an_unusual_heading(cli, saved, typed):
    result = cli("validate", "number", "--column", typed, stdin=f'a,{saved}\n"5" disk,1\n')
    assert result.stderr.startswith("1 cell: 1 valid")


def test_a_row_that_is_too_long_is_no_valid_cell(cli):
    assert "longer than the header" in faults(cli, "item,price\ntea,3,50\n")[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\nitem;prize\na;1\n", "the headings are 'item' and 'prize'; did you mean prize?"),
        ("Price,PRICE\n", "two columns are headed"),
        ('price\n1\n"2\n3\n', "row 3: a quote in this row is never closed"),
        ('price\n"' + "1\n" * 70_000, "row 2: a quote"),
        ('price\n1\n"2\nbad\n"3"\n', "row 3: a quote"),
        ("price\n" + '"1"\n' * 900 + '"2\nbad\n"3"\n4\n', "row 902: a quote"),
        (b"price\n\xe9", "not utf-8 text at byte 6"),
        ("", "empty"),
    ],
    ids=range(8),
)
def test_a_bad_file_names_its_fault(cli, text, cause):
    assert cause in faults(cli, text)[1]


def test_lines_and_their_summary(cli, tmp_path):
    (tmp_path / "n.txt").write_bytes("1\r\n2x\r33x".encode("utf-16"))
    result = cli("validate", "number", "--file", "n.txt", "--encoding", "utf-16", "--summary")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.splitlines() == [
        "3 texts: 1 valid, 2 invalid",
        "  1  INTEGER",
        "  2  unexpected 'x': expected a digit, '.', 'E', 'e' or the end; "
        "for example '2x' in line 2",
    ]


def test_a_misspelt_option_is_no_text(cli):
    result = cli("validate", "number", "1", "--jsno")
    assert (result.returncode, "did you mean --json" in result.stderr) == (2, True)
    result = cli("validate", "number", "--json", "-1.5", "-inf", "--1", "--", "--jsno")
    texts = [json.loads(line)["text"] for line in result.stdout.splitlines()]
    assert texts == ["-1.5", "-inf", "--1", "--jsno"]


def test_a_column_of_fixed_size():
    module, texts = lexgen.compile("bytes\nrecognizer\nN = /[0-9]+/"), [b"12", None, b"1x"]
    assert_recognized(module, pa.array(texts, pa.binary(2)), texts)
    with pytest.raises(TypeError, match=r"not of fixed_size_binary\[2\]$|binary$"):
        arrow.accepts(number, pa.array(texts, pa.binary(2)))


STRAY = 'id\tsaid\tn\n1\t"So\t1\n2\tno\tbad\n3\tthen"\t2\n'


@pytest.mark.parametrize(
    ("content", "options", "rows", "said"),
    [
        ("item,n,note\nrice,1,234.50,\noil,2,\n", "", [2], ""),
        ("item,n,note\nrice,1,234.50,\n", "", [2], ""),
        ("item,n\nrice,1.5,\noil,2,\n", "", [], ""),
        ("Stock: item, n\nitem;n\nrice;1,5\noil;2\n", "", [3], ""),
        ("Stock, n\nitem,kind,n\nrice,1,x\n", "", None, "row 1 and row 2 could each be"),
        ("Stock, n\nitem,kind,n\nrice,1,x\n", "--header-row 2", [3], ""),
        ("item,n,note\nrice,1,50,\n", "", None, "'1,50' may be one cell"),
        ("item,n,note\nrice,1,fine,\n", "", [], ""),
        ("item,n\nbad,\nitem,n\noil,x\n", "", [4], ""),
        ('\ufeff"item","n"\na,1\n\ufeff"item","n"\nb,2\n', "", [], "2 cells"),
        ("a,n\nb,x\na,n,c\n" + "a,1,2\n" * 4, "", None, "row 1 and row 3"),
        ("a,n\n" + "b,1\n" * 900 + "n,a\n2,3\n", "", None, "row 1 and row 902"),
        ("kind,n\nn,1\nm,2\n", "", [], ""),
        ("a,b\nc,x\nd,n\ne,1\n", "", None, "row 1 and row 3"),
        ("Account,7\nMonth,May\n\nday,n\n1,x\n", "", [5], ""),
        ("Stock\nMay,2031\nitem,kind,n\na,b,x\n", "", [4], ""),
        ("Stock\nn\n1\nx\n", "", [4], ""),
        ("a,n\n1,2\n", "--header-row 9", None, "row 9 is empty"),
        ("\n" * 300 + "a,n\n1,x\n", "--header-row 301", [302], ""),
        ("a,n\n1,2\n", "--header-row 1 --no-header", None, "not both"),
        ("a,b,n\n1,x,2\n3,y", "", [3], "shorter than the header"),
        ("a,n,c\n1,2,3\n4,5\n", "", [3], "shorter than the header"),
        ("a,n,c,\n1,2,3,\n1,2,3,\n4,5,\n", "", [4], "shorter than the header"),
        ("a,n,c,,\n1,2,3\n4,5,6\n", "", [], ""),
        ("a,n\n1,2\n3;x\n", "", [3], "shorter than the header"),
        ("a,b,n\n1,x,2\n3,y", "--short-rows", [], "1 missing"),
        ("a,b,n\n1,x,2\n3,y", "--short-rows --required", [3], ""),
        ("a,n\n1,\n2,NA\n\n3,4\n", "--required --missing NA", [2, 3], ""),
        ("n\n1\n\n2\nn\n3\n\n\n", "--required", [3], ""),
        ("n\n1\n\n2\n", "", [], "0 missing"),
        (STRAY, "", None, "row 2: quotes join 3 lines"),
        (STRAY, "--quotes", [], ""),
        ('a,n,"b\n1,x,c\n2,3,d"\n4,5,e\n', "", None, "row 1: quotes join"),
        ('id,place,n\n1,"Flat 2, Mill Lane\nLeeds, UK",1\n', "", [], ""),
        (STRAY, "--no-quotes", [3], ""),
        ('id,place,n\n1,"Mill Lane\nLeeds",1\n', "", [], ""),
        ("sep=^\nitem^n\nrice^x\n", "", [3], ""),
        ("item:n\nrice:x\n", "--delimiter :", [2], ""),
        ("item n\nrice x\n", "--delimiter tab", None, "no column is headed"),
        ("a,n\n1,NA\n2,-1\n3,na\n", "--missing NA --missing -1", [4], "2 missing"),
        ("a,n\n1,\n", "", [], "n has no cell to validate"),
        ("a,n\n1,x\n".encode("utf-16"), "--encoding utf-16-le", [2], ""),
        ("n\n1\nx\n".encode("utf-16"), "--encoding UTF-16LE", [3], ""),
        ("a,n\n1,x\n".encode("utf-16-le"), "", None, "--encoding"),
        ("é,n\n".encode("latin-1"), "", None, "--encoding"),
    ],
)
def test_a_file_as_it_comes(cli, content, options, rows, said):
    result = cli("validate", "number", "--json", "--column", "n", *options.split(), stdin=content)
    assert result.returncode == (2 if rows is None else bool(rows))
    assert [json.loads(line)["row"] for line in result.stdout.splitlines()] == (rows or [])
    assert said in result.stderr if said else "lexgen:" not in result.stderr


def test_columns_by_number(cli):
    result = cli("validate", "number", "--no-header", "--column", "2", stdin="a;1,5\nb;2\n")
    assert result.stdout.startswith("row 1, column 2: '1,5'")
    result = cli("validate", "number", "--no-header", "--column", "3", stdin="a;1\n")
    assert result.returncode == 2 and "from 1 to 2" in result.stderr
    result = cli("validate", "number", "--no-header", "--column", "1", stdin="1,5;2\n")
    assert result.returncode == 2 and "--delimiter" in result.stderr


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_row_of_data_is_not_taken_for_the_header(cli, gap):
    content = f"side,wins\nEast,x\n{gap}West,2\nNorth,9\n"
    result = cli("validate", "number", "--column", "2", stdin=content)
    assert result.returncode == 2
    assert "--header-row N" in result.stderr and "--no-header" in result.stderr


def test_a_required_column_with_no_cell_fails(cli):
    assert cli("validate", "number", "--column", "n", "--required", stdin="a,n\n").returncode == 1


def test_every_file_is_validated_and_named(cli, tmp_path):
    (tmp_path / "bad.csv").write_text("n\nx\n")
    (tmp_path / "good.csv").write_text("n\n1\n")
    both = ["validate", "number", "--file", "bad.csv", "--file", "good.csv"]
    result = cli(*both, "--column", "n")
    assert (result.returncode, result.stdout[:22]) == (1, "bad.csv: row 2, n: 'x'")
    assert "good.csv, n: 1 cell: 1 valid" in result.stderr
    assert json.loads(cli(*both, "--column", "n", "--json").stdout)["file"] == "bad.csv"
    assert "good.csv:1: n: invalid\n            ^" in cli(*both).stdout
    result = cli("validate", "number", "--file", "absent.csv", *both[2:], "--column", "n")
    assert (result.returncode, result.stdout[:7]) == (2, "bad.csv")


@pytest.mark.parametrize(
    "call",
    [
        "validate number 1 --encoding utf-8 --encoding=latin-1",
        "generate number -o a.py --output b.py",
        "sample number --kind REAL --kind INTEGER",
        "draw number --mode main --mode main",
    ],
)
def test_an_option_that_takes_one_value_is_refused_twice(cli, call):
    result = cli(*call.split())
    assert result.returncode == 2 and "is given 2 times" in result.stderr
