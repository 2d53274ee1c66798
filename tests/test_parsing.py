"""What a module offers the author of a parser."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from generated import json_tokens
from tests import strategies
from tests.support import COSTLY, details

pytestmark = pytest.mark.usefixtures("both_loops")


def test_an_error_at_a_token():
    token = list(json_tokens.tokenize(["[1,\n  2", "2 ]"], filename="a.json"))[3]
    assert (
        str(token.error("too large")) == "a.json: line 2, column 3: too large\n      22 ]\n      ^"
    )
    assert (token.error().message, token.error().offset) == ("unexpected '22'", 6)


@COSTLY
@given(strategies.rich_specs(), st.lists(strategies.texts, min_size=3, max_size=6))
def test_an_error_token_gives_the_error_of_strict_scanning(spec, texts):
    module = lexgen.compile(spec.spelling())
    for text in texts:
        errors = [
            t for t in module.tokenize(text, errors="token", filename="f") if t.kind == "ERROR"
        ]
        if errors:
            with pytest.raises(module.LexError) as caught:
                list(module.tokenize(text, filename="f"))
            assert errors[0].error().args == caught.value.args
            assert pickle.loads(pickle.dumps(errors[0])).error().args == caught.value.args


def test_the_opener_that_was_never_closed():
    module = lexgen.compile('A = "a"\nOPEN = "(" -> push main\nCLOSE = ")" -> pop')
    *_, last = module.tokenize("a(a()", errors="token")
    assert (last.start, last.error().offset, last.error("here").offset) == (5, 1, 5)


def test_spellings():
    module = lexgen.compile(
        'keywords "if" "in"i\nDO = /do\\b/\nDOTS = "."{3}\nSIGN = "+"\nSIGN = "-"\nW = /[a-z]/\n'
        'BAD = "?" -> error "no"\nLONG = "[" -> until "]"\nEND = /\\Z/\nQ = "<" -> more, push q\n'
        'mode q { TEXT = ">" -> pop }'
    )
    assert module.SPELLINGS == {"IF": "if", "DO": "do", "DOTS": "..."}
    assert lexgen.compile('bytes\nA = "\\xff"').SPELLINGS == {"A": b"\xff"}


@pytest.mark.parametrize("gap", [1, 2, 31, 32, 33, 70])
def test_peeking_now_and_then(gap):
    text = '{"a": [1, 2]} ' * 20
    scanner, wanted = json_tokens.Scanner(text), list(json_tokens.tokenize(text))
    for count, token in enumerate(wanted):
        if count % gap == 0:
            assert details([scanner.peek(), scanner.peek()]) == details([token, token])
        assert next(scanner) == token
    assert scanner.peek() is None


def test_the_captures_of_a_long_token():
    [token] = lexgen.compile("A = a:/.*/ b:/(?:x|xy)+/ c:/y/").tokenize("xy" * 20_000)
    assert [token.span(name) for name in "abc"] == [(0, 39_998), (39_998, 39_999), (39_999, 40_000)]


def test_an_empty_goto_at_the_start_of_a_window_sees_the_character_before():
    module = lexgen.compile(
        'X = "x" -> goto m\nFIRST = /^#/\nLATER = "#"\nskip N = "\\n"\n'
        'mode m { skip SAME = "" -> goto main }'
    )
    for input in (["x#\n"], ["x", "#\n"], "\n" * 1023 + "x#\n"):
        assert [token.kind for token in module.tokenize(input)] == ["X", "LATER"]


def test_an_empty_error_begins_no_line():
    module = lexgen.compile(
        'indent after N\nN = "\\n"\nskip S = " "\nskip A = "a" -> goto m\n'
        'mode m { E = "" -> error "e", goto main }'
    )
    assert [token.kind for token in module.tokenize("a ", errors="token")] == ["ERROR"]
