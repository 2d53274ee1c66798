"""Calls that no parser should make, and values of unusual types, must do no harm."""

import copy
import pickle
import signal
import sys

import numpy as np
import pytest

import lexgen
from generated import json_tokens

pytestmark = pytest.mark.usefixtures("both_loops")


def test_chunks_that_read_their_own_tokens():
    def chunks():
        yield "1 2 "
        next(tokens)
        yield "3"

    tokens = json_tokens.tokenize(chunks())
    with pytest.raises(ValueError, match="already executing"):
        list(tokens)


@pytest.mark.parametrize("text", ["abc", "a much longer text"])
def test_an_assigned_text_is_copied_and_keeps_the_captures(text):
    [token] = lexgen.compile('S = "<" body:/[a-z]*/ ">"').tokenize("<abc>")
    token.text = text
    for found in (token, copy.copy(token), pickle.loads(pickle.dumps(token))):
        assert (found.text, found.groupdict()) == (text, {"body": "abc"})


def test_a_chunk_of_a_subclass():
    from markupsafe import Markup

    tokens = lexgen.compile("ANY = /.+/").tokenize(["a", "<", Markup("b")])
    assert [(type(token.text), token.text) for token in tokens] == [(str, "a<b")]


def test_an_offset_from_numpy():
    scanner = json_tokens.Scanner("1 2 3", start=np.int64(2))
    assert next(scanner).text == "2"
    scanner.seek(np.int32(4))
    assert next(scanner).text == "3"


def test_no_captures_from_an_error_rule():
    module = lexgen.compile('A = x:"a" "!" -> error "no"\nA = y:"a"')
    assert next(module.tokenize("a")).groupdict().get("y") == "a"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no interval timer")
@pytest.mark.parametrize("text", ["ab", "?!"])
def test_signals_are_handled_during_one_long_token(text):
    module, calls = lexgen.compile("A = /(ab)+/"), []

    def handle(*_):
        calls.append(1)
        if len(calls) == 3:  # Signals that had to wait would have come as one.
            raise KeyboardInterrupt

    tokens = module.tokenize(text * 30_000_000, errors="token")
    previous = signal.signal(signal.SIGALRM, handle)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
            next(tokens)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
