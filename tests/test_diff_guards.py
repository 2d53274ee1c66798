"""What `diff` and `check` say of guards, against the reference."""

import itertools
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from tests import reference, strategies
from tests.reference import Rule
from tests.test_analysis import difference

TEXTS = list(strategies.all_texts("ab", 3))
KINDS = ["A", "B"]
words = st.sampled_from(["when", "unless"])
rules = st.builds(
    Rule,
    st.sampled_from(KINDS),
    st.sampled_from(
        ["a", "b", "ab", "a+", "aa+", "a|ab", "ab|a", "[ab]+", "a(?=ab)", "a+?", "ab?"]
    ),
    asks=st.lists(st.tuples(words, st.sampled_from("gh")), max_size=2).map(tuple),
    after=st.lists(st.tuples(words, st.sampled_from(KINDS)), max_size=1).map(tuple),
)


def spec_of(rules, first):
    return reference.Spec(
        {"main": [*rules, *(Rule(kind, "z" + kind) for kind in KINDS)]}, False, first
    )


def differ(specs, text, after):
    """Whether some answers of the hooks make the next matches differ."""
    in_force = [[r for r in spec.modes["main"] if r.may_follow(after)] for spec in specs]
    questions = {
        (hook, rule.kind, text[:end])
        for spec, rules in zip(specs, in_force, strict=True)
        for rule in rules
        for _, hook in rule.asks
        if (end := reference.match_end(rule.regex, text, 0, spec.first))
    }
    for replies in itertools.product([False, True], repeat=len(questions)):
        answers = dict(zip(questions, replies, strict=True))

        def passes(rule, text, _, answers=answers):
            return all(answers[h, rule.kind, text] == (word == "when") for word, h in rule.asks)

        with mock.patch.object(Rule, "passes", passes):
            found = [
                reference.next_match(rules, text, 0, first=spec.first)
                for spec, rules in zip(specs, in_force, strict=True)
            ]
        if len({(end, rule and rule.kind) for end, rule in found}) > 1:
            return True
    return False


@given(st.lists(rules, min_size=1, max_size=3), rules, st.booleans(), st.data())
def test_verdicts_on_random_guarded_specs(old, extra, first, data):
    head, *rest = old
    both_answers = [replace(head, asks=(*head.asks, (word, "g"))) for word in ("when", "unless")]
    changes = [old, old[::-1], [*old, extra], [extra, *rest], [*old, head], [*both_answers, *rest]]
    other_order = data.draw(st.sampled_from([first, first, not first]))
    specs = spec_of(old, first), spec_of(data.draw(st.sampled_from(changes)), other_order)
    found = difference(*(spec.spelling() for spec in specs))
    shortest = next((t for t in TEXTS for kind in (None, *KINDS) if differ(specs, t, kind)), None)
    if found is None:
        assert shortest is None
    else:
        assert differ(specs, found.witness.text, found.witness.after or None)
        assert shortest is None or len(found.witness.text) <= len(shortest)
        assert "built differently" not in found.new


@pytest.mark.parametrize(
    ("old", "new", "witness"),
    [
        ('when g { A = "a" }\nB = "a"', 'order first\nwhen g { A = "a" }\nB = "a"', None),
        ('when g { A = "a" }\nunless g { A = "a" }', 'A = "a"', None),
        ("when g { A = /a+/ }", 'when g {\nA = "a"\nA = /aa+/\n}', ("aa", "", "")),
        (
            'A = "a" -> call h\nC = "c"',
            'kinds T\nA = "a" -> call h\nunless after T { C = "c" }',
            ("c", "", "T"),
        ),
        (
            'order first\nP = /a*/ -> pop\nB = "b"',
            'order first\nP = /a*/ -> pop\nC = "b"',
            ("b", "", ""),
        ),
    ],
)
def test_known_verdicts(old, new, witness):
    for found in (difference(old, new), difference(new, old)):
        assert (found and found.witness) == witness


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        ('A = "a" "b"', "equivalent: no input tells them apart\n"),
        ('A = x:"a" "b"', "equivalent but for what is not compared: captures\n"),
    ],
)
def test_the_verdict_claims_only_what_was_proved(cli, tmp_path, new, verdict):
    (tmp_path / "old.lexgen").write_text('A = "ab"')
    assert cli("diff", "old.lexgen", "-", stdin=new).stdout == verdict


def test_guards_that_rule_each_other_out(cli):
    spec = 'when g { unless g { A = "a" } }\nB = "b"'
    [warning] = lexgen.check(spec)
    assert warning.message == "A can never win: its guards rule each other out"
    assert "'a'" not in cli("sample", "-", stdin=spec).stdout
    assert "'a'" not in cli("sample", "-", "--kind", "A", stdin=spec).stdout
