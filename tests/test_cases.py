"""Replays the files in cases/ through every way of scanning."""

import importlib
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


def module_of(case):
    if "grammar" in case:
        return importlib.import_module(f"generated.{case['grammar']}")
    return lexgen.compile(case["spec"])


@pytest.mark.parametrize("case", [case for case in CASES if "refused_at_line" in case.values[0]])
def test_refused(case):
    assert refusal(case["spec"]).diagnostics[0].line == case["refused_at_line"]


@pytest.mark.parametrize("case", [case for case in CASES if "warns_at_line" in case.values[0]])
def test_warned(case):
    assert [(d.severity, d.line) for d in lexgen.check(case["spec"])] == [
        ("warning", case["warns_at_line"])
    ]


@pytest.mark.parametrize("case", [case for case in CASES if "no_warning" in case.values[0]])
def test_not_warned(case):
    assert lexgen.check(case["spec"]) == []


@pytest.mark.parametrize("case", SCANNED)
def test_tokens(case):
    module, text = module_of(case), case["input"]
    tokens = list(module.tokenize(text, errors="token"))
    if "texts" in case:
        assert [token.text for token in tokens] == case["texts"]
    else:
        found, wanted = [[t.kind, t.text, t.line, t.column] for t in tokens], case["tokens"]
        assert [token[: len(want)] for token, want in zip(found, wanted, strict=True)] == wanted
    if "groups" in case:
        assert [{k: v for k, v in t.groupdict().items() if v is not None} for t in tokens] == case[
            "groups"
        ]
    assert "".join(t.text for t in module.tokenize(text, errors="token", skipped=True)) == text
    error = outcome(module, text)[1]
    assert (error and error[0]) == case.get("error_offset")


@pytest.mark.parametrize("case", SCANNED)
def test_every_cut_gives_the_same(case):
    module, text = module_of(case), case["input"]
    for chunks in [list(text), *([text[:cut], text[cut:]] for cut in range(len(text) + 1))]:
        for errors in ("strict", "token"):
            assert outcome(module, chunks, errors=errors) == outcome(module, text, errors=errors)


@pytest.mark.parametrize("case", SCANNED)
def test_scanner_and_scan_agree_with_tokenize(case):
    module, text = module_of(case), case["input"]
    tokens = list(module.tokenize(text, errors="token"))
    assert details(module.Scanner(text, errors="token")) == details(tokens)
    rows = zip(*module.scan(text, errors="token"), strict=True)
    assert list(rows) == [(module.KINDS.index(t.kind), t.start, t.end) for t in tokens]


@pytest.mark.parametrize("case", [case for case in SCANNED if "spec" in case.values[0]])
@pytest.mark.parametrize(("start", "line_end"), [("\ufeff", "\r\n"), ("\n\t\n", "\t\r\r")])
def test_the_way_a_spec_is_saved_changes_nothing(case, start, line_end):
    saved = start + case["spec"].rstrip("\n").replace("\n", line_end)
    assert lexgen.generate(saved) == lexgen.generate(case["spec"])
