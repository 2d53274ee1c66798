"""The adapters, against the real libraries."""

import copy
import pickle
import subprocess
import sys

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from lark import Lark, Transformer, UnexpectedCharacters, UnexpectedToken
from lark.utils import TextSlice
from ply import yacc
from pygments.token import Error, Number, Text
from sly import Parser

import lexgen
from generated import json_tokens, number, python_tokens, sql_tokens, template_tokens
from lexgen.adapters import hypothesis, lark, ply, pygments, sly
from tests import strategies

pytestmark = pytest.mark.usefixtures("both_loops")


def lark_parser(module, rule=None):
    kinds = module.KINDS
    grammar = f"start: {rule or '(' + ' | '.join(kinds) + ')*'}\n%declare {' '.join(kinds)}"
    return Lark(grammar, parser="lalr", lexer=lark.lexer_class(module), propagate_positions=True)


def parse_on(parser, text):
    """The tokens that are left when every error is passed over, and where the errors were."""
    errors = []
    tree = parser.parse(
        text, on_error=lambda e: errors.append((e.line, e.column)) or len(errors) < 99
    )
    return [token.type for token in tree.children], errors


def test_lark_tokens_have_every_position():
    tree = lark_parser(python_tokens, "NAME STRING NEWLINE").parse("a '''\r\nb'''")
    token = tree.children[1]
    assert (token.start_pos, token.line, token.column) == (2, 1, 3)
    assert (token.end_pos, token.end_line, token.end_column) == (11, 2, 5)
    assert lark_parser(json_tokens).parse(TextSlice("1 22 3", 2, 4)).children == ["22"]


def test_lark_gets_its_own_errors():
    with pytest.raises(UnexpectedCharacters, match="unexpected '\\?'") as caught:
        lark_parser(json_tokens).parse("1\n ?")
    assert (caught.value.line, caught.value.column, caught.value.char) == (2, 2, "?")
    with pytest.raises(UnexpectedToken):
        lark_parser(json_tokens, "NUMBER").parse("1 2")


def test_lark_resumes_with_its_modes_and_indentation():
    assert parse_on(lark_parser(json_tokens, "NUMBER+"), "1 ?,\n? 2") == (
        ["NUMBER"] * 2,
        [(1, 3), (1, 4), (2, 1)],
    )
    assert parse_on(lark_parser(template_tokens), "${a#b}c") == (
        ["OPEN", "NAME", "NAME", "CLOSE", "TEXT"],
        [(1, 4)],
    )
    assert parse_on(lark_parser(template_tokens), "a${b ") == (["TEXT", "OPEN", "NAME"], [(1, 2)])
    kinds, _ = parse_on(lark_parser(python_tokens), "a\n b ? c\nd")
    assert " ".join(kinds) == "NAME NEWLINE INDENT NAME NAME NEWLINE DEDENT NAME NEWLINE"


def test_a_copied_lark_parser_scans_on_its_own():
    parser = lark_parser(template_tokens).parse_interactive("${a}b")
    next(parser.lexer_thread.lex(None))
    threads = copy.copy(parser.lexer_thread), parser.lexer_thread
    assert [[t.type for t in thread.lex(None)] for thread in threads] == [
        ["NAME", "CLOSE", "TEXT"]
    ] * 2


class PlyGrammar:
    tokens = json_tokens.KINDS

    def __init__(self):
        self.errors = []

    def p_items(self, p):
        """items : items item
        |"""
        p[0] = [*p[1], p[2]] if len(p) == 3 else []

    def p_item(self, p):
        """item : NUMBER COMMA
        | error COMMA"""
        p[0] = (p[1], p.lineno(1), p.lexpos(1)) if p.slice[1].type == "NUMBER" else None

    def p_error(self, token):
        self.errors.append((token.type, token.lineno, token.lexer))


def test_ply_tracks_and_recovers():
    grammar, lexer = PlyGrammar(), ply.Lexer(json_tokens, convert={"NUMBER": int}, errors="token")
    parser = yacc.yacc(module=grammar, debug=False, write_tables=False, errorlog=yacc.NullLogger())
    assert parser.parse("1,\n? :,\n3,", lexer=lexer, tracking=True) == [(1, 1, 0), None, (3, 3, 8)]
    assert grammar.errors == [("ERROR", 2, lexer)]
    assert (lexer.lineno, lexer.lexpos) == (3, 10)


def test_ply_raises_and_can_skip():
    lexer = ply.Lexer(json_tokens)
    lexer.input("\n ?2")
    with pytest.raises(json_tokens.LexError, match="line 2, column 2"):
        lexer.token()
    lexer.skip(1)
    assert [(token.value, token.lexpos) for token in lexer] == [("2", 3)]


def test_sly():
    class Sum(Parser):
        tokens = frozenset(["NUMBER", "COMMA"])

        @_("NUMBER COMMA NUMBER")  # noqa: F821
        def total(self, p):
            return p[0] + p[2], p.lineno, p.index, p.end

    assert Sum().parse(sly.tokens(json_tokens, "\n1, 22", convert={"NUMBER": int})) == (23, 2, 1, 6)


@pytest.mark.parametrize("module", [json_tokens, python_tokens, sql_tokens, template_tokens])
@given(
    st.lists(st.one_of(strategies.texts, st.sampled_from(['"', "/*", "${", "(", ")"]))).map("".join)
)
@settings(max_examples=30)
def test_pygments_loses_no_text(module, text):
    lexer = pygments.lexer_class(module, {})()
    assert "".join(value for _, _, value in lexer.get_tokens_unprocessed(text)) == text


def test_pygments_types():
    lexer = pygments.lexer_class(json_tokens, {"NUMBER": Number})()
    assert list(lexer.get_tokens("\n1?")) == [(Text, "\n"), (Number, "1"), (Error, "?")]


@given(hypothesis.texts("json_tokens", "STRING"), hypothesis.texts("number", "REAL"))
def test_hypothesis_texts_have_their_kind(string, real):
    assert (json_tokens.recognize(string), number.recognize(real)) == ("STRING", "REAL")


@pytest.mark.parametrize(
    ("spec", "kind", "condition", "shortest"),
    [
        ("json_tokens", "STRING", lambda text: True, 2),
        ("json_tokens", "STRING", lambda text: "\\" in text, 4),
        ("json_tokens", "STRING", lambda text: not text.isascii(), 3),
        ("number", "REAL", lambda text: "e" in text.lower(), 3),
        ("c_tokens", "IDENTIFIER", lambda text: len(text) > 4, 5),
    ],
)
def test_hypothesis_texts_shrink(spec, kind, condition, shortest):
    seeded = settings(phases=list(Phase), max_examples=1000)
    found = find(hypothesis.texts(spec, kind), condition, settings=seeded)
    assert len(found) <= shortest + 1  # Shrinking finds a local minimum.


@pytest.mark.parametrize(
    "make",
    [
        lambda: lark.lexer_class(json_tokens, {"NUMBR": "N"}),
        lambda: ply.Lexer(json_tokens, convert={"NUMBR": int}),
        lambda: sly.tokens(json_tokens, "", convert={"NUMBR": int}),
        lambda: pygments.lexer_class(json_tokens, {"NUMBR": Number}),
        lambda: hypothesis.texts("json_tokens", "NUMBR"),
    ],
)
def test_an_unknown_kind_is_caught_at_once(make):
    with pytest.raises(ValueError, match="did you mean NUMBER"):
        make()


def test_a_recognizer_is_no_lexer():
    with pytest.raises(TypeError, match="generated lexer"):
        ply.Lexer(number)


@pytest.mark.parametrize("name", lexgen.adapters.__all__)
def test_a_missing_library_names_its_extra(name):
    library = "pyarrow" if name == "arrow" else name
    program = f"import sys; sys.modules[{library!r}] = None; from lexgen.adapters.{name} import *"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert f"lexgen[{name}]" in result.stderr.splitlines()[-1]


class Numbers(Transformer):
    NUMBER = int


def test_lark_calls_back_for_terminals_and_keeps_the_class_in_its_cache(tmp_path, caplog):
    grammar = "start: NUMBER _COMMA TRUE\n%declare NUMBER _COMMA TRUE"
    options = {"parser": "lalr", "transformer": Numbers(), "cache": str(tmp_path / "cache")}
    options["lexer_callbacks"] = {"TRUE": lambda token: token.update(value="yes")}
    for built in (True, False):
        lexer = lark.lexer_class(json_tokens, {"COMMA": "_COMMA"})
        parser = Lark(grammar, lexer=lexer, **options)
        assert (parser.parse("1, true").children, hasattr(parser, "grammar")) == ([1, "yes"], built)
    assert not caplog.records


def test_a_pygments_lexer_pickles():
    lexer = pygments.lexer_class(json_tokens, {"NUMBER": Number.Float})()
    [(token_type, _)] = pickle.loads(pickle.dumps(lexer)).get_tokens("1")
    assert token_type is Number.Float


def test_ply_renames_and_steers_a_generated_lexer():
    module = lexgen.compile("skip S = /\\s/\nW = /[a-z]/\nO = /[+]/\nmode raw {\nR = /./\n}")
    lexer = ply.Lexer(module, names={"W": "ID"}, literals="+")
    lexer.input("a+\nb c d")
    assert [next(lexer).type, next(lexer).type, lexer.tokens[1]] == ["ID", "+", "ID"]
    lexer.lineno = 10
    assert next(lexer).lineno == 11
    twin = lexer.clone()
    lexer.push_state("raw")
    assert (next(lexer).value, lexer.current_state()) == (" ", "raw")
    lexer.pop_state()
    assert next(lexer).type == "ID"
    lexer.begin("raw")
    assert ([token.type for token in lexer], [token.value for token in twin]) == (
        ["R", "R"],
        ["c", "d"],
    )


def test_a_ply_lexer_takes_its_line_and_state_before_its_input():
    lexer = ply.Lexer(lexgen.compile('A = "a" -> push raw\nmode raw {\nR = "a"\n}\nB = "b"'))
    assert lexer.current_state() == "INITIAL"
    for _ in range(2):
        lexer.lineno = 10
        lexer.begin("raw")
        lexer.input("a")
        assert [(token.type, token.lineno) for token in lexer] == [("R", 10)]
        lexer.input("b")
        assert [(token.type, token.lineno) for token in lexer] == [("B", 1)]


def test_hypothesis_keeps_to_digits_that_this_python_knows(tmp_path):
    (tmp_path / "digits.lexgen").write_text("DIGITS = /[^\\D0-9]{9}/")

    @given(hypothesis.texts(tmp_path / "digits.lexgen", "DIGITS"))
    def convert(text):
        assert int(text) < 10**9

    convert()


def test_adapters_name_the_file():
    lexer = ply.Lexer(json_tokens, filename="a.json")
    lexer.input("?")
    for tokens in (lexer, sly.tokens(json_tokens, "?", filename="a.json")):
        with pytest.raises(json_tokens.LexError, match=r"^a\.json: line 1"):
            next(tokens)
