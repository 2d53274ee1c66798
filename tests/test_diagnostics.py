"""The wording of diagnostics, their documentation, and that bad files give nothing else."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from lexgen import limits
from lexgen.errors.diagnostics import render
from lexgen.machines import read
from lexgen.machines.formats import table_writer
from lexgen.machines.model import View
from lexgen.pipeline import build_file
from lexgen.storage.sources import bundled
from tests.support import ROOT, assert_snapshot, refusal

_, *PARTS = re.split(
    r"^== (.*)\n", (ROOT / "tests/cases/diagnostics.txt").read_text("utf-8"), flags=re.M
)
FILES = list(zip(PARTS[::2], PARTS[1::2], strict=True))
DOCUMENTED = re.findall(
    r"^\| `([a-z-]+)` \|.*\| (.*) \|$", (ROOT / "docs/diagnostics.md").read_text("utf-8"), re.M
)


def diagnose(name, text):
    try:
        built = build_file(name, text if isinstance(text, bytes) else text.encode())
    except lexgen.SpecError as error:
        return error.diagnostics, str(error)
    found = built.warnings() + built.notes()
    return found, "\n".join(render(diagnostic, built.source) for diagnostic in found)


def test_wording(monkeypatch):
    texts = [diagnose(name, text)[1] for name, text in FILES]
    texts.append(diagnose("latin.lexgen", b'A = "\xe9"')[1])
    texts.append(str(refusal("A = /(a|b)*a(a|b){9}/", max_states=100)))
    stays = b'<m unhandled="stay"><state name="a"><transition input="x" target="a" output="1"/>'
    mealy = build_file("stays.xml", stays + b"</state></m>").machine
    for attempt in (read("ant").minimize, lambda: read("ant").write("ant.csv"), mealy.to_moore):
        with pytest.raises(lexgen.SpecError) as caught:
            attempt()
        texts.append(str(caught.value).replace(str(bundled()["ant"]), "ant.xml"))
    with pytest.raises(lexgen.SpecError) as caught:
        lexgen.generate('A = "a" -> more', minimal=True)
    texts.append(str(caught.value))
    monkeypatch.setattr(limits, "SEARCH_STATES", 2)
    texts.append(diagnose("search.lexgen", 'A = "abcd"')[1])
    wording = "\n\n".join(texts) + "\n"
    assert_snapshot("diagnostics.txt", wording)
    pinned = set(re.findall(r"(?:error|warning|note)\[([a-z-]+)\]", wording))
    assert pinned | {"size", "bad-input"} == {code for code, _ in DOCUMENTED}


@pytest.mark.parametrize(
    ("code", "example"),
    [row for row in DOCUMENTED if re.fullmatch(r"(\.\w+ )?`(?!lexgen)[^`]*`", row[1])],
)
def test_the_documented_examples(code, example):
    ending, text, _ = example.split("`")
    found, _ = diagnose("file" + (ending.strip() or ".lexgen"), text.replace(" ⏎ ", "\n"))
    assert code in {diagnostic.code for diagnostic in found}


def test_every_diagnostic_has_a_hint():
    found = [diagnostic for name, text in FILES for diagnostic in diagnose(name, text)[0]]
    assert [diagnostic for diagnostic in found if not diagnostic.hint] == []


def test_check_gives_errors_and_warnings_but_no_notes():
    assert [found.code for found in lexgen.check("A = B\nC = /c*/")] == [
        "unknown-fragment",
        "empty-match",
    ]
    [warning] = lexgen.check('bytes\nA = /[ab]/\nB = "b"\nC = /[b-c]/')
    assert (warning.severity, warning.line, warning.example) == ("warning", 3, b"b")


@pytest.mark.parametrize(
    ("spec", "limit"),
    [
        ("BAD = /(a|b)*a(a|b){24}/", "2,000 DFA states"),
        ("BAD = ~(/.*a.{24}/) 'x'", "2,000 DFA states"),
        ("BAD = /!(?=(a|b)*a(a|b){24}c)/", "2,000 DFA states"),
        ("BAD = /((a{9999}){9999}){9999}/", "1,000,000 NFA states"),
        ("BAD = " + "(" * 50_000 + '"a"' + ")" * 50_000, "200"),
        ("BAD = /" + "(" * 50_000 + "a" + ")" * 50_000 + "/", "200"),
        ('BAD = "a"{' + "9" * 5000 + "}", "10,000"),
    ],
    ids=range(7),
)
def test_a_limit_names_the_rule_to_blame(spec, limit):
    [error] = refusal(f"FINE = /[a-z]+/\n{spec}\nALSO = /[0-9]+/", max_states=2000).diagnostics
    assert (error.code, error.line) == ("limit", 2)
    assert "BAD" in error.message
    assert limit in error.message


def test_the_size_of_a_spec_is_limited():
    assert "4 MB" in str(refusal("#" * (limits.SPEC_BYTES + 1)))


SEEDS = [
    *(
        (Path(path).name, Path(path).read_text("utf-8"))
        for name, path in bundled().items()
        if name not in ("c_tokens", "sql_tokens")
    ),
    *FILES,
    ("adder.csv", table_writer.write(View(read("serial_adder")))),
]
JUNK = [
    *"\"'/\\(){}[]<>|&-~*+?=:,;#\n\t \0é\ud800",
    "->",
    "mode m {",
    "skip ",
    "until",
    "{9}",
    "</state>",
]


@st.composite
def mutated_files(draw):
    name, text = draw(st.sampled_from(SEEDS))
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randint(0, len(text)), chance.randint(0, len(text))
        patch = chance.choice(
            ["", chance.choice(JUNK), text[other : other + chance.randint(1, 30)]]
        )
        text = text[:at] + patch + text[at + chance.choice([0, 1, 1, 20]) :]
    return name, text.encode(errors="surrogatepass")


names = st.sampled_from(["a.lexgen", "a.xml", "a.csv", "a.kiss2", "a.jff", "a"])
soup = st.lists(st.sampled_from([*JUNK, "A", "A = ", '"a"', "state", ".i 1"])).map("".join)
noise = (
    st.one_of(st.text(), soup).map(lambda text: text.encode(errors="surrogatepass")) | st.binary()
)


@settings(max_examples=6 * settings().max_examples)
@given(st.one_of(mutated_files(), st.tuples(names, noise)))
def test_any_file_gives_a_module_or_a_spec_error(file):
    try:
        built = build_file(*file, max_states=2000)
    except lexgen.SpecError as error:
        assert all(found.line >= 1 and found.column >= 1 for found in error.diagnostics)
        assert str(error).replace("\n", "").isprintable() or not str(error).isascii()
    else:
        assert all(found.hint for found in built.warnings() + built.notes())
        assert callable(built.module().accepts)


def test_no_one_of_many_small_rules_is_blamed():
    spec = "\n".join(f'K{n} = "{chr(0x4E00 + n)}"' for n in range(300))
    [error] = refusal(spec, max_states=200).diagnostics
    assert error.message.startswith("together, these 300 rules need more")


def test_a_name_is_suggested_from_among_very_many():
    spec = "".join(f'let F{n}_PART = "a"\n' for n in range(1200)) + "A = F777_PRAT"
    assert refusal(spec).diagnostics[0].hint.startswith("did you mean F777_PART")
