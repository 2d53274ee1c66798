"""Captures, closing patterns, the end of the input, and the cost of many lookaheads."""

import copy
import pickle
import random
import re
import string
from unittest import mock

import pytest

import lexgen
from lexgen.analysis.sampling import Sampler
from lexgen.automata.subset import Budget
from tests.support import error_of, pairs
from tests.test_analysis import built, difference

pytestmark = pytest.mark.usefixtures("both_loops")

HEREDOC = r"""H = "<<" "-"? tag:/[A-Z]+/ /[^\n]*\n/ -> until /^[ \t]*/ tag /$/"""


def groups(spec, source):
    return [token.groupdict() for token in lexgen.compile(spec).tokenize(source)]


def test_spans_count_in_the_whole_input():
    module = lexgen.compile('skip S = " "\nP = key:/[a-z]+/ ("=" value:/[0-9]+/)?')
    *_, pair, bare = module.tokenize([" " * 500, "ab=1", "2 c"])
    assert (pair.span("key"), pair.span("value")) == ((500, 502), (503, 505))
    assert (bare.span("value"), bare.groupdict("")) == ((-1, -1), {"key": "c", "value": ""})
    with pytest.raises(IndexError, match="no capture named 'k'"):
        pair.span("k")
    assert module.Token("P", "x=1", 7).span("value") == (9, 10)


def test_a_pickled_token_keeps_captures_that_lie_outside_it():
    module = lexgen.compile("A = /(?<=(?P<was>b))a(?=(?P<next>b+))/\nB = /b/")
    token = list(module.tokenize("babbb"))[1]
    for twin in (pickle.loads(pickle.dumps(token)), copy.copy(token)):
        assert (twin.groupdict(), twin.span("next")) == ({"was": "b", "next": "bbb"}, (2, 5))
        assert twin.message is None


@pytest.mark.parametrize(
    ("spec", "text", "wanted"),
    [
        ('A = a:"a" -> more\nB = b:/[ab]*b/ - /a.*/\nA = "aa" -> more', "aab", {"b": "b"}),
        ('let PAIR = key:/[a-z]/ "=" \nA = PAIR+', "a=b=", {"key": "b"}),
        ('A = (head:/[a-z]+/ tail:/[a-z]/) - "if"', "iff", {"head": "if", "tail": "f"}),
        ('A = (a:"x" | b:"xy" | c:/x./) & /../', "xy", {"a": None, "b": "xy", "c": None}),
        ('A = "x" ~(a:"y")', "xz", {"a": None}),
        ('A = a:"x" | b:"y"', "y", {"a": None, "b": "y"}),
        ('bytes\nA = a:"\\xff" b:/./', b"\xff\0", {"a": b"\xff", "b": b"\0"}),
        (HEREDOC, "<<-AB c\n AB", {"tag": "AB"}),
        ("A = " + " ".join(f'{c}:"{c}"?' for c in "abcdefghijklmnopqrst") + ' "z"', "sz",
         dict.fromkeys("abcdefghijklmnopqrt", "") | {"s": "s"}),
    ],
)  # fmt: skip
def test_captures(spec, text, wanted):
    assert groups(spec, text) == groups(spec, [text[:1], text[1:]]) == [wanted]


def test_a_recognizers_captures():
    module = lexgen.compile('recognizer\nBAD = z:"0" -> error "no"\nN = sign:"-"? digits:/[0-9]*/')
    assert list(map(module.groupdict, ["-1", "", "0", "x"])) == [
        {"sign": "-", "digits": "1"},
        {"sign": "", "digits": ""},
        None,
        None,
    ]
    assert lexgen.compile('recognizer\nA = "a"').groupdict("a") == {}


@pytest.mark.parametrize("regex", ["(?:(?P<x>a*)*b|a+)", "(?:(?=(?P<x>a*))a)+", "(?P<x>(?!a*b)a)+"])
def test_captures_take_linear_steps(regex):
    module = lexgen.compile(f"A = /{regex}/")

    def steps(size):
        token = next(module.tokenize("a" * size))
        module._sole_steps()
        moves = mock.MagicMock(**{"__getitem__.side_effect": module._CAPTURE_MOVES.__getitem__})
        with mock.patch.multiple(module, _CAPTURE_MOVES=moves, _LOOP=None):
            token.groupdict()
        return moves.__getitem__.call_count

    assert 500 < steps(500) < 11 * steps(50)


def test_a_closer_that_overlaps_itself_is_not_compared_again_and_again():
    module = lexgen.compile('A = tag:/a+/ ":" -> until tag /;/')
    with mock.patch.object(module, "_find", wraps=module._find) as find:
        assert len(list(module.tokenize("a" * 50 + ":" + "a" * 5000 + ";"))) == 1
    assert find.call_count == 2


def test_an_unclosed_heredoc_names_its_tag():
    assert "expected 'END'" in error_of(lexgen.compile(HEREDOC), "<<END\nENDS").message


def test_the_end_token_follows_the_dedents_and_comes_once():
    module = lexgen.compile('indent after N\nN = "\\n"\nskip S = " "\nA = "a"\nEOF = /\\Z/')
    scanner = module.Scanner("a\n a")
    assert [token.kind for token in scanner][-3:] == ["N", "DEDENT", "EOF"]
    assert list(copy.copy(scanner)) == []
    assert "EOF" not in dict(pairs(module.Scanner("a", partial=True)))


@pytest.mark.parametrize(("spec", "kind"), [(HEREDOC, "H"), ('A = "a"\nEOF = /\\Z/', "EOF")])
def test_samples(spec, kind):
    build = built(spec)
    texts = Sampler(build.automaton, Budget(), build.module).texts(kind).random(random.Random(1), 9)
    assert texts
    assert all(pairs(build.module().tokenize(text)) == [(kind, text)] for text in texts)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ('A = "a"', 'A = x:"a"', True),
        ('A = "a"', 'A = "a"\nEOF = /\\Z/', False),
        ("A = /a|\\Z/", 'A = "a"\nA = /\\Z/', True),
        ('A = "=="\nB = "="', 'order first\nA = "=="\nB = "="', True),
        ('B = "="\nA = "=="', 'order first\nB = "="\nA = "=="', False),
        (HEREDOC, HEREDOC.replace("tag", "word"), True),
        (HEREDOC, HEREDOC.replace('"-"? tag:', 'tag:"-"? '), False),
        (HEREDOC, HEREDOC.replace("/$/", "/\\b/"), False),
        ('A = "a" -> push main, goto main', 'A = "a" -> goto main, push main', False),
        ("A = /(?<=ab)c/", "A = /(?<=.b)c/", False),
    ],
)
def test_diff(old, new, same):
    assert (difference(old, new) is None) == same


@pytest.mark.parametrize("rule", ["[0-9]+(?=p{}x)", "a(?=b{}x)", "(?!b{}x)[a-z]", "a(?=.*b{}x)"])
def test_many_lookaheads_make_few_states(rule):
    def states(count):
        spec = "\n".join(f"K{n} = /{rule.format(n)}/" for n in range(count))
        with mock.patch.object(lexgen.limits, "WORK_FOR_WHOLE_TEXTS", 1):
            return len(built(spec).automaton.dfa)

    assert states(60) < 15 * states(6)


def test_a_recognizer_too_large_for_one_dfa_still_judges():
    regex = "".join(f"(?=.*{char})" for char in string.ascii_lowercase[:20]) + "(?P<all>[a-z]+)"
    with mock.patch.object(lexgen.limits, "WORK_FOR_WHOLE_TEXTS", 1):
        module = lexgen.compile(f"recognizer\nA = /{regex}/")
    for text in (
        string.ascii_lowercase[start:] + end for start in (0, 1) for end in ("", "!", "a")
    ):
        match = re.fullmatch(regex, text)
        assert module.groupdict(text) == (match and match.groupdict())
        assert module.accepts(text) == (module.explain(text) is None) == bool(match)
    assert module.explain(string.ascii_lowercase + "!").offset == 26


def test_from_rules_reads_anchors_and_classes_as_re_does_under_order_first():
    rules = [("END", "a$"), ("START", re.compile("^b", re.M)), ("SET", "[[:c:]]"), ("X", "(?s).")]
    module = lexgen.from_rules(rules, order="first")
    kinds = [token.kind for token in module.tokenize("a\nb\rb:]a\n")]
    assert kinds == ["X", "X", "START", "X", "X", "SET", "END", "X"]
    with pytest.raises(ValueError, match="order must be"):
        lexgen.from_rules(rules, order="last")
