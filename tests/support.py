"""Small helpers that several test files use."""

import os
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

import lexgen

ROOT = Path(__file__).parent.parent
# For a test that builds a spec for each example. The thorough profile still tries hundreds.
COSTLY = settings(max_examples=2 * settings().max_examples // 5)


def pairs(tokens):
    return [(token.kind, token.text) for token in tokens]


def details(tokens):
    names = ("kind", "text", "start", "end", "line", "column", "end_line", "end_column", "message")
    return [tuple(getattr(token, name) for name in names) for token in tokens]


def outcome(module, source, **options):
    """The tokens up to the first error, and that error's place and message."""
    tokens = []
    try:
        tokens += module.tokenize(source, **options)
    except module.LexError as error:
        return details(tokens), (error.offset, error.line, error.column, error.message)
    return details(tokens), None


def error_of(module, source, **options):
    with pytest.raises(module.LexError) as caught:
        list(module.tokenize(source, **options))
    return caught.value


def raised(kind, function, *arguments, **options):
    with pytest.raises(kind) as caught:
        function(*arguments, **options)
    return caught


def refusal(spec, **options):
    with pytest.raises(lexgen.SpecError) as caught:
        lexgen.compile(spec, **options)
    return caught.value


def assert_snapshot(name, text):
    """UPDATE_SNAPSHOTS=1 records the text instead; read the difference before you commit it."""
    path = ROOT / "tests/snapshots" / name
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


@contextmanager
def counting_calls():
    """Counts the calls of Python functions by their names, as a measure of work."""
    counts = Counter()
    sys.setprofile(
        lambda frame, event, _: counts.update([frame.f_code.co_name] * (event == "call"))
    )
    try:
        yield counts
    finally:
        sys.setprofile(None)
