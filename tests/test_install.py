"""`install`, with each library's own matching as the oracle."""

import importlib.util
import inspect
import io
import logging
import pickle
import re
import subprocess
import sys
import warnings
from contextlib import nullcontext
from types import SimpleNamespace

import lark
import ply.lex
import pygments.lexers
import pytest
import sly
from hypothesis import given
from hypothesis import strategies as st
from lark.tools.standalone import gen_standalone
from pygments import lexer as pl
from pygments.token import Keyword, Name, Token

from lexgen import adapters
from lexgen.matching.lazy_rules import lazy_rules
from lexgen.matching.states import Symbols
from tests import strategies
from tests.support import ROOT
from tests.test_ply_and_lark import FEWER, QUIET, REGEXES, TEXTS, grammars, ply_rules, ply_run

pytestmark = pytest.mark.usefixtures("loop")


def uses():
    return sum(lazy_rules.cache_info()[:2])


def assert_same(adapter, work, *arguments):
    wanted = work()
    with (
        adapter.install(*arguments),
        warnings.catch_warnings(action="error", category=RuntimeWarning),
    ):
        assert work() == wanted


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("pygments", lambda: pl.RegexLexer.get_tokens_unprocessed),
        ("ply", lambda: ply.lex.Lexer.token),
        ("sly", lambda: sly.Lexer.tokenize),
        ("lark", lambda: lark.lexer.BasicLexer.lex),
    ],
)
def test_install_is_undone_and_builds_nothing(name, method):
    install, original = getattr(adapters, name).install, method()
    with install():
        with install():
            lark.Lark('start: "a"', parser="lalr"), pygments.lexers.PythonLexer()
        assert method() is not original
    assert (method(), uses()) == (original, 0)


# ---- Pygments


def counting(lexer, match, context=None):
    yield match.start(), Token.Counted, repr(match.regs)
    if context:
        context.pos = match.end()


@st.composite
def pygments_lexers(draw):
    """An empty match may only pop or leave `inner`, or the lexer would never end."""

    def rule():
        regex = draw(REGEXES | st.sampled_from([r"(?i)([ab])\1", r"(?i)(a)(b)?\1"]))
        regex = regex if regex.startswith("(?i)") else f"(?=[\\s\\S])({regex})[\\s\\S]"
        action = draw(st.sampled_from([Name, Token, counting, pl.bygroups(Keyword)]))
        changes = [
            "inner",
            "#pop",
            "#push",
            "#pop:2",
            ("#pop", "inner", "#push"),
            pl.combined("inner", "other"),
        ]
        change = draw(st.sampled_from([None, None, *changes]))
        return (regex, action, change) if change else (regex, action)

    def rules():
        return [rule() for _ in range(draw(st.integers(1, 3)))]

    leaf = [(pl.words(["a", "ab"], suffix=r"\b"), Keyword), (r"\?", counting, "#pop")]
    tokens = {"root": [*rules(), pl.include("other")], "inner": leaf, "other": leaf[:1]}
    tokens["inner"] = [*leaf, pl.default("#pop")] if draw(st.booleans()) else leaf
    base = draw(st.sampled_from([pl.RegexLexer, pl.ExtendedRegexLexer]))
    flags = draw(st.sampled_from([re.M, re.S | re.I, re.A]))
    return type(base)("Random", (base,), {"tokens": tokens, "flags": flags})()


@FEWER
@given(pygments_lexers(), TEXTS)
def test_pygments_on_random_rules(lexer, texts):
    assert_same(adapters.pygments, lambda: [list(lexer.get_tokens_unprocessed(t)) for t in texts])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("python", (ROOT / "examples/ant.py").read_text()),
        ("c", (ROOT / "lexgen/runtime/native/runs.c").read_text()),
        ("ruby", 'x = <<A + "#{y}"\n  a\nA\nputs %q!b!, /c/ # d\n'),
        ("html+django", "<a href='{{ x }}'><script>let é = `${1}`</script>{% if %}"),
        ("yaml", "a:\n  - b: |\n      c\n  - {d: 'e'}\n"),
        ("csharp", 'class A { string é = @"x"; \0 }'),
    ],
    ids=lambda value: value[:8],
)
def test_pygments_own_lexers(name, text):
    lexer = pygments.lexers.get_lexer_by_name(name)
    assert_same(adapters.pygments, lambda: list(lexer.get_tokens(text)))


def test_pygments_logs_a_stand_in_and_sees_a_changed_state(caplog):
    class Twice(pl.RegexLexer):
        tokens = {"root": [("(a)x", Name), (r"(?i)(.)\1", Keyword)]}  # noqa: RUF012

    with caplog.at_level(logging.INFO, "lexgen"):
        assert_same(adapters.pygments, lambda: list(Twice().get_tokens("axbBc")))
    assert "Twice, state root: re stands in" in caplog.text
    Twice._tokens["root"].insert(
        0, (lambda text, *span: re.compile("c").match(text, *span), Name, None)
    )
    Twice._tokens["root"].reverse()
    assert_same(adapters.pygments, lambda: list(Twice().get_tokens("axbBc")))


# ---- PLY


@FEWER
@given(ply_rules(), TEXTS)
def test_ply_on_random_rules(rules, texts):
    lexer = ply.lex.lex(rules, errorlog=QUIET)
    assert_same(adapters.ply, lambda: [ply_run(lexer, text) for text in texts])


def vendored(folder, old="", new=""):
    (path := folder / "vendored.py").write_text(inspect.getsource(ply.lex).replace(old, new))
    spec = importlib.util.spec_from_file_location("vendored", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_a_changed_loop_is_left_alone_and_that_is_said_once(tmp_path):
    module = vendored(tmp_path, "tok.value = m.group()", "tok.value = m.group().upper()")
    original = module.Lexer.token
    with pytest.warns(RuntimeWarning, match="PLY is left as it is") as said:
        for _ in range(2):
            with adapters.ply.install(module):
                assert module.Lexer.token is original
    assert len(said) == 1


def test_ply_in_a_vendored_copy_with_other_comments(tmp_path):
    module = vendored(tmp_path, "def token(self):", "def token(self) -> object:  # New.")
    rules = SimpleNamespace(tokens=["A"], t_A="a", __file__="")
    with adapters.ply.install(module):
        module.lex(rules, errorlog=QUIET).input("a?")
        assert isinstance(module.lexer.token(), module.LexToken) and uses() == 1
        with pytest.raises(module.LexError):
            module.token()
    with pytest.raises(TypeError, match="a module like"):
        adapters.ply.install(ply)


@pytest.mark.parametrize(
    "program",
    [
        "import ply.lex, lexgen.adapters.ply as fast; ply.lex.lex = lex = fast.lex; lex "
        "= ply.lex.lex",
        "from lexgen.adapters.ply import *; LexError, LexToken, TOKEN",
    ],
)
def test_the_adapter_in_plys_place(program):
    program += "; tokens, t_A = ['A'], 'a'; print(type(lex()).__name__)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "RuleLexer\n"


# ---- SLY

SLY = """
class Inner(sly.Lexer):
    tokens = {{C}}
    @_(r"[^a]")
    def C(self, token):
        self.pop_state()
        return token

class Outer(sly.Lexer):
    tokens = {{A, B, KEY, OPEN}}
    literals, ignore, reflags = {{"?"}}, {ignore!r}, {flags}
    ignore_c = "c"
    A = {0!r}
    A["a"] = KEY
    @_({1!r})
    def B(self, token):
        self.lineno += 1
        return token if len(token.value) > 1 else None
    @_("b")
    def OPEN(self, token):
        self.push_state(Inner)
        return token
    def error(self, token):
        self.index += 1
        return token if self.index % 2 else None
"""


def sly_run(cls, text):
    lexer, seen = cls(), []
    try:
        for count, token in enumerate(lexer.tokenize(text)):
            seen.append(repr(token))
            if count in (0, 2, 3):
                {0: lexer.mark, 2: lexer.reject, 3: lexer.accept}[count]()
    except (sly.lex.LexError, IndexError) as error:
        seen.append(error.args)
    return seen, lexer.index, lexer.lineno, type(lexer)


@FEWER
@given(REGEXES, REGEXES, st.sampled_from(["", " \n"]), st.sampled_from([0, 2]), TEXTS)
def test_sly_on_random_rules(one, other, ignore, flags, texts):
    source = SLY.format(f"(?:{one})[^?]", f"[^?b](?:{other})", ignore=ignore, flags=flags)
    exec(source, names := {"sly": sly})
    assert_same(adapters.sly, lambda: [sly_run(names["Outer"], text) for text in texts])
    assert uses()


# ---- lark


def lark_run(parser, text):
    try:
        return [(t.type, t, t.line, t.end_column) for t in parser.parse(text).children]
    except lark.UnexpectedInput as error:
        return type(error), error.pos_in_stream


@FEWER
@given(grammars(), st.sampled_from(["lalr", "earley"]), st.lists(strategies.texts, max_size=4))
def test_lark_on_random_grammars(grammar, kind, texts):
    try:
        parser = lark.Lark(grammar, parser=kind, lexer="auto" if kind == "lalr" else "basic")
    except lark.LarkError:
        return
    assert_same(adapters.lark, lambda: [lark_run(parser, text) for text in texts])
    assert not texts or hasattr(parser.parser.lexer, "_lexgen")


def test_lark_leaves_the_dynamic_lexer_alone_and_its_plugins_say_so():
    assert_same(adapters.lark, lambda: lark.Lark("start: /a+/").parse("aa"))
    assert not uses()
    with pytest.warns(RuntimeWarning, match="nothing under Earley's dynamic lexer"):
        lark.Lark("start: /a+/", _plugins=adapters.lark.plugins).parse("aa")


def test_the_plugins_refuse_a_standalone_parser():
    gen_standalone(lark.Lark("start: /a+/", parser="lalr"), out=(source := io.StringIO()))
    exec(source.getvalue(), names := {"__name__": __name__})
    with pytest.raises(TypeError, match="standalone parser"):
        names["Lark_StandAlone"](_plugins=adapters.lark.plugins)


def test_lex_shows_the_signature_of_ply():
    from ply.lex import lex

    assert inspect.signature(adapters.ply.lex) == inspect.signature(lex)


def test_lark_with_flags_of_the_package_regex():
    regex = pytest.importorskip("regex", reason="regex is not installed")

    def parse(pattern, flags, text):
        grammar = f"start: (A | B)+\nA.2: {pattern}\nB: /./"
        parser = lark.Lark(grammar, parser="lalr", regex=True, g_regex_flags=flags)
        return [token.type for token in parser.parse(text).children]

    with adapters.lark.install():
        assert parse(r"/\d/", regex.ASCII, "3٣") == ["A", "B"]
        assert parse("/ß/i", regex.V1, "SS") == ["A"]


def test_lark_objects_that_were_used_can_be_copied():
    with adapters.lark.install():
        parser = lark.Lark('start: "a"+', lexer="basic")
        tree = parser.parse("aa")
        assert pickle.loads(pickle.dumps(parser.parser.lexer._lexgen)) is None
        parser.parser.lexer._lexgen = None
        assert parser.parse("aa") == tree
        steps = lark.Lark('start: "a"+', parser="lalr").parse_interactive("aa")
        next(steps.iter_parse())
        assert pickle.loads(pickle.dumps(steps.lexer_thread.state)).line_ctr.char_pos == 1


def test_pygments_takes_a_subclass_of_str_as_plain_text():
    class Escaping(str):
        def __add__(self, other):
            raise AssertionError

        def __getitem__(self, index):
            return Escaping(super().__getitem__(index))

    lexer = pygments.lexers.PythonLexer()
    with adapters.pygments.install():
        assert {type(t[2]) for t in lexer.get_tokens_unprocessed(Escaping("x = 1\n"))} == {str}


def test_nested_calls_of_pygments_do_not_each_read_the_whole_text(monkeypatch):
    sizes, of, text = [], Symbols.of, "x = <<EOS\nsome text\nEOS\n" * 300
    monkeypatch.setattr(Symbols, "of", lambda self, part: sizes.append(len(part)) or of(self, part))
    assert_same(adapters.pygments, lambda: list(pygments.lexers.RubyLexer().get_tokens(text)))
    assert sum(sizes) < 20 * len(text)


def test_a_callback_of_pygments_may_move_the_end(monkeypatch):
    def shorten(lexer, match, context):
        context.pos, context.end = match.end(), context.end - 1
        return ()

    class Shortening(pl.ExtendedRegexLexer):
        tokens = {"root": [("-", shorten), ("a+", Name)]}  # noqa: RUF012

    monkeypatch.setattr("lexgen.adapters._pygments_rules._by_re", None)
    assert_same(adapters.pygments, lambda: list(Shortening().get_tokens_unprocessed("a-a-aaaa")))


def test_a_state_of_pygments_with_no_rules():
    class Empty(pl.RegexLexer):
        tokens = {"root": [("a", Name, "none")], "none": []}  # noqa: RUF012

    assert_same(adapters.pygments, lambda: list(Empty().get_tokens("ab\na")))


def test_sly_with_a_set_to_ignore():
    exec(SLY.format("a", "d", ignore="", flags=0), names := {"sly": sly})
    names["Outer"].ignore = {" ", "\t", "xy"}
    assert_same(adapters.sly, lambda: sly_run(names["Outer"], "a \ta x"))


@pytest.mark.parametrize("kind", ["basic", "contextual"])
@pytest.mark.parametrize("plugged", [False, True])
def test_a_lark_lexers_callback_is_kept(kind, plugged):
    options = {"_plugins": adapters.lark.plugins} if plugged else {}
    grammar = 'start: "if" NAME\nNAME: /[a-z]+/\n%ignore " "'
    with nullcontext() if plugged else adapters.lark.install():
        parser = lark.Lark(grammar, parser="lalr", lexer=kind, **options)
        parser.parse("if a")
        lexer = parser.parser.lexer
        for own in getattr(lexer, "lexers", {0: lexer}).values():
            assert set(own.callback) <= {"NAME"} and not lexer._lexgen.has_other_callbacks()
        for own in getattr(lexer, "lexers", {0: lexer}).values():
            own.callback["NAME"] = lambda t: t.update("IF" if t == "if" else None, t.upper())
        assert parser.parse("if a").children == ["A"]


def test_pygments_compiles_a_known_pattern_only_when_it_is_asked(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXGEN_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("LEXGEN_NO_CACHE", raising=False)

    def words_lexer(*more):
        class Words(pl.RegexLexer):
            tokens = {"root": [(r"(?i)a+", Name), (r"(b)", pl.bygroups(Keyword)), *more]}  # noqa: RUF012

        return Words()

    def is_compiled(lexer):
        patterns = (match.__self__ for match, _, _ in lexer._tokens["root"])
        return [isinstance(p, re.Pattern) or "compiled" in vars(p) for p in patterns]

    wanted = list(words_lexer().get_tokens("aAb"))
    with adapters.pygments.install():
        assert is_compiled(words_lexer()) == [True, True]
        lexer = words_lexer()
        assert list(lexer.get_tokens("aAb")) == wanted
        assert is_compiled(lexer) == [False, True]
        for _ in range(2):
            with pytest.raises(ValueError, match="uncompilable regex"):
                words_lexer(("(", Name))
    assert is_compiled(lexer) == [True, True]
    assert list(lexer.get_tokens("aAb")) == wanted
