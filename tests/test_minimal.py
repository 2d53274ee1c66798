"""Minimal modules give the tokens and the error positions of the definition."""

import pickle
from dataclasses import dataclass, replace
from types import ModuleType

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from generated import minimal_calc
from lexgen.emit.minimal import refusals
from lexgen.patterns.rules import Action
from lexgen.pipeline import build_file
from tests import reference, strategies
from tests.support import COSTLY, ROOT, counting_calls

TEXTS = st.lists(strategies.texts, min_size=4, max_size=8)


def minimal(spelling):
    module = ModuleType("minimal")
    exec(lexgen.generate(spelling, minimal=True), vars(module))
    return module


@st.composite
def supported_specs(draw):
    spec = draw(strategies.rich_specs())
    regexes = strategies.nonempty_regexes() | st.sampled_from(["(?P<x>a.*?)b", "a|ab"])
    modes = {
        name: [
            reference.Rule(r.kind, draw(regexes), r.skip, r.changes, error=r.error) for r in rules
        ]
        for name, rules in spec.modes.items()
    }
    return replace(spec, modes=modes, indent=False)


@COSTLY
@given(strategies.plain_specs() | supported_specs(), TEXTS, st.booleans())
def test_a_lexer_follows_the_definition(spec, texts, binary):
    if binary:
        spec, texts = (
            spec.replacing("é", "d"),
            [t.encode("ascii", "ignore").decode() for t in texts],
        )
    module = minimal("bytes\n" * binary + spec.spelling())
    for text in texts:
        given = text.encode() if binary else text
        found, wanted = [], []
        try:
            found += module.tokenize(given)
        except module.LexError as error:
            found.append((error.offset, error.line, error.column))
        for kind, start, end, skipped, blame, *_ in reference.tokenize(spec, text):
            if kind == "ERROR":
                wanted.append((blame, *reference.place(text, blame)))
                break
            if not skipped:
                wanted.append((kind, given[start:end], start, *reference.place(text, start)))
        assert found == wanted


@given(st.lists(strategies.regexes(), min_size=1, max_size=3), st.booleans(), TEXTS)
def test_a_recognizer_agrees_with_the_full_module(regexes, first, texts):
    rules = [f"K{n} = /{regex}/" + ' -> error "no"' * (n == 1) for n, regex in enumerate(regexes)]
    spec = "\n".join(["recognizer", *["order first"] * first, *rules])
    small, full = minimal(spec), lexgen.compile(spec)
    assert small.KINDS == full.KINDS
    for text in [*texts, *strategies.all_texts("ab", 3)]:
        assert (small.recognize(text), small.accepts(text)) == (
            full.recognize(text),
            full.accepts(text),
        )


def test_time_is_linear():
    class Counted(tuple):
        def __getitem__(self, index):
            return super().__getitem__(index)

    module = minimal('A = "a"\nB = /a+b/')
    module._MOVES = Counted(module._MOVES)
    with counting_calls() as calls:
        assert len(list(module.tokenize("a" * 1000))) == 1000
    assert 1000 < calls["__getitem__"] < 4000


def test_it_can_be_read_whole():
    number = lexgen.generate((ROOT / "grammars/number.lexgen").read_text(), minimal=True)
    assert number.count("\n") <= 90
    assert (ROOT / "generated/minimal_calc.py").read_text().count("\n") <= 180


def test_tokens_and_errors_pickle():
    token, error = next(minimal_calc.tokenize("1")), minimal_calc.LexError("no", 0, 1, 1)
    assert pickle.loads(pickle.dumps(token)) == token
    assert str(pickle.loads(pickle.dumps(error))) == "line 1, column 1: no"


@pytest.mark.parametrize(
    ("spec", "feature"),
    [
        ("A = /a(?=b)/", "lookaround"),
        ("A = /^a/", "anchor"),
        ('A = "a" -> more', "more"),
        ('A = "a" -> until "b"', "until"),
        ('indent after A\nA = "\\n"', "indent"),
        ("A = /a*/ -> pop", "empty match"),
    ],
)
def test_other_features_are_refused(spec, feature):
    with pytest.raises(lexgen.SpecError, match=f"A uses .*{feature}"):
        minimal(spec)


def test_a_module_keeps_its_form(cli, tmp_path):
    def is_minimal():
        return "def explain" not in (tmp_path / "number.py").read_text()

    assert cli("generate", "number", "--minimal").returncode == 0 and is_minimal()
    assert cli("generate", "number", "--check").returncode == 0
    assert cli("generate", "--changed", "--check", "number.py").returncode == 0
    assert cli("generate", "number", "--native").returncode == 2
    assert cli("generate", "number").returncode == 0 and is_minimal()
    assert cli("generate", "number", "--full").returncode == 0 and not is_minimal()
    assert cli("generate", "parity", "--minimal").returncode == 2


def test_an_action_that_the_minimal_form_does_not_list_is_refused():
    @dataclass(frozen=True)
    class Later(Action):
        shout: bool = False

    spec = build_file("spec", b'A = "a"').automaton.spec
    rule = replace(spec.rules[0], action=Later("A", shout=True))
    [problem] = refusals(replace(spec, rules=(rule,)))
    assert problem.message.startswith("A uses shout")
