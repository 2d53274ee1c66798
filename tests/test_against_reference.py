"""Random specs scan as the naive reference says, however the input is cut."""

import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from tests import reference, strategies
from tests.support import COSTLY, details, outcome

pytestmark = pytest.mark.usefixtures("both_loops")

MANY_TEXTS = st.lists(strategies.texts, min_size=4, max_size=8)


def with_short_runs(spelling):
    """The spec's module, made to jump over runs as short as those of these texts."""
    module = lexgen.compile(spelling)
    module._RUNS.update(dict.fromkeys(module._RUNS, 1))
    return module


def groups(match):
    """The captures of a token, or of a match of `re`."""
    return (
        {name: (text, match.span(name)) for name, text in match.groupdict().items()}
        if match
        else {}
    )


def check(spec, module, text, data, **hooks):
    wanted = reference.tokenize(spec, text)
    for skipped in (True, False):
        kept = [token for token in wanted if skipped or not token[3]]
        found = list(module.tokenize(text, errors="token", skipped=skipped, **hooks))
        assert [token[:8] for token in details(found)] == [
            (kind, text[s:e], s, e, *reference.place(text, s), *reference.place(text, e))
            for kind, s, e, *_ in kept
        ]
        assert list(map(groups, found)) == [groups(token.match) for token in kept]
        columns = module.scan(text, errors="token", skipped=skipped, **hooks)
        assert list(zip(*columns, strict=True)) == [
            (module.KINDS.index(kind), start, end) for kind, start, end, *_ in kept
        ]
        assert not skipped or "".join(token.text for token in found) == text

    first = next((index for index, token in enumerate(kept) if token[0] == "ERROR"), None)
    tokens, error = outcome(module, text, **hooks)
    assert tokens == details(found[:first])
    if first is None:
        assert error is None
    else:
        offset = kept[first][4]
        assert error == (offset, *reference.place(text, offset), found[first].message)

    options = [hooks, {"errors": "token", "skipped": True, **hooks}]
    whole = [outcome(module, text, **chosen) for chosen in options]
    # With these sizes a short text meets every window's edge, and the memo.
    with mock.patch.multiple(module, _STRIDE=2, _WINDOW=5, _CONTEXT=21):
        for source in (text, list(text), data.draw(strategies.chunkings(text))):
            assert [outcome(module, source, **chosen) for chosen in options] == whole
            again = module.tokenize(source, errors="token", **hooks)
            assert list(map(groups, again)) == list(map(groups, found))


@COSTLY
@given(strategies.plain_specs(), MANY_TEXTS, st.data())
def test_plain_rules(spec, texts, data):
    module = with_short_runs(spec.spelling())
    for text in texts:
        check(spec, module, text, data)


@given(strategies.rich_specs(), MANY_TEXTS, st.data())
def test_every_feature(spec, texts, data):
    module = with_short_runs(spec.spelling())
    for text in texts:
        check(spec, module, text, data)


def as_tuples(tokens):
    return [(kind, *places) for kind, _, *places, _ in details(tokens)]


@pytest.mark.parametrize("variant", ["bytes", "many classes", "bytes with many classes"])
@settings(max_examples=settings().max_examples // 8)
@given(strategies.rich_specs(), st.lists(strategies.texts, min_size=3, max_size=6), st.data())
def test_other_alphabets_across_many_windows(variant, spec, texts, data):
    spelling, text = spec.spelling(), "".join(texts)
    if "bytes" in variant:
        spelling, text = (s.replace("é", "d").replace("😀", "~") for s in (spelling, text))
        spec = spec.replacing("é", "d")
    if "classes" in variant:  # No rule enters this mode, but each of its characters gets a code.
        points = range(256) if "bytes" in variant else range(0x400, 0x510)
        rules = "\n".join(f'K{point} = "\\u{point:04x}"' for point in points)
        spelling += f"\nmode unused {{\n{rules}\n}}"
    module = with_short_runs("bytes\n" + spelling if "bytes" in variant else spelling)
    assert ("classes" in variant) == module._WIDE
    wanted = [
        (kind, s, e, *reference.place(text, s), *reference.place(text, e))
        for kind, s, e, *_ in reference.tokenize(spec, text)
    ]
    given = text.encode() if "bytes" in variant else text
    with mock.patch.multiple(module, _STRIDE=2, _WINDOW=data.draw(st.integers(1, 6))):
        for source in (given, data.draw(strategies.chunkings(given))):
            assert as_tuples(module.tokenize(source, errors="token", skipped=True)) == wanted


@pytest.mark.parametrize("line_end", [r"\t", r"\f", r"\t\t", r"[ ][\t\f]"])
def test_a_line_end_made_of_blanks(line_end):
    rules = [reference.Rule("NL", line_end), reference.Rule("X", r"[x \t\f]")]
    spec = reference.Spec({"main": rules}, indent=True)
    module, binary = with_short_runs(spec.spelling()), lexgen.compile("bytes\n" + spec.spelling())

    @settings(max_examples=settings().max_examples // 4)
    @given(st.lists(st.sampled_from([*"x \t\t\f", " " * 7]), max_size=12).map("".join), st.data())
    def compare(text, data):
        check(spec, module, text, data)
        assert binary.scan(text.encode(), errors="token") == module.scan(text, errors="token")

    compare()


@COSTLY
@given(strategies.rich_specs(), st.lists(strategies.texts, min_size=8, max_size=20), st.data())
def test_long_streams(spec, texts, data):
    module, text = lexgen.compile(spec.spelling()), "".join(texts) * 2
    whole = outcome(module, text, errors="token")
    limit = data.draw(st.integers(1, 12))
    limited = outcome(module, [text], errors="token", max_pending=limit)
    for chunks in (list(text), data.draw(strategies.chunkings(text))):
        assert outcome(module, chunks, errors="token") == whole
        assert outcome(module, chunks, errors="token", max_pending=limit) == limited


@COSTLY
@given(st.lists(strategies.rich_regexes(), min_size=1, max_size=3), MANY_TEXTS)
def test_from_rules_takes_what_re_match_finds(regexes, texts):
    module = lexgen.from_rules((f"K{n}", regex) for n, regex in enumerate(regexes))
    for text in filter(None, texts):
        ends = [reference.match_end(regex, text, 0, ordered=True) or 0 for regex in regexes]
        token = next(module.tokenize(text, errors="token"))
        wanted = (f"K{ends.index(max(ends))}", max(ends)) if any(ends) else ("ERROR", token.end)
        assert (token.kind, token.end) == wanted


@COSTLY
@given(st.lists(strategies.rich_regexes(), min_size=1, max_size=3), st.booleans(), MANY_TEXTS)
def test_order_first_gives_the_tokens_of_a_master_pattern(regexes, multiline, texts):
    patterns = [re.compile(regex, re.M if multiline else 0) for regex in [*regexes, "(?s:.)"]]
    module = lexgen.from_rules(((f"K{n}", p) for n, p in enumerate(patterns)), order="first")
    for text in texts:
        for token in module.tokenize(text):
            matches = [pattern.match(text, token.start) for pattern in patterns]
            match = next(filter(None, matches))
            assert (token.kind, token.end) == (f"K{matches.index(match)}", match.end())
            assert groups(token) == groups(match)


@COSTLY
@given(strategies.rich_specs(), MANY_TEXTS)
def test_a_new_scanner_goes_on_from_position_and_modes(spec, texts):
    module = lexgen.compile(reference.Spec(spec.modes, first=spec.first).spelling())
    for text in texts:
        scanner, tokens, states = module.Scanner(text, errors="token", partial=True), [], []
        for token in scanner:
            tokens.append(token)
            states.append((scanner.position, scanner.modes, token))
        for count, (position, modes, token) in enumerate(states, 1):
            resumed = module.Scanner(
                text, start=position, modes=modes, previous=token, errors="token", partial=True
            )
            assert list(resumed) == tokens[count:]
