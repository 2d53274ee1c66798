"""PLY's and lark's own lexers are the oracles for their replacements."""

import copy
import io
import pickle
import re
from types import SimpleNamespace

import lark
import ply.lex
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lark.indenter import Indenter
from lark.utils import TextSlice

from lexgen.adapters import ply as fast
from lexgen.adapters.lark import plugins
from lexgen.matching import lazy_rules
from tests import strategies

QUIET = ply.lex.NullLogger()
FEWER = settings(max_examples=settings().max_examples // 2)
TEXTS = st.lists(strategies.texts, min_size=4, max_size=8)
REGEXES = st.sampled_from(strategies.ATOMS) | strategies.rich_regexes().map(
    lambda r: re.sub(r"\?P<.>", "", r)
)


def function(regex, line, action):
    def rule(token):
        token.groups = token.lexer.lexmatch.groups()
        match action:
            case "drop":
                return None
            case "retype":
                token.type = "A"
            case "unknown":
                token.type = "?"
            case "lines":
                token.lexer.lineno += 1
            case "skip":
                token.lexer.skip(1)
            case "ignore":
                token.lexer.lexignore = "a"
                return None
            case "push":
                token.lexer.push_state("inner")
            case _:
                token.lexer.begin(action)
        return token

    rule.__code__ = rule.__code__.replace(co_firstlineno=line)
    return ply.lex.TOKEN(regex)(rule)


def recover(token):
    token.lexer.skip(1)
    if token.value[0] == "?":
        token.lexer.begin("other")
    return token if token.value[0] == "c" else None


@st.composite
def ply_rules(draw):
    names = {"tokens": list("ABCD"), "literals": draw(st.sampled_from(["", "a?", ["b"]]))}
    names["states"] = (("inner", "inclusive"), ("other", "exclusive"))
    actions = ["drop", "retype", "unknown", "lines", "skip", "ignore", "push", "other", "INITIAL"]
    for state in ("", "inner_", "other_", "ANY_"):
        for kind in draw(
            st.sets(st.sampled_from([*"ABCD", "ignore_E"]), min_size=1, max_size=2).map(sorted)
        ):
            rule = draw(REGEXES).replace(" ", "[ ]")
            if draw(st.booleans()):
                rule = function(rule, draw(st.integers(1, 9)), draw(st.sampled_from(actions)))
            names[f"t_{state}{kind}"] = rule
        for name, value in ("ignore", draw(st.sampled_from([" \n", "A", ""]))), ("error", recover):
            names |= {f"t_{state}{name}": value} if draw(st.booleans()) else {}
    return SimpleNamespace(**names, __file__=__file__)


def ply_run(lexer, text):
    lexer = lexer.clone()
    lexer.input(text)
    seen = []
    try:
        seen += ((vars(token) | {"lexer": 0}, lexer.lexpos, lexer.lexstate) for token in lexer)
    except ply.lex.LexError as error:
        seen.append((error.args, error.text))
    return seen, lexer.lexpos, lexer.lineno


@pytest.mark.usefixtures("loop")
@FEWER
@given(ply_rules(), st.sampled_from([re.VERBOSE, re.I | re.M, re.S | re.A]), TEXTS)
def test_ply_on_random_rules(rules, flags, texts):
    one, other = (lex(rules, reflags=flags, errorlog=QUIET) for lex in (ply.lex.lex, fast.lex))
    for text in texts:
        assert ply_run(other, text) == ply_run(one, text)


def test_ply_takes_the_callers_names_in_their_order_and_becomes_yaccs_lexer():
    source = """
tokens, literals, t_B, t_A = "A B".split(), "+", "[ab]", "[ac]"
def t_eof(t):
    if t.lexer.lexdata != "+c":
        t.lexer.input("+c")
        return t.lexer.token()
lexer = lex.lex(errorlog=lex.NullLogger())
lex.input("a")
types = [token.type for token in iter(lex.token, None)]
"""
    exec(source, names := {"lex": fast})
    assert (names["types"], ply.lex.lexer) == (["B", "+", "A"], names["lexer"])


class Counting:
    tokens = ("WORD",)
    count = 0

    def t_error(self, token):
        pass

    @fast.TOKEN("[a-z]+  # A comment, as the flags allow.\n")
    def t_WORD(self, token):
        self.count += 1
        return token


def test_ply_clones_for_another_object_and_builds_equal_rules_once():
    first, second = Counting(), Counting()
    fast.lex(object=first, errorlog=QUIET)
    misses = lazy_rules.lazy_rules.cache_info().misses
    lexer = fast.lex(object=first, errorlog=QUIET).clone(second)
    lexer.begin("INITIAL")
    lexer.input("ab")
    assert (next(lexer).value, first.count, second.count) == ("ab", 0, 1)
    assert lazy_rules.lazy_rules.cache_info().misses == misses


@pytest.mark.usefixtures("loop")
def test_ply_pickles_in_the_middle_of_a_text():
    lexer = fast.lex(SimpleNamespace(tokens=["A"], t_A="[ab]", __file__=""), errorlog=QUIET)
    lexer.input("ab")
    next(lexer)
    twins = pickle.loads(pickle.dumps(lexer)), copy.deepcopy(lexer)
    assert [next(twin).value for twin in twins] == ["b", "b"]


def test_ply_refuses_what_ply_refuses():
    with pytest.raises(SyntaxError, match="Can't build lexer"):
        fast.lex(SimpleNamespace(tokens=["A"], t_A="a*", __file__=""), errorlog=QUIET)


@pytest.mark.usefixtures("loop")
def test_re_stands_in_with_one_warning():
    rules = SimpleNamespace(tokens=list("ABC"), t_ignore=" ", __file__=__file__, t_C="[a-z]")
    rules.t_A, rules.t_B = function("(x)y", 1, "retype"), "(?P<c>[a-z])(?P=c)"
    with pytest.warns(RuntimeWarning, match=r"t_B \(a back-reference.*linear time is lost") as seen:
        lexer = fast.lex(rules, errorlog=QUIET)
    text = "aab xy xx b"
    assert (ply_run(lexer, text), len(seen)) == (
        ply_run(ply.lex.lex(rules, errorlog=QUIET), text),
        1,
    )


def test_ply_leaves_private_names_to_the_rules():
    lexer = fast.lex(SimpleNamespace(tokens=["A"], t_A="a", __file__=""), errorlog=QUIET)
    own = dict.fromkeys(["_state", "_states", "_match", "_matcher", "_last", "_text"], 5)
    vars(lexer).update(own)
    lexer.input("aa")
    assert len(list(lexer)) == 2 and own.items() <= vars(lexer).items()


@st.composite
def grammars(draw):
    literals = st.sampled_from(['"a"', '"ab"', '"ab"i', '"b"', '"é"i', '"\\n"', '"?"'])
    regexes = (REGEXES | st.just(r"\w+")).flatmap(lambda r: st.sampled_from([f"/{r}/", f"/{r}/i"]))
    lines = [
        f"{name}{draw(st.sampled_from(['', '', '', '.2']))}: {draw(literals | regexes)}"
        for name in "ABCDE"
    ]
    ignore = draw(st.sampled_from(["", '%ignore " "', r"%ignore /\s+/", "%ignore E"]))
    start = draw(st.sampled_from(["(A | B | C | D | E)*", "(A (B | C) | D E?)*", "(A | B C* D)*"]))
    return "\n".join([f"start: {start}", *lines, ignore])


def fields(token):
    return (
        [getattr(token, name) for name in lark.Token.__slots__]
        if isinstance(token, lark.Token)
        else token
    )


def lark_run(parser, text):
    seen = []

    def on_error(error):
        expected = getattr(error, "allowed", None) or error.expected
        seen.append(
            (type(error), error.line, error.column, expected, fields(getattr(error, "token", None)))
        )
        return len(seen) < 8

    try:
        seen += map(fields, parser.parse(text, on_error=on_error).children)
    except lark.UnexpectedInput:
        seen.append("failed")
    except EOFError:  # lark lets this out if only its root lexer can skip to the end.
        return None
    return seen


@pytest.mark.usefixtures("loop")
@FEWER
@given(
    grammars(),
    st.sampled_from(["basic", "contextual"]),
    st.sampled_from([0, 0, re.I, re.M | re.S]),
    TEXTS,
)
def test_lark_on_random_grammars(grammar, lexer, flags, texts):
    options = {"parser": "lalr", "lexer": lexer, "g_regex_flags": flags}
    options["lexer_callbacks"] = {"B": lambda token: token.update(value=token + "!")}
    one, other = lark.Lark(grammar, **options), lark.Lark(grammar, **options, _plugins=plugins)
    for text in [*texts, *(TextSlice(text, len(text) // 3, len(text) * 2 // 3) for text in texts)]:
        if (wanted := lark_run(one, text)) is not None:
            assert lark_run(other, text) == wanted


BLOCKS = r"""
start: (NUMBER | "if" NAME ":" _NL _INDENT start _DEDENT | NAME _NL)+
NUMBER: /\d+/
NAME: /[a-z]+/
_NL: /(\n *)+/
%declare _INDENT _DEDENT
%ignore " "
"""


class Blocks(Indenter):
    NL_type, INDENT_type, DEDENT_type, tab_len = "_NL", "_INDENT", "_DEDENT", 8
    OPEN_PAREN_types = CLOSE_PAREN_types = ()


class Numbers(lark.Transformer):
    NUMBER = int


@pytest.mark.usefixtures("loop")
def test_lark_with_its_other_options(tmp_path):
    options = {"parser": "lalr", "postlex": Blocks(), "transformer": Numbers()}
    text = "if if:\n  1 iffy\n2"
    wanted = lark.Lark(BLOCKS, **options).parse(text)
    for _ in range(2):
        parser = lark.Lark(BLOCKS, **options, _plugins=plugins, cache=str(tmp_path / "cache"))
        assert (parser.parse(text), type(parser.parser.lexer.lexer)) == (
            wanted,
            plugins["ContextualLexer"],
        )
    parser.save(saved := io.BytesIO())
    assert lark.Lark.load(io.BytesIO(saved.getvalue())).parse(text) == wanted
    interactive = parser.parse_interactive("1 2 3")
    next(interactive.iter_parse())
    assert copy.copy(interactive).exhaust_lexer() == interactive.exhaust_lexer() == ["2", "3"]
    binary = lark.Lark(
        r'!start: /[\x80-\xff]+/ "a"i', parser="lalr", use_bytes=True, _plugins=plugins
    )
    assert [token.value for token in binary.parse(b"\xe9\xffA").children] == [b"\xe9\xff", b"A"]


def test_lark_takes_a_terminal_that_no_dfa_can_hold():
    grammar = 'start: (TEXT | WORD | "aa")+\nTEXT: /(?P<q>[ab])(?P=q)/\nWORD: /[a-z]/\n%ignore " "'
    with pytest.warns(RuntimeWarning, match="stands in for TEXT"):
        parser = lark.Lark(grammar, parser="lalr", _plugins=plugins)
    assert lark_run(parser, "bb aa ab?") == lark_run(lark.Lark(grammar, parser="lalr"), "bb aa ab?")
