"""What a parser asks of a scanner: `peek`, `at`, `accept`, `expect`, values and trivia."""

import copy
import gc
import pickle
import weakref
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from generated import json_tokens, python_tokens
from lexgen.adapters import ply, sly
from tests import reference, strategies
from tests.support import COSTLY, error_of, pairs

pytestmark = pytest.mark.usefixtures("both_loops")


def state(scanner):
    return scanner.position, scanner.modes


@COSTLY
@given(strategies.rich_specs(), st.lists(strategies.texts, min_size=3, max_size=5), st.data())
def test_peek_shows_no_trace_whatever_follows_it(spec, texts, data):
    module, errors = (
        lexgen.compile(spec.spelling()),
        data.draw(st.sampled_from(["strict", "token"])),
    )
    steps = st.sampled_from(["next"] * 6 + ["push", "set", "seek", "copy"])

    def attempt(call):
        try:
            token = call()
        except module.LexError as error:
            return error.offset
        return token and (token.kind, token.start, token.text, token.skipped)

    for text in texts:
        plain, peeking = (module.Scanner(text * 2, errors=errors) for _ in range(2))
        has_raised = False
        for step in data.draw(st.lists(steps, min_size=10, max_size=25)):
            ahead = attempt(peeking.peek)
            assert state(peeking) == state(plain)
            if step == "next":
                taken = [attempt(partial(next, scanner, None)) for scanner in (plain, peeking)]
                assert taken == [None if has_raised else ahead] * 2
            elif step == "copy":
                peeking, plain = copy.copy(peeking), copy.copy(plain)
            else:
                for scanner in (plain, peeking):
                    if step == "seek":
                        scanner.seek(scanner.position // 2)
                    else:
                        getattr(scanner, f"{step}_mode")(list(spec.modes)[-1])
            assert state(peeking) == state(plain)
            has_raised = step == "next" and isinstance(ahead, int)


@COSTLY
@given(strategies.rich_specs(), st.lists(strategies.texts, min_size=3, max_size=5))
def test_skipped_tells_the_tokens_that_only_the_option_brings(spec, texts):
    module = lexgen.compile(spec.spelling())
    for text in texts:
        tokens = list(module.tokenize(text, errors="token", skipped=True))
        assert [t.skipped for t in tokens] == [t.skipped for t in reference.tokenize(spec, text)]


def test_at_accept_and_expect():
    scanner = json_tokens.Scanner("[1, true")
    assert (scanner.at("NUMBER"), scanner.at("NUMBER", "LBRACKET"), scanner.at()) == (0, 1, 0)
    assert (scanner.accept("NUMBER"), scanner.position) == (None, 0)
    assert scanner.accept("LBRACKET").text + scanner.expect("STRING", "NUMBER").text == "[1"
    scanner.expect("COMMA")
    with pytest.raises(json_tokens.LexError) as caught:
        scanner.expect("RBRACKET", "NUMBER")
    assert (caught.value.message, caught.value.offset) == (
        "expected ']' or NUMBER, found 'true'",
        4,
    )
    assert next(scanner).kind == "TRUE" and not scanner.at("TRUE")
    with pytest.raises(json_tokens.LexError) as caught:
        scanner.expect("COMMA", "COLON", "NULL")
    assert caught.value.message == "expected ',', ':' or 'null', found the end of the input"
    assert caught.value.offset == 8


def test_an_empty_token_is_named_by_its_kind():
    with pytest.raises(python_tokens.LexError, match="expected NAME, found INDENT"):
        python_tokens.Scanner("  a").expect("NAME")


@pytest.mark.parametrize("method", ["at", "accept", "expect"])
def test_an_unknown_kind_is_a_mistake_even_beside_the_right_one(method):
    scanner = json_tokens.Scanner("1")
    with pytest.raises(ValueError, match="no kind 'NUMBR'") as caught:
        getattr(scanner, method)("NUMBER", "NUMBR")
    assert not isinstance(caught.value, json_tokens.LexError) and scanner.position == 0


def pushed(text, **options):
    stream = json_tokens.StreamScanner(**options)
    for char in text:
        yield from stream.feed(char)
    yield from stream.close()


WAYS = {
    "whole": lambda *a, **k: json_tokens.tokenize(*a, **k),
    "chunks": lambda text, **options: json_tokens.tokenize(iter(text), **options),
    "scanner": lambda *a, **k: json_tokens.Scanner(*a, **k),
    "pushed": pushed,
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_values(way):
    text, convert = "[1, 2.5, 3] 4", {"NUMBER": int}
    tokens = list(way(text, convert=convert, errors="token"))
    assert [t.value for t in tokens] == ["[", 1, ",", "2.5", ",", 3, "]", 4]
    assert (tokens[3].kind, tokens[3].message[:15]) == ("ERROR", "invalid literal")
    found, tokens = [], way(text, convert=convert)
    with pytest.raises(json_tokens.LexError, match="column 5: invalid literal") as caught:
        found += tokens
    assert (len(found), type(caught.value.__cause__), list(tokens)) == (3, ValueError, [])
    with pytest.raises(KeyError):
        list(way(text, convert={"NUMBER": {}.__getitem__}, errors="token"))
    with pytest.raises(ValueError, match="no kind"):
        list(way(text, convert={"NUMBR": int}))


def test_a_value_does_not_pass_to_a_later_token():
    values = [t.value for t in json_tokens.tokenize("1 [ ] [ 2 ]", convert={"NUMBER": int})]
    assert values == [1, "[", "]", "[", 2, "]"]


def test_a_scanner_goes_on_after_a_converters_error():
    scanner = json_tokens.Scanner("1 2.5 3", convert={"NUMBER": int})
    next(scanner)
    for attempt in (scanner.peek, scanner.peek, scanner.__next__):
        assert scanner.position == 1
        with pytest.raises(json_tokens.LexError):
            attempt()
    assert scanner.position == 2
    scanner.seek(5)
    assert next(scanner).value == 3


@pytest.mark.parametrize("use", [lambda s: s.peek(), lambda s: s.seek(0)])
def test_a_converter_cannot_use_its_own_scanner(use):
    scanner = json_tokens.Scanner("1 2", convert={"NUMBER": lambda _: use(scanner)})
    with pytest.raises(ValueError, match="already executing"):
        next(scanner)


def test_the_adapters_treat_a_converters_error_alike():
    options = {"convert": {"NUMBER": int}, "errors": "token"}
    lexer = ply.Lexer(json_tokens, **options)
    lexer.input("1 2.5")
    for tokens in (lexer, sly.tokens(json_tokens, "1 2.5", **options)):
        assert [(t.type, t.value) for t in tokens] == [("NUMBER", 1), ("ERROR", "2.5")]
    with pytest.raises(json_tokens.LexError, match="column 3"):
        list(sly.tokens(json_tokens, "1 2.5", convert={"NUMBER": int}))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_what_is_assigned_survives(duplicate):
    space, number = json_tokens.tokenize(" 1", skipped=True)
    number.kind, number.value = "STRING", None
    assert pairs([duplicate(number)]) == [("STRING", "1")]
    assert (duplicate(number).value, duplicate(number).skipped) == (None, False)
    assert (duplicate(space).value, duplicate(space).skipped) == (" ", True)


def test_a_cycle_through_a_value_is_collected():
    class Node:
        pass

    [token] = json_tokens.tokenize("1", convert={"NUMBER": lambda _: Node()})
    token.value.token, reference = token, weakref.ref(token.value)
    del token
    gc.collect()
    assert reference() is None


def test_a_converter_does_not_hide_bad_input():
    assert error_of(json_tokens, "1 ?", convert={"NUMBER": int}).offset == 2
