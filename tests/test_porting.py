"""PLY's and lark's own lexers are the oracles for their replacements, and for imported specs."""

import copy
import io
import pickle
import re
import runpy
import warnings
from types import SimpleNamespace

import lark
import ply.lex
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lark.indenter import Indenter
from lark.utils import TextSlice

import lexgen
from lexgen.adapters import ply as fast
from lexgen.adapters.lark import plugins
from lexgen.importers.lark.importer import from_lark
from lexgen.importers.regex_text import spell_regex
from lexgen.matching import lazy_rules
from tests import strategies
from tests.support import pairs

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


PIECES = [
    *"ab/ #\n\t{}$^.*|",
    r"\/",
    r"\ ",
    "\\\n",
    "[/ #]",
    "[[:a:]",
    "(?m:^$)",
    "(?x: a)",
    "{1}",
    "\r",
]


@given(st.lists(st.sampled_from(PIECES), max_size=6), st.sampled_from([0, re.X, re.M | re.I]))
def test_a_regex_means_the_same_in_a_spec(pieces, flags):
    regex = "[ab]" + "".join(pieces)
    try:
        with warnings.catch_warnings(action="ignore"):
            oracle = re.compile(regex, flags)
    except re.error:
        return
    module = lexgen.compile(f"recognizer\norder first\nA = {spell_regex(regex, flags)}")
    for text in ("a" + rest for rest in strategies.all_texts("aB/ #\n\r{:", 2)):
        match = oracle.match(text)
        assert module.accepts(text) == bool(match and match.end() == len(text)), text


@settings(max_examples=settings().max_examples // 4)
@given(grammars(), TEXTS)
def test_an_imported_grammar_gives_the_tokens_of_larks_basic_lexer(grammar, texts):
    spec = from_lark(grammar, "g.lark", "g.lark")
    if not spec.hooks:
        module, parser = lexgen.compile(str(spec)), lark.Lark(grammar, parser="lalr", lexer="basic")
        for text in texts:
            wanted = []
            try:
                wanted += ((token.type, token.value) for token in parser.lex(text))
            except lark.UnexpectedCharacters:
                text = None, text
            found = pairs(
                module.tokenize(text if isinstance(text, str) else text[1], errors="token")
            )
            assert found[: len(wanted)] == wanted
            assert [kind for kind, _ in found[len(wanted) :][:1]] == (
                [] if isinstance(text, str) else ["ERROR"]
            )


CALCULATOR = r"""
import ply.lex
reserved = {"if": "IF"}
tokens = ["NAME", "NUMBER", "IF", "TEXT", "ERROR", "TWICE"]
states = [("string", "exclusive"), ("main", "inclusive")]
literals, t_ignore, t_main_ignore = "+/", " ", ""
t_ignore_COMMENT, t_string_TEXT, t_ERROR, t_main_TWICE = r"\#.*", r'[^"]+', "!", "@"
def t_NAME(t):
    r"[a-z]+"
    t.type = reserved.get(t.value, "NAME")
    return t
def t_NUMBER(t):
    r"\d+"
    t.value = int(t.value)
    return t
def t_newline(t):
    r"\n+"
    t.lexer.lineno += len(t.value)
def t_quote(t):
    '"'
    t.lexer.push_state("string")
def t_string_quote(t):
    '"'
    t.lexer.pop_state()
print("loaded")
"""


def test_import_a_ply_module(cli, tmp_path):
    (tmp_path / "calc.py").write_text(CALCULATOR)
    result = cli("import", "calc.py")
    tokens = lexgen.compile(result.stdout).tokenize('if iffy + 1 # c\n"a b"/!')
    assert " ".join(token.kind for token in tokens) == "IF NAME PLUS NUMBER TEXT SLASH ERROR_"
    assert (result.returncode, "# t.value = int(t.value)" in result.stdout) == (0, True)
    assert "importing calc.py" in result.stderr
    assert cli("import", "calc.py", "-o", "calc.py", "--force").returncode == 2
    assert (tmp_path / "calc.py").read_text() == CALCULATOR
    (tmp_path / "calc.lexgen").write_text("# Mine.")
    assert cli("import", "calc.py", "-o", "calc.lexgen").returncode == 2
    assert (tmp_path / "calc.lexgen").read_text() == "# Mine."


def test_import_keeps_flags_to_the_rules_that_have_them(cli, tmp_path):
    source = CALCULATOR + "import re; ply.lex.lex(reflags=re.I | re.X)"
    (tmp_path / "calc.py").write_text(source)
    tokens = lexgen.compile(cli("import", "calc.py").stdout).tokenize("IF if")
    assert [token.kind for token in tokens] == ["NAME", "IF"]


def test_import_keeps_terminals_of_other_scripts_apart():
    assert len(lexgen.compile(str(from_lark('start: "é" | "ü"', "", ""))).KINDS) == 3


def test_import_gives_each_literal_a_kind_of_its_own(cli, tmp_path):
    spec = from_lark('start: "if" "IF" "If" "<=" LESS_EQUAL\nLESS_EQUAL: "le"', "", "")
    assert len({token.kind for token in lexgen.compile(str(spec)).tokenize("ifIFIf<=le")}) == 5
    (tmp_path / "a.py").write_text("tokens, literals, t_PLUS = ['PLUS'], '+', r'\\+\\+'")
    tokens = lexgen.compile(cli("import", "a.py").stdout).tokenize("+++")
    assert [token.kind for token in tokens] == ["PLUS", "PLUS_"]


def test_a_decorator_needs_a_hook(cli, tmp_path):
    rule = "def t_A(t):\n    'a'\n    return t"
    wrapper = "t_A = functools.wraps(t_A)(lambda t: t)"
    source = f"import functools\ntokens = ['A']\n{rule}\n{wrapper}"
    (tmp_path / "a.py").write_text(source)
    assert "-> call on_a" in cli("import", "a.py").stdout


def test_import_notes_where_larks_context_matters():
    notes = from_lark(BLOCKS, "b.lark", "b.lark").notes
    assert [note.partition(":")[0] for note in notes] == ["NAME", "_DEDENT", "_INDENT"]


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        ("a.lark", "start: B", "not defined"),
        ("a.lark", 'start: W\nW: ("a" N: "b"\n', "a.lark: "),
        ("a.lark", 'start: W "a"\nW: /\\p{Nope}+/', "a.lark: W: "),
        ("a.py", "raise SystemExit(3)", "importing a.py failed"),
        ("a.py", "x = 1", "no rules named t_"),
        ("a.py", "tokens, t_A = ['A'], r'(.)\\2'", "t_A cannot be a rule"),
        ("a.py", "# Generated from A.g4 by ANTLR 4.13\nimport antlr4", "import its .g4"),
        ("a:Lexer", "x = 1", "no class Lexer"),
    ],
)
def test_import_says_what_is_wrong(cli, tmp_path, source, text, cause):
    (tmp_path / source.replace(":Lexer", ".py")).write_text(text)
    result = cli("import", source)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


BUILT_LATE = """
import re
from ply import lex

class Late:
    tokens = ["PLUS", "IDENT", "IF", "ELSE"]
    def __init__(self, needed):
        self.t_PLUS, self.words = r"\\+ ", {"if", "else"}
    def build(self):
        self.lexer = lex.lex(object=self, reflags=re.I, errorlog=lex.NullLogger())
    def t_IDENT(self, t):
        "[a-z]+"
        if t.value.lower() in self.words:
            t.type = t.value.upper()
        return t
"""

STATES_IN_SLY = """
from sly import Lexer

class Outer(Lexer):
    tokens, literals, ignore = {NAME, IF, OPEN}, {"+"}, " "
    NAME = "[a-z]+"
    NAME["if"] = IF
    @_("<")
    def OPEN(self, t):
        self.push_state(Inner)
        return t

class Inner(Lexer):
    tokens = {TEXT}
    TEXT = "[^>]+"
    @_(">")
    def ignore_end(self, t):
        self.pop_state()
"""


@pytest.mark.parametrize(
    ("source", "name", "text", "kinds"),
    [
        (BUILT_LATE, "rules.py:Late", "If+ Iffy", "IF PLUS IDENT"),
        (STATES_IN_SLY, "rules.py:Outer", "if iffy+<if>", "IF NAME PLUS OPEN TEXT"),
        ('start: (W | "e")+\nW: /[\\p{L}_]+/\n%ignore " "', "rules.lark", "e λé", "E W"),
    ],
    ids=["PLY", "SLY", "lark"],
)
def test_nothing_is_lost_in_an_import(cli, tmp_path, source, name, text, kinds):
    (tmp_path / name.partition(":")[0]).write_text(source, encoding="utf-8")
    result = cli("import", name)
    assert "warning" not in result.stderr
    found = [token.kind for token in lexgen.compile(result.stdout).tokenize(text)]
    assert " ".join(found) == kinds


@pytest.mark.parametrize(
    "test",
    ["'.' in t.value", "t.value[-1] == '.'", "t.value in '1.'", "t.value == t.value.upper()"],
)
def test_a_type_that_depends_on_a_part_of_the_text_needs_a_hook(cli, tmp_path, test):
    rule = f"def t_A(t):\n    '[0-9.]+'\n    if {test}: t.type = 'B'\n    return t"
    (tmp_path / "rules.py").write_text(f"tokens = ['A', 'B']\n{rule}")
    result = cli("import", "rules.py")
    assert (result.returncode, "\nB =" in result.stdout) == (1, False)


def test_a_lexer_that_cannot_be_built_is_named(cli, tmp_path):
    (tmp_path / "rules.py").write_text(BUILT_LATE.replace("needed):", "needed):\n        needed()"))
    assert "no lexer could be built" in cli("import", "rules.py:Late").stderr


def test_relative_imports_get_a_hint(cli, tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/__init__.py").write_text("")
    (tmp_path / "pack/rules.py").write_text("from . import words")
    assert "dotted name, pack.rules" in cli("import", "pack/rules.py").stderr


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("if t.lexer.lineno > 1: return t", 1),
        ("t.lexer.lexpos -= 1; return t", 1),
        ("t.lexer.skip(1); return t", 1),
        ("log.begin(); return t", 1),
        ("t.lexer.begin(state); return t", 1),
        ("fix(t); return t", 1),
        ("t.value = t.value[1:]; t.type = words.get(t.value, 'A'); return t", 1),
        ("t.lexer.push_state('INITIAL'); t.lexer.pop_state(); return t", 0),
        ("t.value = float(t.value.strip()); t.lexer.lineno += 1; return t", 0),
        ("raise SyntaxError(t.value)", 0),
    ],
)
def test_the_status_tells_whether_a_function_needs_a_hook(cli, tmp_path, body, status):
    head = "tokens, words, log, fix, state = ['A', 'B'], {'a': 'B'}, [], print, 'INITIAL'"
    (tmp_path / "rules.py").write_text(f"{head}\ndef t_A(t):\n    '[a-z]+'\n    {body}")
    assert cli("import", "rules.py").returncode == status


@pytest.mark.parametrize(
    ("regex", "body"),
    [
        ("^[a-z]+", "t.type = words.get(t.value, 'A')"),
        (r"\b[a-z]+\b", "t.type = words.get(t.value, 'A')"),
        ("[a-z]+", "t.type = words.get(t.value.lower(), 'A')"),
        ("[a-z]+", "t.type = words.get(t.value, 'A'); t.type = 'A'"),
        ("[a-z]+", "return t; t.type = 'B'"),
    ],
)
def test_an_imported_function_gives_the_tokens_of_ply(cli, tmp_path, regex, body):
    head = "tokens, words, t_ignore, t_C = ['A', 'B', 'C'], {'if': 'B'}, ' ', '.'"
    path = tmp_path / "rules.py"
    path.write_text(f"{head}\ndef t_A(t):\n    {regex!r}\n    {body}; return t")
    names = SimpleNamespace(**runpy.run_path(path, run_name=__name__))
    lexer = ply.lex.lex(names, errorlog=QUIET)
    module = lexgen.compile(cli("import", "rules.py").stdout)
    lexer.input(text := "if if 1if if1 IF iF ifs")
    assert pairs(module.tokenize(text)) == [(token.type, token.value) for token in lexer]
