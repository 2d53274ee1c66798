"""Guards, `keep` and hooks."""

import copy
from functools import partial
from types import SimpleNamespace

import lark
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from lexgen.adapters import lark as lark_adapter
from lexgen.adapters import ply, pygments, sly
from tests import reference, strategies
from tests.support import COSTLY, details, error_of, pairs, refusal
from tests.test_against_reference import check
from tests.test_steering import STEPS, after_step
from tests.test_streaming import lines_run

pytestmark = pytest.mark.usefixtures("both_loops")


class Hooks:
    """Those that tests/reference.py defines."""

    def __init__(self, module):
        self.module, self.log = module, []

    def __getattr__(self, name):
        def guard(token, lexer):
            self.log.append((name, token.start, token.end))
            return reference.GUARDS[name](token.text, lexer.previous and lexer.previous.kind)

        def call(token, lexer):
            self.log.append((name, token.start, lexer.modes, lexer.previous))
            if name == "rename" and lexer.previous and lexer.previous.kind == "A":
                token.kind = "B"
            elif name == "enter":
                lexer.push_mode("main")
            elif name == "shorten":
                lexer.keep(1)
            elif name == "flip":
                token.skipped = not token.skipped
            elif name == "fail":
                raise token.error("no")
            elif name == "double":
                place = token.end, token.end_line, token.end_column
                return [token, self.module.Token("C", token.text[:0], *place)]
            return None

        return guard if name in reference.GUARDS else call


@COSTLY
@given(strategies.specs_with_hooks(), st.lists(strategies.texts, min_size=3, max_size=5), st.data())
def test_hooks_follow_the_definition(spec, texts, data):
    module = lexgen.compile(spec.spelling())
    for text in texts:
        check(spec, module, text, data, hooks=Hooks(module))


@COSTLY
@given(strategies.specs_with_hooks(), st.lists(strategies.texts, min_size=3, max_size=5), st.data())
def test_each_hook_runs_once_however_tokens_are_taken(spec, texts, data):
    module = lexgen.compile(spec.spelling())
    options = {"errors": "token", "skipped": data.draw(st.booleans())}
    for text in texts:
        first, streamed, stepped, peeked = (Hooks(module) for _ in range(4))
        wanted = details(module.tokenize(text, hooks=first, **options))
        stream = module.StreamScanner(hooks=streamed, **options)
        found = [token for char in text for token in stream.feed(char)] + list(stream.close())
        assert (details(found), streamed.log) == (wanted, first.log)

        plain, peeking = (module.Scanner(text, hooks=h, **options) for h in (stepped, peeked))
        for count in range(len(wanted) + 1):
            ahead = peeking.peek()
            # Bad text after a layout token has been measured, but is no token yet for a copy.
            if data.draw(st.booleans()) and not (ahead and ahead.kind in ("INDENT", "DEDENT")):
                peeking = copy.copy(peeking)
            assert (peeking.position, peeking.modes) == (plain.position, plain.modes)
            assert ahead == next(peeking, None) == next(plain, None)
            assert details(filter(None, [ahead])) == wanted[count : count + 1]
        assert stepped.log == peeked.log == first.log


@COSTLY
@given(strategies.specs_with_hooks(), st.lists(strategies.texts, min_size=3, max_size=5), st.data())
def test_steering_between_tokens_changes_nothing(spec, texts, data):
    module = lexgen.compile(spec.spelling())
    for text in texts:
        wanted = details(module.tokenize(text, errors="token", hooks=Hooks(module)))
        scanner, found = module.Scanner(text, errors="token", hooks=Hooks(module)), []
        for step in data.draw(st.lists(st.sampled_from(STEPS), min_size=40, max_size=40)):
            scanner.peek()
            found += filter(None, [next(scanner := after_step(scanner, step), None)])
        assert details([*found, *scanner]) == wanted


WORDS = 'kinds TYPE\nskip S = " "\nW = /[a-z]+/ -> call word\nmode other { include main }'


def scanning(spec, **hooks):
    return lexgen.compile(spec), SimpleNamespace(**hooks)


def test_missing_hooks_are_named_at_once():
    module, some = scanning('when one { A = "a" -> call two }\nB = "b" -> call three', two=print)
    for start in (module.tokenize, module.scan, module.Scanner, lambda _: module.StreamScanner()):
        with pytest.raises(TypeError, match="one, two, three"):
            start("a")
    with pytest.raises(TypeError, match=r"lacks these methods: one, three$"):
        module.tokenize("a", hooks=some)
    with pytest.raises(TypeError, match=r"write Hooks\(\)"):
        module.tokenize("a", hooks=Hooks)


def test_a_hook_waits_until_the_token_before_has_been_handed_over():
    seen = []
    module, hooks = scanning(WORDS, word=lambda token, _: seen.append(token.text))
    for tokens in (
        module.tokenize("a b c d", hooks=hooks),
        module.Scanner("a b c d", hooks=hooks),
        module.StreamScanner(hooks=hooks).feed("a b c d"),
    ):
        seen.clear()
        assert [(next(tokens).text, len(seen)) for _ in "abc"] == [("a", 1), ("b", 2), ("c", 3)]


def test_a_stream_hands_over_later_what_was_not_taken():
    module, hooks = scanning(WORDS, word=lambda *_: None)
    stream = module.StreamScanner(hooks=hooks)
    assert next(stream.feed("a b c")).text == "a"
    assert [token.text for token in stream.close()] == ["b", "c"]


def test_a_guard_is_asked_only_when_its_rule_would_win():
    asked = []
    spec = 'when g { K = "if"\nI = "i" }\nN = /[a-z]{2,}/\nskip S = " "'
    module, hooks = scanning(spec, g=lambda token, _: asked.append(token.text))
    found = pairs(module.tokenize("iffy if i", hooks=hooks, errors="token"))
    assert (found, asked) == ([("N", "iffy"), ("N", "if"), ("ERROR", "i")], ["if", "i"])


@pytest.mark.parametrize("change", ["pop_mode", "keep", "push_mode"])
def test_a_guard_may_only_read(change):
    arguments = {"keep": [1], "push_mode": ["main"]}.get(change, [])
    module, hooks = scanning('when g { A = "a" }', g=lambda _, lx: getattr(lx, change)(*arguments))
    with pytest.raises(RuntimeError, match="only a called hook"):
        next(module.tokenize("a", hooks=hooks))


def test_a_guards_error_follows_the_option():
    def refuse(token, lexer):
        raise token.error("not here")

    module, hooks = scanning('when g { A = "aa" }\nB = /[ab]/', g=refuse)
    assert error_of(module, "baa", hooks=hooks).offset == 1
    tokens = module.tokenize("aab", hooks=hooks, errors="token")
    assert [(t.text, t.message) for t in tokens] == [("aa", "not here"), ("b", None)]


@pytest.mark.parametrize("errors", ["strict", "token"])
@pytest.mark.parametrize("change", ["", "push_mode", "set_mode"])
def test_a_hook_that_makes_no_progress_is_stopped(change, errors):
    def word(token, lexer):
        lexer.keep(0)
        if change:
            getattr(lexer, change)("main" if lexer.modes[-1] == "other" else "other")
        return []

    module, hooks = scanning(WORDS, word=word)
    assert "keeps nothing" in error_of(module, " a", hooks=hooks, errors=errors).message


def test_a_circle_that_only_some_text_shows_is_stopped():
    spec = 'A = /a|ab/ -> keep 0, goto m\nmode m {\nB = "a"\nC = /c|ab/ -> keep 0, goto main\n}'
    assert pairs(lexgen.compile(spec).tokenize("a")) == [("A", ""), ("B", "a")]
    assert "keeps nothing" in error_of(lexgen.compile(spec), "ab", errors="token").message


@pytest.mark.parametrize(
    ("word", "error"),
    [
        (lambda token, lexer: 1 / 0, ZeroDivisionError),
        (lambda token, lexer: token, TypeError),
        (lambda token, lexer: ["a"], TypeError),
        (lambda token, lexer: setattr(token, "kind", "NONE"), ValueError),
        (lambda token, lexer: setattr(token, "kind", []), TypeError),
        (lambda token, lexer: lexer.keep(-1), ValueError),
        (lambda token, lexer: lexer.push_mode("none"), ValueError),
        (lambda token, lexer: lexer.pop_mode(), ValueError),
        (lambda token, lexer: next(iter(())), RuntimeError),
    ],
)
def test_a_hooks_mistake_ends_the_scan(word, error):
    module, hooks = scanning(WORDS, word=word)
    tokens = module.tokenize("a b", hooks=hooks)
    with pytest.raises(error):
        next(tokens)
    assert list(tokens) == []


def test_a_scanner_goes_on_after_a_hooks_error():
    module, hooks = scanning(WORDS, word=lambda token, _: 1 / (token.text != "b") and None)
    scanner = module.Scanner("a b c", hooks=hooks)
    with pytest.raises(ZeroDivisionError):
        list(scanner)
    assert scanner.position == 2
    scanner.seek(3)
    assert next(scanner).text == "c"


@pytest.mark.parametrize("start", ["tokenize", "Scanner"])
def test_a_hook_cannot_scan_on(start):
    module, hooks = scanning(WORDS, word=lambda *_: next(tokens))
    tokens = getattr(module, start)("a b", hooks=hooks)
    with pytest.raises(ValueError, match="already executing"):
        next(tokens)


def test_a_hook_cannot_feed_its_stream():
    module, hooks = scanning(WORDS, word=lambda *_: stream.feed("x "))
    stream = module.StreamScanner(hooks=hooks)
    with pytest.raises(ValueError, match="already executing"):
        next(stream.feed("a b"))


def test_pygments_gets_the_text_whatever_hooks_do():
    module, hooks = scanning(WORDS, word=lambda token, _: [])
    highlighter = pygments.lexer_class(module, {}, hooks=hooks)()
    assert "".join(text for _, text in highlighter.get_tokens("a b")) == "a b"


def test_a_lexer_that_a_hook_has_kept_changes_nothing_later():
    kept = []
    module, hooks = scanning(WORDS, word=lambda _, lexer: kept.append(lexer))
    tokens = module.tokenize("a b", hooks=hooks)
    next(tokens)
    with pytest.raises(RuntimeError):
        kept[0].keep(0)
    assert next(tokens).text == "b"


def as_type(token, lexer):
    token.kind, token.value = "TYPE", len(token.text)


def test_the_adapters_take_hooks():
    module, hooks = scanning(WORDS, word=as_type)
    lexer = ply.Lexer(module, hooks=hooks)
    lexer.input("ab c")
    parser = lark.Lark(
        "start: TYPE+\n%declare TYPE",
        parser="lalr",
        lexer=lark_adapter.lexer_class(module, hooks=hooks),
    )
    for tokens in (lexer, sly.tokens(module, "ab c", hooks=hooks), parser.parse("ab c").children):
        assert [(token.type, token.value) for token in tokens] == [("TYPE", 2), ("TYPE", 1)]
    highlighter = pygments.lexer_class(module, {"TYPE": ("Name",)}, hooks=hooks)()
    assert next(highlighter.get_tokens("ab")) == (("Name",), "ab")
    for make in (ply.Lexer, lark_adapter.lexer_class, partial(sly.tokens, text="")):
        with pytest.raises(TypeError, match="word"):
            make(module)


def test_a_converter_goes_by_the_kind_that_a_hook_gives():
    module, hooks = scanning(WORDS, word=as_type)
    assert next(module.tokenize("ab", hooks=hooks, convert={"TYPE": str.upper})).value == "AB"


@pytest.mark.parametrize("rule", ['k:"a" /a*b/ -> keep k', "/a+b/ -> keep 1"])
def test_a_long_tail_is_not_read_again_and_again(rule):
    module = lexgen.compile(f'A = {rule}\nB = "b"')
    assert lines_run(module, "a" * 2000 + "b") < 4.6 * lines_run(module, "a" * 500 + "b")


@pytest.mark.parametrize(
    ("spec", "code", "line"),
    [
        ('A = "a"\nB = k:/a+/ /a*b/ -> keep k', "ambiguous-keep", 2),
        ('A = "a" (k:"b")? -> keep k', "bad-label", 1),
        ('A = "a" -> keep 2', "bad-action", 1),
        ('A = k:/a*/ "b" -> keep k', "empty-match", 1),
        ('A = "a" -> keep 0, push m\nmode m { B = /./ -> keep 0, pop }', "empty-match", 1),
        ('A = "a" -> call class', "bad-name", 1),
        ('A = "a" -> call h\nwhen h { B = "b" }', "duplicate-name", 2),
        ('A = "a"\nkinds A', "duplicate-name", 2),
        ('A = "a"\nwhen aftr A { B = "b" }', "syntax", 2),
        ('A = "a"\nwhen after { B = "b" }', "syntax", 2),
        ('A = "a"\nwhen h {\nB = "b"', "unclosed", 2),
        ('when h {\nmode m { A = "a" } }', "syntax", 2),
        ('when h {\ninclude "number" }', "syntax", 2),
        ('recognizer\nwhen h { A = "a" }', "not-in-recognizer", 2),
        ('indent after N\nN = "\\n"\nwhen after INDENT { A = "a" }', "unknown-kind", 3),
    ],
)
def test_refusals(spec, code, line):
    first = refusal(spec).diagnostics[0]
    assert (first.code, first.line) == (code, line)


def test_a_spec_gets_only_the_code_that_it_uses():
    marks = {"class Hooks", "def _do_keep", "def _do_ask", "def _with_hooks"}
    assert not any(mark in lexgen.generate('when after A { A = "a" }') for mark in marks)
    assert all(mark in lexgen.generate('when g { A = "aa" -> keep 1, call h }') for mark in marks)
