"""Looking ahead, copying and steering between tokens change nothing."""

import codecs
import copy
import gc
import os
import pickle
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from generated import c_tokens, json_tokens
from tests import strategies
from tests.support import COSTLY, details, error_of
from tests.test_streaming import lines_run

pytestmark = pytest.mark.usefixtures("both_loops")

INDENTED = 'indent after NL\nNL = "\\n"\nskip S = " "\nW = /[a-z]/\nEOF = /\\Z/'


def after_step(scanner, step):
    match step:
        case "seek":
            scanner.seek(scanner.position)
        case "push and pop":
            scanner.push_mode("main")
            scanner.pop_mode()
        case "peek":
            assert scanner.peek() == next(copy.copy(scanner), None)
        case _:
            return step(scanner)
    return scanner


STEPS = ["seek", "push and pop", "peek", copy.copy, copy.deepcopy]


def assert_unchanged(module, text, steps, skipped=False):
    wanted = details(module.tokenize(text, errors="token", skipped=skipped))
    scanner, found = module.Scanner(text, errors="token", skipped=skipped), []
    while token := next(scanner := after_step(scanner, steps[len(found) % len(steps)]), None):
        found.append(token)
    assert details(found) == wanted


@pytest.mark.parametrize("step", STEPS)
def test_a_step_after_a_dedent_hides_no_error(step):
    assert_unchanged(lexgen.compile(INDENTED), "a\n  b\n c\n  d", [step])


@COSTLY
@given(strategies.rich_specs(), st.lists(strategies.texts, min_size=3, max_size=5), st.data())
def test_a_step_between_any_two_tokens_changes_nothing(spec, texts, data):
    module = lexgen.compile(spec.spelling())
    for text in texts:
        steps = data.draw(st.lists(st.sampled_from(STEPS), min_size=1, max_size=3))
        assert_unchanged(module, text, steps, data.draw(st.booleans()))


def test_peek_raises_what_next_would():
    scanner = json_tokens.Scanner(" ?")
    for attempt in (scanner.peek, scanner.peek, scanner.__next__):
        assert scanner.position == 0
        with pytest.raises(json_tokens.LexError, match="column 2"):
            attempt()
    for attempt in (scanner.peek, scanner.at, scanner.accept, copy.copy(scanner).peek):
        with pytest.raises(json_tokens.LexError, match="column 2"):
            attempt()
    with pytest.raises(json_tokens.LexError, match="column 2: unexpected"):
        scanner.expect("NULL")
    assert (next(scanner, None), scanner.position) == (None, 1)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(
    "main", ['A = "a" -> push m', "A = /a+/\nEOF = /\\Z/ -> push m"], ids=["more", "EOF"]
)
def test_no_step_brings_a_token_after_the_last(main, step):
    spec = main + '\nmode m {\nT = "a" -> more\nE = /$/ -> pop\n}'
    assert_unchanged(lexgen.compile(spec), "aaa", [step])


@pytest.mark.parametrize("step", STEPS)
def test_a_step_after_the_last_indent_keeps_the_end_rules_message(step):
    spec = INDENTED + '\nA = "<" -> more, push m\nmode m {\nE = /\\Z/ -> error "open"\n}'
    assert_unchanged(lexgen.compile(spec), "a\n <", [step])


def test_a_label_for_until_looks_ahead_only_once():
    module = lexgen.compile('A = t:"a" /(?=[^z]*z)/ -> until t\nB = "z"')
    assert lines_run(module, "a" * 800 + "z") < 4.6 * lines_run(module, "a" * 200 + "z")


def test_text_files_that_wrap_another():
    with tempfile.SpooledTemporaryFile(mode="w+") as spooled, tempfile.TemporaryFile() as raw:
        for file in spooled, codecs.StreamReaderWriter(raw, *codecs.lookup("utf-8")[2:]):
            file.write("[1]")
            file.seek(0)
            assert [token.text for token in json_tokens.tokenize(file)] == ["[", "1", "]"]


def test_a_token_made_by_hand_keeps_its_place():
    token = json_tokens.Token("NUMBER", "1", 4, 3, 0)
    assert (token.start, token.line, token.column) == (4, 3, 0)
    with pytest.raises(TypeError):
        json_tokens.Token("NUMBER", "1", 1.5)


def test_looking_ahead_is_linear():
    class Peeking:
        @staticmethod
        def tokenize(text, errors):
            Peeking.scanner = scanner = c_tokens.Scanner(text, errors=errors)
            while scanner.peek():
                yield next(scanner)

    def work(size):
        lines = lines_run(Peeking, "/* " * size)
        return getattr(Peeking.scanner._driver.compiled, "steps", lines)

    assert work(1600) < 4.6 * work(400)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_stream_is_fed_on_its_own(duplicate):
    stream = json_tokens.StreamScanner()
    list(stream.feed('[1, "a'))
    list(stream.feed("b"))
    twin = duplicate(stream)
    assert [token.text for token in twin.feed('c"]')] == ['"abc"', "]"]
    assert [token.text for token in (*stream.feed('"2'), *stream.close())] == ['"ab"', "2"]
    assert list(duplicate(stream).close()) == []


def test_a_failed_stream_keeps_no_more():
    stream = json_tokens.StreamScanner()
    for chunk in ["? ", *["1 " * 100] * 5]:
        with pytest.raises(json_tokens.LexError, match="column 1"):
            list(stream.feed(chunk))
    assert stream._driver.lexer.buffer.size == 2


@pytest.mark.parametrize("name", ["tokenize", "scan", "Scanner"])
def test_an_error_leaves_no_cycle_that_holds_the_input(name):
    text = "".join(["1 ", "?"])
    before = sys.getrefcount(text)
    gc.disable()
    try:
        list(getattr(json_tokens, name)(text))
    except json_tokens.LexError as error:
        assert error.offset == 2
    finally:
        after = sys.getrefcount(text)
        gc.enable()
    assert after == before


def test_a_token_comes_from_a_pipe_once_its_line_is_there():
    reading, writing = os.pipe()
    os.write(writing, b"[12\n")
    with open(writing, "wb") as sender, open(reading) as pipe:
        rescue = threading.Timer(20, sender.close)  # So that a failure is no hang.
        rescue.start()
        tokens = json_tokens.tokenize(pipe)
        found = next(tokens).text, next(tokens).text, sender.closed
        rescue.cancel()
    assert found == ("[", "12", False)


def test_errors_name_their_file(tmp_path):
    (path := tmp_path / "a.json").write_text("?")
    with path.open() as file:
        error = pickle.loads(pickle.dumps(error_of(json_tokens, file)))
    assert (error.filename, str(error).split("\n")[0]) == (
        str(path),
        f"{path}: line 1, column 1: unexpected '?'",
    )
    stream = json_tokens.StreamScanner(filename="b\x1b")
    for attempt in (
        lambda: json_tokens.scan("?", filename=Path("b\x1b")),
        lambda: next(json_tokens.Scanner("?", filename="b\x1b")),
        lambda: next(stream.feed("? ")),
    ):
        with pytest.raises(json_tokens.LexError, match=r"^b\\x1b: line 1"):
            attempt()
    assert error_of(json_tokens, "?").filename is None


def test_what_could_start_a_token_is_listed_only_if_it_is_short():
    assert error_of(c_tokens, "\x01").message == "unexpected '\\x01'"
    assert error_of(lexgen.compile('A = "a" | "b"'), "c").message.endswith("expected 'a' or 'b'")
