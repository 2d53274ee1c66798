"""What a parser needs beyond tokens: its own errors, trivia, and tokens that are inserted."""

import ast
import copy
import pickle
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lark import Lark, UnexpectedInput
from pygments.token import Keyword, Text

import lexgen
from generated import json_tokens
from lexgen.adapters import lark, ply, pygments, sly
from tests import strategies
from tests.support import COSTLY, details, error_of, raised, refusal
from tests.test_context import Hooks

pytestmark = pytest.mark.usefixtures("both_loops")

WORDS = "skip SPACE = /\\s/\nNUMBER = /[0-9][0-9\\/.]*/\nWORD = /[a-z]+/\n"
SEMICOLONS = 'when after WORD {\nSEMI = "\\n"\nSEMI = /\\Z/\nSEMI = "}" -> keep 0\n}\n'


def kinds(tokens):
    return " ".join(token.kind for token in tokens)


def test_an_unexpected_token():
    scanner = json_tokens.Scanner("  true", filename="f")
    with pytest.raises(json_tokens.UnexpectedToken) as caught:
        scanner.expect("NUMBER", "STRING", what="a size")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (type(error), error.message) == (type(caught.value), "expected a size, found 'true'")
        assert (error.offset, error.end, error.filename) == (2, 6, "f")
        assert (error.token, error.expected) == (scanner.peek(), ("NUMBER", "STRING"))
    next(scanner)
    error = raised(json_tokens.UnexpectedToken, scanner.expect, what="more").value
    assert (error.token, error.offset, error.end, error.expected) == (None, 6, 6, ())
    raised(TypeError, scanner.expect, "NULL", which="x")


@pytest.mark.parametrize("errors", ["strict", "token"])
def test_expect_raises_the_error_of_bad_input(errors):
    module = lexgen.compile(WORDS + 'OPEN = /"[a-z]*/ -> error "never closed"')
    error = raised(module.LexError, module.Scanner(' "ab', errors=errors).expect, "WORD")
    found = error.type, error.value.message, error.value.offset, error.value.end
    assert found == (module.LexError, "never closed", 1, 4)
    assert module.Scanner('"ab', errors="token").expect("ERROR").text == '"ab'


@pytest.mark.parametrize(
    ("text", "span"), [("a ?", (2, 3)), ('a "bc', (2, 5)), ("a (( b", (2, 4)), ("a <b", (2, 4))]
)
def test_the_range_of_an_error(text, span):
    rules = 'STRING = /"[a-z]*"/\nOPEN = "((" -> push main\nTAG = "<" -> until ">"'
    error = error_of(lexgen.compile(WORDS + rules), text)
    assert (error.offset, error.end) == span


@pytest.mark.parametrize(
    ("function", "text", "message"),
    [
        (Decimal, "1.2.3", "cannot convert '1.2.3' (InvalidOperation)"),
        (Fraction, "1/0", "cannot convert '1/0' (ZeroDivisionError: Fraction(1, 0))"),
        (ast.literal_eval, "1..2", "cannot convert '1..2' (SyntaxError: invalid syntax"),
        (lambda text: 2.0 ** int(text), "999999", "cannot convert '999999' (OverflowError"),
    ],
)
def test_the_usual_converters_fail_at_their_token(function, text, message):
    module, options = lexgen.compile(WORDS), {"convert": {"NUMBER": function}}
    error = error_of(module, f"a {text}", **options)
    assert (error.offset, error.end, error.message[: len(message)]) == (2, 2 + len(text), message)
    assert list(module.tokenize(text, errors="token", **options))[-1].message == error.message


@pytest.mark.parametrize("cut", [str, list])
@pytest.mark.parametrize(
    ("place", "wanted"),
    [
        (lambda t: (), (2, 2, 2)),
        (lambda t: (t.end,), (5, 2, 5)),
        (lambda t: (t.start, t.line, t.column), (2, 2, 2)),
        (lambda t: (t.start, 70, 1), (2, 70, 1)),
    ],
)
def test_a_token_that_a_hook_builds_belongs_to_the_source(place, wanted, cut):
    module = lexgen.compile("kinds END\nWORD = /[a-z]+/ -> call h\nskip SPACE = /\\s/")
    hooks = SimpleNamespace(h=lambda t, _: [module.Token("END", "", *place(t))])
    [token] = module.tokenize(cut("\n abc"), hooks=hooks, filename="m.hs")
    error = token.error("no")
    assert (error.offset, error.line, error.column, error.filename) == (*wanted, "m.hs")
    assert ("abc" in str(error), module.Token("END", "").error().filename) == (wanted[1] == 2, None)


@COSTLY
@given(strategies.rich_specs() | strategies.specs_with_hooks(), strategies.texts, st.data())
def test_trivia_and_tokens_are_all_that_skipped_brings(spec, text, data):
    module = lexgen.compile(spec.spelling())
    wanted = list(module.tokenize(text, errors="token", skipped=True, hooks=Hooks(module)))
    scanner = module.Scanner(text, errors="token", trivia=True, hooks=Hooks(module))
    mark = scanner.mark()
    for _ in range(2):
        found = []
        while token := scanner.peek():
            scanner = copy.copy(scanner) if data.draw(st.booleans()) else scanner
            assert not token.skipped and all(other.skipped for other in scanner.trivia())
            found += [*scanner.trivia(), next(scanner)]
        trailing = scanner.trivia()
        assert (next(scanner, None), scanner.trivia()) == (None, trailing)
        assert details(found + trailing) == details(wanted)
        scanner.reset(mark)


def test_trivia_must_be_asked_for():
    raised(ValueError, json_tokens.Scanner("1").trivia).match("trivia=True")
    raised(ValueError, json_tokens.Scanner, "1", trivia=True, skipped=True)


@pytest.mark.parametrize("cut", [str, list])
@pytest.mark.parametrize(
    ("rules", "text", "wanted"),
    [
        (SEMICOLONS, "a\n\nb}c", "WORD SEMI WORD SEMI CLOSE WORD SEMI EOF"),
        (SEMICOLONS, "}", "CLOSE EOF"),
        ("when after WORD SEMI { SEMI = /\\Z/ }\n", "a", "WORD SEMI EOF"),
        ("when after WORD { A = /\\Z/ }\nwhen after A { B = /\\Z/ }\n", "a", "WORD A B EOF"),
        ('when after WORD { A = /\\Z/ -> error "no" }\n', "a", "WORD ERROR EOF"),
        ("FIRST = /\\Z/\nwhen after FIRST { A = /\\Z/ }\n", "a", "WORD FIRST"),
    ],
)
def test_inserted_tokens(rules, text, wanted, cut):
    module = lexgen.compile(rules + WORDS + 'CLOSE = "}"\nEOF = /\\Z/')
    assert kinds(module.tokenize(cut(text), errors="token")) == wanted


@pytest.mark.parametrize(
    "rules",
    [
        'when after WORD A { A = "}" -> keep 0 }',
        'when after WORD { skip A = "}" -> keep 0 }',
        "when after WORD B { A = /[xy]!/ -> keep 0 }\nwhen after A { B = /[yz]!/ -> keep 0 }",
        'unless after A { A = "}" -> keep 0 }\nB = "}" -> keep 0, goto m\n'
        'mode m { skip C = "" -> goto main }',
        'indent after N\nunless after N { N = "}" -> keep 0 }',
    ],
)
def test_rules_that_keep_nothing_must_not_circle(rules):
    assert refusal(WORDS + rules).diagnostics[0].code == "empty-match"


def test_rules_that_follow_each_other_on_other_texts_do_not_circle():
    rules = 'when after WORD B { A = "!x" -> keep 0 }\nwhen after A { B = "!y" -> keep 0 }\nC = "!"'
    assert kinds(lexgen.compile(WORDS + rules).tokenize("a!x")) == "WORD A C WORD"


@pytest.mark.parametrize(
    ("rules", "codes"),
    [
        (SEMICOLONS + 'CLOSE = "}"\nEOF = /\\Z/\nskip SPACE = /\\s/', []),
        ("unless after WORD { A = /\\Z/ }\nunless after WORD { B = /\\Z/ }", []),
        (SEMICOLONS + "skip SPACE = /\\s+/", ["swallowed-token"]),
        ('N = "\\n"\nskip SPACE = /\\s+/', ["swallowed-token"]),
        ('order first\nN = /\\r?\\n/ | ";"\nskip SPACE = /(\\s|#.*)+/', ["swallowed-token"]),
        ('N = /\\r?\\n/\nskip SPACE = /[ \\t\\r]+/\nskip NOTE = "/*" /.*?/s "*/"', []),
        ('N = "\\n"\nskip BLANK = /\\n+(?=\\n)/\nskip SPLICE = "\\\\\\n"', []),
        ("skip SPACE = /\\s+/\nANY = /./s", []),
        ('BAD = "?" -> error "no"\nwhen after BAD { A = "!" -> call h }', ["unseen-kind"]),
    ],
)
def test_warnings(rules, codes):
    assert [found.code for found in lexgen.check("WORD = /[a-z]+/\n" + rules)] == codes


@pytest.mark.parametrize(
    ("new", "status"),
    [
        ("when after W { S = /\\Z/ }\nunless after W { E = /\\Z/ }", 0),
        ("when after W S { S = /\\Z/ }\nunless after W { E = /\\Z/ }", 1),
        ("when after W { S = /\\Z/ }\nunless after W S { E = /\\Z/ }", 1),
    ],
)
def test_diff_compares_all_the_tokens_at_the_end(cli, tmp_path, new, status):
    (tmp_path / "old.lexgen").write_text('W = "w"\nwhen after W { S = /\\Z/ }\nE = /\\Z/')
    (tmp_path / "new.lexgen").write_text('W = "w"\n' + new)
    assert cli("diff", "old.lexgen", "new.lexgen").returncode == status


def lark_parser(spec, grammar, **options):
    return Lark(grammar, parser="lalr", lexer=lark.lexer_class(lexgen.compile(spec)), **options)


def test_lark_keeps_its_literals_and_its_comments():
    notes, grammar = [], 'start: WORD "=" NUMBER EQ?\n%declare WORD NUMBER NOTE EQ'
    spec = WORDS + 'EQ = "="\nskip NOTE = /#[a-z]*/'
    parser = lark_parser(spec, grammar, lexer_callbacks={"NOTE": notes.append})
    assert (parser.parse("a = 1 #x\n= #y").children, notes) == (["a", "1", "="], ["#x", "#y"])


def test_a_kind_is_not_taken_for_the_literal_to_which_lark_gives_its_name():
    parser = lark_parser(WORDS + 'EQUAL = "=="\nSET = "="', 'start: WORD "=" WORD\n%declare WORD')
    assert parser.parse("a = b").children == ["a", "b"]
    raised(UnexpectedInput, parser.parse, "a == b")


def test_an_error_token_of_ply_has_its_message():
    lexer = ply.Lexer(json_tokens, errors="token")
    lexer.input("1?")
    assert [token.message for token in lexer] == [None, "unexpected '?'"]


def test_one_document_does_not_colour_the_next():
    class State:
        seen = False

        def h(self, token, lexer):
            token.kind, self.seen = "AGAIN" if self.seen else "WORD", True

    module = lexgen.compile("kinds AGAIN\nWORD = /[a-z]/ -> call h")
    lexer = pygments.lexer_class(module, {"AGAIN": Keyword}, hooks=State())()
    for _ in range(2):
        assert list(lexer.get_tokens("ab")) == [(Text, "a"), (Keyword, "b")]


PAIRS = "kinds PART\nskip S = /\\s/\nPAIR = /[a-z0-9],[a-z0-9]/ -> call h\nW = /[a-z0-9]/"


@pytest.mark.parametrize("adapter", ["ply", "sly"])
@pytest.mark.parametrize(
    ("function", "error"), [(int, "LexError"), ({"1": 1, "2": 2}.__getitem__, "KeyError")]
)
def test_the_adapters_go_on_after_a_converters_error(adapter, function, error):
    def split(token, lexer):
        for at in (0, 2):
            yield module.Token("PART", token.text[at], token.start + at)

    module, text, found = lexgen.compile(PAIRS), "1,x x,2\n x 1", []
    options = {"hooks": SimpleNamespace(h=split), "convert": {"PART": function, "W": function}}
    lexer = ply.Lexer(module, **options)
    lexer.input(text)
    tokens = lexer if adapter == "ply" else sly.tokens(module, text, **options)
    for _ in range(6):
        try:
            found.append(next(tokens).value)
        except Exception as caught:
            found.append(type(caught).__name__)
    assert (found, list(tokens)) == ([1, error, error, 2, error, 1], [])


def test_a_hook_that_is_a_generator_may_steer():
    def shorten(token, lexer):
        lexer.keep(1)
        yield token

    tokens = lexgen.compile("W = /[a-z]+/ -> call h").tokenize(
        "ab", hooks=SimpleNamespace(h=shorten)
    )
    assert [token.text for token in tokens] == ["a", "b"]


def test_a_token_with_no_place_can_be_given_again():
    module = lexgen.compile(PAIRS)
    part = module.Token("PART", ";")
    tokens = module.tokenize("a,b\nc,d", hooks=SimpleNamespace(h=lambda *_: [part]))
    assert [(token.text, token.line) for token in tokens] == [(";", 1), (";", 2)]


def test_an_exception_that_is_false_is_raised():
    class Empty(Exception):
        def __len__(self):
            return 0

    def fail(text):
        raise Empty

    raised(Empty, list, json_tokens.Scanner("1", convert={"NUMBER": fail}))


def test_names_that_are_given_for_lark_hold():
    module = lexgen.compile(WORDS + 'SET = "="\nWALRUS = ":="')
    lexer = lark.lexer_class(module, {"SET": "EQUAL", "WALRUS": "EQUAL"})
    parser = Lark('start: WORD "=" WORD\n%declare WORD', parser="lalr", lexer=lexer)
    assert parser.parse("a := b").children == ["a", "b"]
