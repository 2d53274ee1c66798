"""What a generated lexer offers: tokens, errors and the Scanner."""

import copy
import hashlib
import pickle
import random
import re
import sys
import typing

import pytest

import lexgen
from generated import json_tokens, python_tokens, sql_tokens, template_tokens
from tests import reference
from tests.support import ROOT, details, error_of, pairs

pytestmark = pytest.mark.usefixtures("both_loops")

NESTING = 'OPEN = "(" -> push main\nCLOSE = ")" -> pop'


def test_kinds_are_in_order_of_first_appearance():
    module = lexgen.compile('B = "b"\nkeywords "if"\nmode m {\nskip a = "a"\nB = "c"\n}')
    assert module.KINDS == typing.get_args(module.Kind) == ("B", "IF", "a", "ERROR")


def test_tokens_are_values():
    one, same, later = (next(json_tokens.tokenize(text)) for text in ("1 ", "1,", " 1"))
    assert one == same != later
    assert len({one, same, later}) == 2
    assert repr(later) == "Token('NUMBER', '1', line=1, column=2)"
    match one:
        case json_tokens.Token("NUMBER", text):
            assert text == "1"
        case _:
            pytest.fail("the token did not match")


def test_a_token_can_be_made():
    token = json_tokens.Token("STRING", '"a\nb"', start=10, line=3, column=5)
    assert details([token]) == [("STRING", '"a\nb"', 10, 15, 3, 5, 4, 3, None)]
    assert details([pickle.loads(pickle.dumps(token)), copy.copy(token)]) == details([token] * 2)
    scanned = next(json_tokens.tokenize("1"))
    assert json_tokens.Token("NUMBER", "1") == json_tokens.Token(kind="NUMBER", text="1") == scanned
    assert (type(scanned), hash(scanned)) == (json_tokens.Token, hash(("NUMBER", "1", 0)))
    assert not isinstance(scanned, sql_tokens.Token)
    assert scanned != sql_tokens.Token("NUMBER", "1")
    with pytest.raises(TypeError, match="expected str, not int"):
        json_tokens.Token("NUMBER", 1)
    scanned.kind = "OTHER"
    assert repr(scanned) == "Token('OTHER', '1', line=1, column=1)"


def test_places_can_be_asked_in_any_order():
    text = "".join(f"{n}{end}" for n in range(90) for end in ("\n", " ", "\r\n\r", " " * 40))
    tokens = list(json_tokens.tokenize(text))
    random.Random(1).shuffle(tokens)
    assert [(t.line, t.column) for t in tokens] == [reference.place(text, t.start) for t in tokens]


def test_pickles_of_version_0_1_load(monkeypatch):
    monkeypatch.setitem(sys.modules, "json_tokens", json_tokens)
    tokens = pickle.loads((ROOT / "tests/cases/json_tokens_0.1.pickle").read_bytes())
    assert [token[:8] for token in details(tokens)] == [
        token[:8] for token in details(json_tokens.tokenize("[\n 12 ?", errors="token"))
    ]
    assert tokens[-1].message.startswith("unexpected '?'")

    module = lexgen.compile("WORD = /[a-z]+/\nskip GAP = /\\s+/")
    sys.modules[module.__name__] = sys.modules.pop(module.__name__)  # It is the newest.
    tokens, error = pickle.loads((ROOT / "tests/cases/in_memory_0.1.pickle").read_bytes())
    assert tokens == list(module.tokenize("ab\n c?", errors="token"))
    assert (type(error), error.offset) == (module.LexError, 1)


def test_a_module_in_memory_is_named_by_its_spec_alone():
    module = lexgen.compile('A = "a"  # Comments do not count.')
    assert module.__name__ == "_lexgen_" + hashlib.sha256(b'A = "a"').hexdigest()[:32]
    rules = [("A", "a"), ("B", "b")]
    assert lexgen.from_rules(rules) is not lexgen.from_rules(rules, skip=["B"])


def test_tokens_pickle_without_the_input():
    module = lexgen.compile('A = /a+\\r?/\nLF = "\\n"')
    tokens = list(module.tokenize("a" * 5000 + "\na\r\na\r?", errors="token"))[1:]
    assert len(pickle.dumps(tokens)) < 1000
    assert details(pickle.loads(pickle.dumps(tokens))) == details(tokens)
    assert details(copy.deepcopy(tokens)) == details(tokens)


def test_an_error_pickles_and_points():
    error = error_of(json_tokens, '[\n\t"字", \x1b]\n')
    again = pickle.loads(pickle.dumps(error))
    assert isinstance(error, ValueError)
    assert (again.offset, again.line, again.column, again.message) == (8, 2, 7, error.message)
    assert str(again).split("\n")[1:] == ['     "字", \\x1b]', "           ^"]


def test_a_long_line_is_clipped():
    _, line, caret = str(error_of(json_tokens, "1 " * 500 + "?" + " 1" * 500)).split("\n")
    assert line.strip()[:3] == line[-3:] == "..."
    assert len(line) < 140
    assert line[caret.index("^")] == "?"


@pytest.mark.parametrize(
    ("module", "text", "message"),
    [
        (
            json_tokens,
            "tru ",
            "unexpected ' ' at line 1, column 4, after 'tru' at line 1, column 1: expected 'e'",
        ),
        (json_tokens, ' "ab', "'\"ab' at line 1, column 2 is never closed before the end"),
        (
            python_tokens,
            "'a\n",
            '"\'a" at line 1, column 1 is never closed before the end of its line: expected "\'"',
        ),
        (sql_tokens, "a /* b /* c */", "'/* b /* c */' at line 1, column 3 is never closed"),
        (sql_tokens, "\n$x$ $y$", "'$x$' at line 2, column 1 is never closed: expected '$x$'"),
        (template_tokens, 'a${ "b"', "'${' at line 1, column 2 is never closed"),
        (python_tokens, "())", "')' at line 1, column 3 closes nothing"),
        (python_tokens, "a\n  b\n c", "an indentation of 1 matches no enclosing level"),
    ],
)
def test_messages(module, text, message):
    assert error_of(module, text).message.startswith(message)


def test_tokens_come_lazily_and_before_the_error():
    tokens = json_tokens.tokenize("[1 ?")
    assert pairs([next(tokens), next(tokens)]) == [("LBRACKET", "["), ("NUMBER", "1")]
    with pytest.raises(json_tokens.LexError):
        next(tokens)
    assert list(tokens) == []


@pytest.mark.parametrize("name", ["tokenize", "scan", "Scanner", "accepts", "recognize", "explain"])
@pytest.mark.parametrize("wrong", [b"1", b"", None, 1])
def test_the_wrong_type_is_named(name, wrong):
    with pytest.raises(TypeError, match=f"expected str, not {type(wrong).__name__}"):
        getattr(json_tokens, name)(wrong)


def test_an_unknown_way_to_handle_errors():
    with pytest.raises(ValueError, match="strict"):
        json_tokens.tokenize("1", errors="ignore")


def test_a_bytes_lexer():
    module = lexgen.compile(
        'bytes\nW = /\\w+/\nHIGH = /[\\x80-\\xfe]/\nskip S = /\\s/\nH = t:/[<>]/ -> until t "\\xff"'
    )
    data = b"a\xe9\r\n<<<\xff\xff"
    wanted = [("W", b"a"), ("HIGH", b"\xe9"), ("H", b"<<<\xff"), ("ERROR", b"\xff")]
    for source in (data, bytearray(data), memoryview(data), [data[:5], data[5:]]):
        assert pairs(module.tokenize(source, errors="token")) == wanted
    assert str(error_of(module, data)).startswith("line 2, column 5: unexpected '\\xff'")
    assert module.explain(b"a-").found == b"-"
    with pytest.raises(TypeError, match="expected bytes, not str"):
        module.tokenize("a")


@pytest.mark.parametrize("errors", ["strict", "token"])
def test_the_depth_of_modes_is_limited(errors):
    module = lexgen.compile(NESTING)
    assert len(module.scan("(" * 100_000 + ")" * 100_000).kinds) == 200_000
    error = error_of(module, "(" * 100_001, errors=errors)
    assert (error.offset, "100,000" in error.message) == (100_000, True)


def test_a_parser_steers_the_scanner():
    module = lexgen.compile('W = /[a-z]+/\nOP = "/"\nmode regex {\nRE = /\\/[^\\/]*\\//\n}')
    scanner = module.Scanner("a/b/c")
    assert pairs([next(scanner), next(scanner)]) == [("W", "a"), ("OP", "/")]
    scanner.seek(1)
    scanner.push_mode("regex")
    assert (next(scanner).text, scanner.position, scanner.modes) == ("/b/", 4, ("main", "regex"))
    scanner.pop_mode()
    assert (pairs(scanner), scanner.position) == ([("W", "c")], 5)
    with pytest.raises(IndexError):
        scanner.pop_mode()
    with pytest.raises(ValueError, match="main, regex"):
        scanner.push_mode("regx")
    with pytest.raises(ValueError, match="outside"):
        scanner.seek(6)


def test_a_scanner_goes_on_after_an_error():
    scanner = json_tokens.Scanner("1 ?2")
    with pytest.raises(json_tokens.LexError):
        list(scanner)
    scanner.seek(scanner.position + 1)
    assert pairs(scanner) == [("NUMBER", "2")]


def test_an_editor_scans_line_by_line():
    modes, found = ("main",), []
    for line in ["a /* b\n", "/* c */\n", "*/ d"]:
        scanner = sql_tokens.Scanner(line, modes=modes, partial=True, skipped=True)
        found.append([token.kind for token in scanner])
        modes = scanner.modes
    assert found == [["NAME", "SPACE", "COMMENT"], ["COMMENT"], ["COMMENT", "SPACE", "NAME"]]
    assert modes == ("main",)


def test_from_rules():
    rules = [("OP", "=|==|/"), ("WORD", re.compile("[a-z]+", re.I)), ("SPACE", r"\s+")]
    module = lexgen.from_rules(rules, skip=["SPACE"])
    assert pairs(module.tokenize("Ab ==/")) == [
        ("WORD", "Ab"),
        ("OP", "="),
        ("OP", "="),
        ("OP", "/"),
    ]
    for wrong in ({"AB": "a"}, [(None, "a")], [("A", b"a")]):
        with pytest.raises(TypeError):
            lexgen.from_rules(wrong)
    with pytest.raises(lexgen.SpecError) as caught:
        lexgen.from_rules([("A", "a*"), ("B", "b)"), ("c d", "c")], skip=["C"])
    found = [(error.line, error.code) for error in caught.value.diagnostics]
    assert found == [(1, "empty-match"), (1, "unknown-kind"), (2, "syntax"), (3, "bad-name")]


@pytest.mark.parametrize("blank", [" ", "\t"])
def test_seeking_keeps_the_indentation_of_the_line_that_is_due(blank):
    scanner = python_tokens.Scanner(f"a\n{blank}b\n")
    assert [next(scanner).kind, next(scanner).kind] == ["NAME", "NEWLINE"]
    scanner.seek(0)
    assert [token.kind for token in scanner][:2] == ["INDENT", "NAME"]
