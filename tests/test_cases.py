"""Replays the files in cases/ through every way of scanning."""

import tomllib

import pytest

import lexgen
from tests.support import ROOT, details, outcome, refusal

pytestmark = pytest.mark.usefixtures("both_loops")

CASES = [
    pytest.param(case, id=case["name"])
    for path in sorted((ROOT / "tests/cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
]
SCANNED = [case for case in CASES if "input" in case.values[0]]


@pytest.mark.parametrize("case", [case for case in CASES if case not in SCANNED])
def test_refused(case):
    assert refusal(case["spec"]).diagnostics[0].line == case["refused_at_line"]


@pytest.mark.parametrize("case", SCANNED)
def test_tokens(case):
    module, text, wanted = lexgen.compile(case["spec"]), case["input"], case["tokens"]
    found = [[t.kind, t.text, t.line, t.column] for t in module.tokenize(text, errors="token")]
    assert [token[: len(want)] for token, want in zip(found, wanted, strict=True)] == wanted
    assert "".join(t.text for t in module.tokenize(text, errors="token", skipped=True)) == text
    error = outcome(module, text)[1]
    assert (error and error[0]) == case.get("error_offset")


@pytest.mark.parametrize("case", SCANNED)
def test_every_cut_gives_the_same(case):
    module, text = lexgen.compile(case["spec"]), case["input"]
    for chunks in [list(text), *([text[:cut], text[cut:]] for cut in range(len(text) + 1))]:
        for errors in ("strict", "token"):
            assert outcome(module, chunks, errors=errors) == outcome(module, text, errors=errors)


@pytest.mark.parametrize("case", SCANNED)
def test_scanner_and_scan_agree_with_tokenize(case):
    module, text = lexgen.compile(case["spec"]), case["input"]
    tokens = list(module.tokenize(text, errors="token"))
    assert details(module.Scanner(text, errors="token")) == details(tokens)
    rows = zip(*module.scan(text, errors="token"), strict=True)
    assert list(rows) == [(module.KINDS.index(t.kind), t.start, t.end) for t in tokens]


@pytest.mark.parametrize("case", SCANNED)
@pytest.mark.parametrize(("start", "line_end"), [("\ufeff", "\r\n"), ("\n\t\n", "\t\r\r")])
def test_the_way_a_spec_is_saved_changes_nothing(case, start, line_end):
    saved = start + case["spec"].rstrip("\n").replace("\n", line_end)
    assert lexgen.generate(saved) == lexgen.generate(case["spec"])
