"""Examples, differences and samples do what they claim when the generated module runs them."""

import ast
import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from lexgen.analysis.comparison import first_difference
from lexgen.analysis.sampling import Sampler
from lexgen.automata.subset import Budget
from lexgen.pipeline import alphabet_of, build_automaton, build_file
from lexgen.storage.sources import bundled
from tests import reference, strategies
from tests.support import COSTLY, pairs

specs = st.one_of(
    strategies.plain_specs(),
    strategies.plain_specs(st.one_of(st.sampled_from(strategies.ATOMS), strategies.rich_regexes())),
)
SHORT_TEXTS = list(strategies.all_texts("ab \n", 3))


def built(spec):
    return build_file("spec", spec.encode())


def first_token(module, text, before=""):
    return next(module.Scanner(before + text, start=len(before), errors="token", skipped=True))


@COSTLY
@given(specs)
def test_every_example_shows_what_its_diagnostic_claims(spec):
    rules, build = spec.modes["main"], built(spec.spelling())
    module = lexgen.compile(spec.spelling())
    winners = {
        first_token(module, text, before).kind
        for text in SHORT_TEXTS[1:]
        for before in ["", "a", "\n"]
    }
    for found in build.warnings() + [n for n in build.notes() if n.code != "slow-rule"]:
        rule, text = rules[found.line - 1], found.example
        needs = re.search(r"must follow (.*)\)$", found.message)
        before = ast.literal_eval(needs[1]) if needs else ""
        if found.code == "matches-nothing":
            assert all(reference.match_end(rule.regex, text, 0) is None for text in SHORT_TEXTS)
            continue
        token, end = (
            first_token(module, text, before),
            reference.match_end(rule.regex, before + text, len(before)),
        )
        if found.code in ("unreachable-rule", "overlap"):
            assert end is not None
            assert token.kind != rule.kind
            assert f"{token.kind} (line" in found.message
            assert (end == token.end) if found.code == "overlap" else (rule.kind not in winners)
        elif found.code == "unmatched-input":
            assert token.kind == "ERROR"
        elif found.code == "backing-up":
            assert f"after {token.kind} " in found.message
            assert f"back up {len(text) - token.end} char" in found.message
        else:
            loop = ast.literal_eval(re.search(r"example's last (.*)\)", found.message)[1])
            assert first_token(module, text + loop * 9) == token
            assert token.end < len(text)


@COSTLY
@given(specs)
def test_a_rule_with_no_warning_can_win(spec):
    build, module = built(spec.spelling()), lexgen.compile(spec.spelling())
    shown = build._subject.outcomes("main").values()
    winners = {first_token(module, text, before).kind for text, before, _ in shown}
    never = ("unreachable-rule", "matches-nothing")
    warned = {f"K{found.line - 1}" for found in build.warnings() if found.code in never}
    assert winners - {"ERROR"} == {rule.kind for rule in spec.modes["main"]} - warned


@pytest.mark.parametrize(
    "spec",
    [
        'keywords "if"\nNAME = /[a-z]+/\nCOMMENT = /#.*/',
        'A = "a" -> push m\nmode m {\nEND = "a" -> pop\ninclude main\n}',
        'A = "a" -> push m\nmode m {\nB = "b" -> goto n\n}\nmode n {\nskip END = /$/ -> pop\n}',
        'include shared\nmode shared {\nA = /[a-z]+/ - "no"\n}',
        'A = /a(?=b)/\nB = "a"\nC = /(?<=a)c/\nD = "c"',
        "recognizer\nA = /a*/\nB = /[ab]*/",
        *(pytest.param(Path(path).read_text("utf-8"), id=name) for name, path in bundled().items()),
    ],
)
def test_no_false_alarms(spec):
    assert lexgen.check(spec) == []


def test_the_example_of_an_endless_mode_ends_inside_it():
    spec = 'A = "a"\nOPEN = /<+!/ -> push m\nmode m {\nB = "b"\n}'
    [warning] = lexgen.check(spec)
    assert pairs(lexgen.compile(spec).tokenize(warning.example, errors="token")) == [
        ("OPEN", "<!"),
        ("ERROR", ""),
    ]


def difference(old, new):
    builds = built(old), built(new)
    alphabet = alphabet_of(*(build.automaton.spec for build in builds))
    return first_difference(
        *(build_automaton(b.source, b.automaton.spec, alphabet, 9999) for b in builds), Budget()
    )


@COSTLY
@given(specs, st.data())
def test_diff_agrees_with_brute_force(old, data):
    rules = old.modes["main"]
    regex = data.draw(
        st.one_of(
            strategies.rich_regexes(),
            st.just(re.sub(r"\?P<.>", "", f"{rules[0].regex}|{rules[-1].regex}")),
        )
    )
    choices = [
        rules[::-1],
        [*rules, rules[0]],
        [replace(rules[0], regex=regex), *rules[1:]],
        rules[:-1] or rules,
    ]
    new = reference.Spec({"main": data.draw(st.sampled_from(choices))})

    def differ(text, before="", _=""):
        one, other = (
            reference.next_match(s.modes["main"], before + text, len(before)) for s in (old, new)
        )
        return one[0] != other[0] or (one[1] and one[1].kind != other[1].kind)

    found, differing = difference(old.spelling(), new.spelling()), list(filter(differ, SHORT_TEXTS))
    if found is None:
        assert not any(differ(text, before) for text in SHORT_TEXTS for before in ["", "a", "\r"])
    else:
        assert differ(*found.witness)
        assert found.old != found.new
        assert not differing or (
            len(found.witness.text) <= len(differing[0]) and not found.witness.before
        )


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ('A = /a(?=b)/\nB = "ab"', 'B = "ab"', None),
        ("A = /a+/", 'include m\nmode m {\nA = "a" /a*/\n}', None),
        ('A = "a"', 'skip A = "a"', ("main", "a")),
        (
            'A = "a" -> goto m\nmode m { B = /b+/ }',
            'A = "a" -> goto m\nmode m { B = "b" }',
            ("m", "bb"),
        ),
        ("recognizer\nA = /a*/", "recognizer\nA = /a+/", ("main", "")),
    ],
)
def test_differences(old, new, wanted):
    found = difference(old, new)
    assert (found and (found.mode, found.witness.text)) == wanted


def check_samples(spec):
    automaton, module = built(spec).automaton, lexgen.compile(spec)
    sampler, sampled = Sampler(automaton, Budget(), lambda: module), set()
    for kind in module.KINDS:
        texts = sampler.texts(kind)
        for text in texts.random(random.Random(0), 12) if texts else ():
            sampled.add(kind)
            if automaton.spec.recognizer:
                assert module.recognize(text) == kind
                continue
            modes = ["main"] if texts.mode == "main" else ["main", texts.mode]
            options = {"previous": module.Token(texts.after, "")} if texts.after else {}
            tokens = module.Scanner(
                text, modes=modes, partial=not texts.alone, skipped=True, **options
            )
            assert [pair for pair in pairs(tokens) if pair[1]] == [(kind, text)]
    return sampled


@pytest.mark.parametrize(
    ("spec", "kinds"),
    [
        ('H = "#" t:/[a-z]+/ -> until t', set()),
        ('H = "<" t:/[a-z]/ -> until t /(?=;)/', set()),
        ('ARROW = "<>"\nH = /[<(]/ -> until ">"', {"ARROW", "H"}),
    ],
)
def test_a_sample_with_until_is_one_token(spec, kinds):
    assert check_samples(spec) == kinds


@pytest.mark.parametrize(
    ("entry", "codes"),
    [("push m", ["useless-pop"]), ("push m, push m", []), ("push main, goto m, push m", [])],
)
def test_an_empty_rule_that_pops_too_much(entry, codes):
    spec = f'A = "a" -> {entry}\nmode m {{\nE = /$/ -> pop, pop\n}}'
    assert [warning.code for warning in lexgen.check(spec)] == codes


@COSTLY
@given(specs)
def test_every_sample_scans_as_its_kind(spec):
    module = lexgen.compile(spec.spelling())
    assert check_samples(spec.spelling()) >= set(map(module.recognize, SHORT_TEXTS)) - {None}


@pytest.mark.parametrize(
    "name", [name for name in bundled() if name.endswith(("tokens", "number"))]
)
def test_samples_of_the_bundled_grammars(name):
    missing = set(lexgen.load(name).KINDS) - check_samples(Path(bundled()[name]).read_text("utf-8"))
    errors = {"ERROR", "LEADING_ZERO", "NO_FIRST_GROUP", "LONG_FIRST_GROUP", "WRONG_GROUP"}
    assert missing <= {
        "INDENT",
        "DEDENT",
        "GROUPED_FRACTION",
        "GROUPED_EXPONENT",
        "MIXED_GROUPS",
        *errors,
    }


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_check_command(cli, tmp_path):
    (tmp_path / "a.lexgen").write_text('A = /[ab]/\nB = "b"')
    assert [cli("check", "a.lexgen", *strict).returncode for strict in ([], ["--strict"])] == [0, 1]
    result = cli("check", "a.lexgen", "parity", "-", "--json", stdin="A = B")
    assert result.returncode == 2
    assert [row["code"] for row in rows(result)] == [
        "unreachable-rule",
        "unmatched-input",
        "size",
        "size",
        "unknown-fragment",
    ]
    stderr = cli("generate", "a.lexgen").stderr
    assert ("warning[unreachable-rule]" in stderr, "note[" in stderr) == (True, False)


def test_the_diff_command(cli):
    assert cli("diff", "number", "number").returncode == 0
    result = cli("diff", "number", "json_number", "--json")
    assert (result.returncode, rows(result)[0]["example"], rows(result)[0]["mode"]) == (
        1,
        "00",
        "main",
    )
    assert rows(cli("diff", "equality", "serial_adder", "--json"))[0]["example"] == ["01", "00"]
    assert "is a lexer" in cli("diff", "number", "json_tokens").stdout
    assert cli("diff", "number", "serial_adder").returncode == 2


def test_the_sample_command(cli):
    def sample(seed, hash_seed):
        arguments = ["python_tokens", "--kind", "STRING", "-n", 30, "--seed", seed, "--json"]
        return [
            row["text"]
            for row in rows(cli("sample", *arguments, env={"PYTHONHASHSEED": hash_seed}))
        ]

    assert sample(1, "1") == sample(1, "2") != sample(2, "1")
    assert len(set(sample(1, "1"))) == 30
    assert "did you mean REAL" in cli("sample", "number", "--kind", "RAEL").stderr
