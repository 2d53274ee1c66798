"""`lexgen validate` on files, as people and other programs save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generated import number
from lexgen.cli import reading
from lexgen.cli.validate.rows import RowReader
from lexgen.storage.sheets import Dialect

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
        ("item,n,note\nrice,1,50,\n", "", [2], "longer than the header"),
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


def run_on(cli, grammar, content, options):
    result = cli("validate", grammar, "--json", *options.split(), stdin=content)
    return result, [(c["row"], c["text"]) for c in map(json.loads, result.stdout.splitlines())]


@pytest.mark.parametrize(
    ("grammar", "content", "options", "cells"),
    [
        ("european", "n\n1,50\n2,5x\nabc,20\n", "", [(3, "2,5x"), (4, "abc,20")]),
        ("european", "n\n1,50\n2,5x\n", "--delimiter ,", [(3, "2,5x")]),
        ("european", 'sep=;\nn\n "1,5" \n1;\n', "", [(4, "1;")]),
        ("english", 'n\n1, 234\n"1,500"\n"1","2"\n', "", [(2, "1, 234"), (4, '"1","2"')]),
        ("english", 'a,n,\nx,1,234\ny,"1,234",\nz,5\n', "", [(2, "1")]),
        ("english", ',n\n0,"1,234"\n1,x\n', "", [(3, "x")]),
        ("english", 'a,n,b\nx,"1"2,y\n"x"y,"3" ,"z"z\n', "", [(2, '"1"2')]),
        ("english", 'a,n\n"x\\",y","1"2\n', "--escape \\", [(2, '"1"2')]),
        ("english", 'a,n\nx,""1\n', "", [(2, '""1')]),
        ("english", "a,n\n,\nx,1\n,\n\n , \ny,2\n,\n", "--required", [(4, ""), (6, "")]),
        ("english", "a,n\nx,1\n,\ny,2\n", "", []),
        ("english", "a,n\nx,1\n,\nSum\n", "--required --footer 1", []),
        ("english", "n\n1\n# c\n2\n", "--required --comment #", []),
        ("english", '#a,"b\na,n\n#"\n"x\n#y",z\n', "--comment #", [(4, "z")]),
        ("english", "// c\n" * 300 + "a,n\nx,y\n", "--comment //", [(302, "y")]),
        ("english", "a,n\nx,y\nz\n\nSum,1,2\n,\nBy\n\n", "--footer 2", [(2, "y"), (3, "")]),
    ],
)
@pytest.mark.parametrize("chunk", [3, 1 << 16])
def test_a_cell_is_checked_as_it_was_written(
    cli, monkeypatch, chunk, grammar, content, options, cells
):
    monkeypatch.setattr(reading, "CHUNK", chunk)
    result, found = run_on(cli, f"{grammar}_number", content, f"--column n {options}")
    assert (result.returncode, found) == (bool(cells), cells)


@pytest.mark.parametrize(
    ("grammar", "content", "options", "cells"),
    [
        ("european_number", "1,50\n2,5x\n", "--column 1", [(2, "2,5x")]),
        ("european_number", "1,5;2,x\n3,5;4,5\n", "--column 2", [(1, "2,x")]),
        ("european_number", "1,50\n2,5x\n", "--column 2", None),
        ("european_number", "1,tea\n2,milk\n", "--column 1", None),
        ("european_number", "1,tea\nx,milk\n", "--column 1 --delimiter ,", [(2, "x")]),
        ("european_number", "sep=,\n1,tea\nx,milk\n", "--column 1", [(3, "x")]),
        ("number", "1,tea\nx,milk\n", "--column 1", [(2, "x")]),
        ("sql_tokens", "a;b\n", "--column 2", None),
    ],
)
def test_with_no_header_the_spec_is_asked_about_the_separator(
    cli, grammar, content, options, cells
):
    result, found = run_on(cli, grammar, content, f"--no-header {options}")
    assert (result.returncode, found) == ((2, []) if cells is None else (1, cells))
    assert ("--delimiter" in result.stderr) == (cells is None)


CELLS = st.sampled_from(["1", "2.5", "", " 3 ", "x", "1,5", 'a"b', "one\ntwo", "#"])


def test_what_csv_writes_is_read_back_however_it_is_cut(cli, monkeypatch):
    @given(st.lists(st.tuples(CELLS, CELLS), max_size=12), st.integers(1, 40), st.integers(0, 3))
    def compare(rows, chunk, footer):
        monkeypatch.setattr(reading, "CHUNK", chunk)
        monkeypatch.setattr("lexgen.cli.validate.sheet._HEAD", 9)
        csv.writer(file := io.StringIO()).writerows([("a", "n"), *rows, *[("Sum", "x")] * footer])
        _, found = run_on(cli, "number", file.getvalue(), f"--column n --quotes --footer {footer}")
        texts = [(row, text.strip()) for row, (_, text) in enumerate(rows, 2)]
        assert found == [(row, text) for row, text in texts if text and not number.accepts(text)]

    compare()


@given(st.text('a," \\', max_size=10), st.sampled_from([None, "\\"]))
def test_text_after_a_quote_is_what_strict_reading_refuses(line, escape):
    dialect = Dialect(",", True, escape)
    record = next(dialect.records([line.replace('" ', '"a') + "\n"]))
    if record.is_closed and not dialect.overrun_cells(record):
        assert list(dialect.reader(record.lines, strict=True)) in ([record.cells], [[]])
    elif record.is_closed:
        assert max(dialect.overrun_cells(record)) < len(record.cells)
        with pytest.raises(csv.Error):
            list(dialect.reader(record.lines, strict=True))


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files_as_arguments(cli, tmp_path, ending, module):
    packed = module.compress(b"a,n\nx,y\n")
    for name, data in {"good": packed, "cut": packed[:-9], "plain": b"a,n\n" * 9}.items():
        (tmp_path / f"{name}.{ending}").write_bytes(data)
    result = cli("validate", "number", "--column", "n", *sorted(os.listdir(tmp_path)))
    assert (result.returncode, result.stdout[:-1].split(": ")[:2]) == (
        2,
        [f"good.{ending}", "row 2, n"],
    )
    assert result.stderr.count("cannot be unpacked") == 2


@pytest.mark.parametrize(
    ("name", "advice"), [("a.xlsx", "as CSV"), ("a.parquet", "arrow"), ("a.zip", "unzip")]
)
def test_other_formats_get_advice(cli, tmp_path, name, advice):
    (tmp_path / name).write_bytes(b"PK\x03\x04\xff")
    result = cli("validate", "number", "--column", "n", name)
    assert result.returncode == 2 and advice in result.stderr and "encoding" not in result.stderr


@given(
    st.lists(st.sampled_from(["a", ",", ",", '"', '"a,b"', '""', "\n"]), max_size=9),
    st.integers(1, 3),
)
def test_simple_rows_are_cut_as_csv_cuts_them(pieces, width):
    block = "".join(pieces) + "\n"
    cells = RowReader(Dialect(), width, False, False).grid(block, width)
    rows = [record.cells for record in Dialect().records(io.StringIO(block))]
    if cells is not None:
        assert rows == [cells[at : at + width] for at in range(0, len(cells), width)]
    else:
        assert '"' in block or {len(row) for row in rows} != {width}
