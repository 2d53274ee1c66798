"""The adapters' engine, with `re` as the oracle."""

import linecache
import multiprocessing
import os
import random
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgen import limits
from lexgen.matching import lazy
from lexgen.matching.lazy_rules import LazyRules
from lexgen.matching.matcher import Matcher
from lexgen.matching.parsing import parse
from lexgen.matching.regexes import Dialect, Regex
from tests import strategies
from tests.support import COSTLY

pytestmark = pytest.mark.usefixtures("loop")

EXPLOSIVE = "(?:a|b)*a(?:a|b){24}"


def rules_of(*texts):
    return LazyRules(
        tuple(Regex("R", text) for text in texts), (tuple(range(len(texts))),), Dialect()
    )


def matcher(rules, text, stop=None):
    return rules.matcher(text, stop, lambda _, index: re.compile(rules.regexes[index].text).match)


def by_re(texts, text, at, stop):
    for rule, regex in enumerate(texts, 1):
        if found := re.compile(regex).match(text, at, stop):
            return rule, at, found[0]
    return 0, at, ""


def assert_like_re(rules, text, stop=None):
    stop, texts = len(text) if stop is None else stop, [regex.text for regex in rules.regexes]
    for _ in range(2):  # The second time, the states are known.
        match = matcher(rules, text, stop)
        for at in range(stop + 1):
            assert match(0, at) == by_re(texts, text, at, stop)


@pytest.mark.parametrize("work", [limits.LAZY_DFA_WORK, 50])
@COSTLY
@given(
    st.lists(strategies.rich_regexes(), min_size=1, max_size=4),
    st.lists(strategies.texts, min_size=3, max_size=5),
)
def test_random_rules(work, texts, inputs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "LAZY_DFA_WORK", work)
        rules = rules_of(*(re.sub(r"\?P<.>", "", text) for text in texts))
        assert not rules.left_out
        for text in filter(None, inputs):
            assert_like_re(rules, text + text[-1] * 70 * (work > 50) + text)
            assert_like_re(rules, text + "a", len(text))


def test_states_are_dropped_in_the_middle_of_a_match(monkeypatch):
    monkeypatch.setattr(limits, "LAZY_DFA_WORK", 5000)
    rules, text = (
        rules_of(f"(?={EXPLOSIVE}){EXPLOSIVE}"),
        "".join(random.Random(0).choices("ab", k=3000)),
    )
    assert matcher(rules, text)(0, 0)[2] == re.match(EXPLOSIVE, text)[0]
    assert len(rules._dfa.states.rows) < 200


def test_threads_share_the_states(monkeypatch):
    monkeypatch.setattr(limits, "LAZY_DFA_WORK", 20_000)
    rules = rules_of(EXPLOSIVE, "[ab]")
    texts = ["".join(random.Random(seed).choices("ab", k=40)) for seed in range(16)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda text: assert_like_re(rules, text), texts))


@pytest.mark.parametrize("texts", [("a*b", "a"), ("a(?=a*bc)", "a"), ("a(?=a(?!a*bc))", "a")])
def test_time_is_linear(loop, texts):
    class Counted(bytes):
        reads = 0

        def __getitem__(self, index):
            Counted.reads += 1
            return super().__getitem__(index)

    rules = rules_of(*texts)
    rules._dfa.symbols.of = lambda text, of=rules._dfa.symbols.of: Counted(of(text))

    def steps(size):
        Counted.reads, match = 0, matcher(rules, "a" * size)
        assert all(match(0, at)[2] == "a" for at in range(size))
        return match.__self__.steps if loop == "native" else Counted.reads

    steps(200)
    assert 4000 <= steps(4000) < 4.6 * steps(1000)


def test_known_states_come_from_the_cache_and_new_ones_join_them(monkeypatch):
    first = rules_of("[a-c]+(?!dd)", "[0-9]+", r"(.)\1")
    assert_like_re(first, "abc")
    first._dfa.save()
    monkeypatch.setattr(lazy, "_first_entry", None)
    second = rules_of("[a-c]+(?!dd)", "[0-9]+", r"(.)\1")
    assert_like_re(second, "abc")
    assert second._dfa.states.construction is None and second.left_out == first.left_out != {}
    assert_like_re(second, "12 abd")


@pytest.mark.parametrize(
    "regex",
    [
        r"(a|b)\1",
        r"(a)(?!\1).",
        r"(.)(?!b(?!\1)).",
        r"(a)[^\1](?<=\1b)",
        r"(?x)(a) \1 # )(?!",
        r"a*+b",
        r"(?>a|ab)b|bb",
        r"(?:(b)\1)*a",
        r"(?:(b)\1|a)+b",
        r"(?P<x>b)?(?(x)a|b)",
    ],
)
def test_a_stand_in_keeps_its_place_in_the_order(regex):
    rules = rules_of("aaa", regex, "[ab]")
    assert list(rules.left_out) == [1]
    assert_like_re(rules, "aaabbabbbaaba")


def test_a_stand_in_reads_no_further_than_re_would(monkeypatch):
    lengths, match = [], Matcher.match
    monkeypatch.setattr(Matcher, "match", lambda *a: lengths.append((m := match(*a))[2]) or m)
    rules, text = rules_of(r"%(\W)(?:(?!\1).)*\1", "(?s).+"), "%!a! " * 1000
    rules._dfa.table = None
    assert matcher(rules, text)(0, 0) == (1, 0, "%!a!")
    assert set(lengths) == {"%!", "%!a!"}


@pytest.mark.parametrize("work", [limits.LAZY_DFA_WORK, 20])
def test_an_interrupt_at_any_point_of_building_does_no_harm(loop, work, monkeypatch):
    def interrupt(frame, event, _):
        place = frame.f_code.co_filename, frame.f_lineno
        if not place[0].endswith(("subset.py", "lazy.py")):
            return None
        # The end of a `with` is traced as its first line, but no signal is handled there.
        if event == "line" and place not in tried and "with " not in linecache.getline(*place):
            tried.add(place)
            raise KeyboardInterrupt
        return interrupt

    monkeypatch.setattr(limits, "LAZY_DFA_WORK", work)
    monkeypatch.setattr(lazy.cache, "_trim", lambda *_: None)
    tried, count = set(), -1
    while count < len(tried):
        count = len(tried)
        texts = f"{loop}{work}x{count}", "ab(?=cd)", r"(?a)a(?!bb)\w\b", "[a-d]"
        rules = rules_of(*texts)
        with suppress(KeyboardInterrupt):
            sys.settrace(interrupt)
            try:
                assert_like_re(rules, "abcd ab")
            finally:
                sys.settrace(None)
        assert_like_re(rules, "abcd ab abb")
        rules._dfa.save()
        assert_like_re(rules_of(*texts), "abcd ac abb")
    assert count > 100


@pytest.mark.parametrize("regex", [r"\w", r"\d", r"\s", r"\W"])
def test_shorthands_are_those_of_this_python(regex):
    text = "".join(map(chr, range(sys.maxunicode + 1)))
    found = parse(regex, 0, Dialect()).pattern.chars.ranges
    assert list(found) == [run.span() for run in re.finditer(regex + "+", text)]


def test_letter_case_is_that_of_this_python():
    text = "".join(c for c in map(chr, range(0x20000)) if c.lower() != c or c.upper() != c)
    for char in text:
        found = parse(char, re.IGNORECASE, Dialect()).pattern.chars
        assert "".join(map(chr, found)) == "".join(re.findall(char, text, re.IGNORECASE))


@pytest.mark.parametrize(
    ("texts", "text"),
    [([r"x\b", r"\w+"], "x\U00031350"), ([r"\B"], ""), ([], "a"), (["(?x)a # \\\nb\nc"], "ac abc")],
)
def test_corners_of_re(texts, text):
    assert_like_re(rules_of(*texts), text)


def in_a_fork(work):
    worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    worker.start()
    worker.join(20)
    assert worker.exitcode == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform cannot fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
class TestForks:
    def test_a_worker_saves_its_states(self, loop):
        kept, regex = [], f"{loop}|[a-z]+"
        in_a_fork(lambda: kept.append(rules_of(regex)) or assert_like_re(kept[0], "ab"))
        assert_like_re(rules := rules_of(regex), "ab")
        assert rules._dfa.states.construction is None

    def test_a_fork_waits_for_a_thread_that_builds(self):
        rules, has_begun = rules_of("f+"), threading.Event()

        def build():
            with lazy._LOCK:
                has_begun.set()
                time.sleep(0.1)

        threading.Thread(target=build).start()
        has_begun.wait()
        in_a_fork(lambda: assert_like_re(rules, "ff"))

    def test_building_imports_nothing_that_has_fork_handlers(self):
        program = """
import os, lexgen.matching.lazy
os.register_at_fork = None
from lexgen.matching.lazy_rules import Regex, one_mode
one_mode((Regex("A", r"(?i)\\w+"),)).matcher("a", None, None)(0, 0)
"""
        environment = os.environ | {"LEXGEN_NO_CACHE": "1"}
        assert subprocess.run([sys.executable, "-c", program], env=environment).returncode == 0
