"""Input that arrives in pieces, and the work and memory that it takes."""

import io
import itertools
import sys
import tracemalloc

import pytest

import lexgen
from generated import json_tokens, python_tokens, template_tokens
from tests.support import details, error_of, outcome, pairs

pytestmark = pytest.mark.usefixtures("both_loops")


def test_a_file_gives_the_tokens_of_its_text():
    text = "if é:\r\n\tx = (1,\r\n'''a\rb''')\r\n" * 12_000
    found = list(python_tokens.tokenize(io.StringIO(text, newline="")))
    assert details(found[::97]) == details(list(python_tokens.tokenize(text))[::97])


def test_a_binary_file_is_named_as_the_cause():
    with pytest.raises(TypeError, match="open the file as text"):
        list(json_tokens.tokenize(io.BytesIO(b"")))


def test_an_endless_input_is_read_only_as_far_as_needed():
    tokens = json_tokens.tokenize(itertools.repeat("1,"))
    assert next(itertools.islice(tokens, 1000, None)).start == 1000


def test_tokens_come_as_soon_as_they_are_certain():
    scanner = json_tokens.StreamScanner()
    fed = [[token.text for token in scanner.feed(chunk)] for chunk in ["[", "1", "2,", '"a', '"3']]
    assert fed == [["["], [], ["12", ","], [], ['"a"']]
    assert pairs(scanner.close()) == [("NUMBER", "3")]
    with pytest.raises(ValueError, match="closed"):
        scanner.feed("4")


def test_feed_takes_effect_at_once_and_raises_last():
    scanner = json_tokens.StreamScanner()
    scanner.feed("1")
    result = scanner.feed("2 ?")
    assert next(result).text == "12"
    for failed in (result, scanner.feed("3"), scanner.close()):
        with pytest.raises(json_tokens.LexError, match="column 4"):
            next(failed)


@pytest.mark.parametrize("errors", ["strict", "token"])
def test_max_pending(errors):
    endless = itertools.chain(['1 "'], itertools.repeat("a" * 7))
    error = error_of(json_tokens, endless, max_pending=100, errors=errors)
    assert (error.offset, "max_pending" in error.message) == (2, True)
    assert outcome(json_tokens, ["12345 " * 100], max_pending=5, errors=errors)[1] is None
    assert outcome(json_tokens, ["1 2", " 3"], max_pending=float("inf"))[1] is None


def test_an_opener_is_remembered_after_its_text_is_gone():
    error = error_of(template_tokens, ["a\n b${ x", *[" y\n" * 50] * 50])
    assert (error.offset, error.line, error.column) == (4, 2, 3)
    assert error.message.startswith("'${' at line 2, column 3")


def test_a_token_longer_than_any_window():
    text = '"' + "a" * 600_000 + '" 1'
    for source in (text, io.StringIO(text)):
        assert [token.end for token in json_tokens.tokenize(source)] == [600_002, 600_004]


def test_memory_does_not_grow_with_the_input():
    def peak(lines):
        tracemalloc.start()
        for _ in python_tokens.tokenize(itertools.repeat(f"x = ['{'a' * 200}']\n" * 20, lines)):
            pass
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) < 1.5 * peak(20)


def lines_run(module, source):
    """A measure of work that, unlike time, is the same on every run."""
    count = itertools.count()

    def trace(frame, event, argument):
        next(count)
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        for _ in module.tokenize(source, errors="token"):
            pass
    finally:
        sys.settrace(previous)
    return next(count)


@pytest.mark.parametrize("cut", [str, list])
@pytest.mark.parametrize(
    ("spec", "unit"),
    [
        ('A = "a"\nB = /a*b/', "a"),
        ("OP = /[\\/* ]/\nC = /\\/\\*.*?\\*\\//s", "/* "),
        ('A = /a(?=a*b)/\nO = "a"', "a"),
        ("A = /a(?=a*$)/", "a"),
        ("A = /a+(?=aab)/", "a"),
        ("W = /[a-z ]/\nS = /<[^>]*>/", "< a"),
        ("S = /<[^>]*>/", "<"),
        ('A = "a" -> more', "a"),
        ('A = "a" -> until "b"', "a"),
        ('indent after N\nN = "\\n"\nskip S = " "', " "),
        ("indent after N\nN = /[\\n\\f]/", "\f"),
        ('indent after N\nN = "\\t"\nS = " "', "\t "),
    ],
)
def test_work_is_linear(spec, unit, cut):
    module = lexgen.compile(spec)
    small, large = (lines_run(module, cut(unit * (size // len(unit)))) for size in (512, 2048))
    assert large < 4.6 * small


def test_nested_lookaheads_do_not_multiply_their_work():
    def work(depth):
        return lines_run(lexgen.compile(f"A = /{'a+(?=' * depth}a*b{')' * depth}/"), "a" * 30)

    assert work(6) < 3 * work(3)
