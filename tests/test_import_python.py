"""Importing from PLY, SLY and lark, with their own lexers as the oracles."""

import re
import runpy
import warnings
from contextlib import suppress
from types import SimpleNamespace

import lark
import ply.lex
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from lexgen.importers.lark.importer import from_lark
from lexgen.importers.regex_text import spell_regex
from lexgen.importers.repeated_classes import with_fragments
from tests import strategies
from tests.support import pairs
from tests.test_ply_and_lark import BLOCKS, QUIET, grammars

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


def assert_like_lark(grammar, texts):
    """Whether the import has claimed to be exact, which is then checked."""
    spec, parser = from_lark(grammar, "g.lark", "g.lark"), lark.Lark(grammar, parser="lalr")
    module = lexgen.compile(str(spec))
    for text in texts if not (spec.hooks or spec.notes) else ():
        try:
            parser.parse(text)
        except lark.UnexpectedInput:
            continue
        wanted = [(t.type, t.value) for t in parser.parse_interactive(text).iter_parse()]
        assert pairs(module.tokenize(text)) == wanted, str(spec)
    return not (spec.hooks or spec.notes)


@st.composite
def contextual_grammars(draw):
    patterns = ['"a"', '"ab"', '"-"', '"--"', "/[ab]+/", "/-?1+/", "/[1a]+/", "/a-|b/", "/1(?!-1)/"]
    chosen = draw(st.lists(st.sampled_from(patterns), min_size=4, max_size=4, unique=True))
    part = st.sampled_from([*"ABCD", "A+", "B?", "(C | D)"])
    options = st.lists(st.lists(part, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=3)
    lines = [
        f"{n}{draw(st.sampled_from(['', '', '.2']))}: {p}"
        for n, p in zip("ABCD", chosen, strict=True)
    ]
    return "\n".join(
        [f"start: {' | '.join(draw(options))}", *lines, draw(st.sampled_from(["", '%ignore " "']))]
    )


@settings(max_examples=settings().max_examples // 2)
@given(contextual_grammars() | grammars())
def test_an_imported_grammar_gives_the_tokens_of_larks_parser(grammar):
    with suppress(lark.GrammarError):  # It is not LALR.
        assert_like_lark(grammar, strategies.all_texts("ab-1 ", 4))


NAME, INT = "\nNAME: /[a-z]+/", "\nINT: /-?[0-9]+/"


@pytest.mark.parametrize(
    ("grammar", "text", "guard"),
    [
        ('start: NAME "-" INT | INT' + NAME + INT, "a-1", "unless after INT NAME {"),
        ('start: "if" NAME\n%ignore " "' + NAME, "if if", "unless after IF"),
        ('start: "a" "b" END\nEND: /a\\Z/', "aba", "when after"),
        ('start: "x" HEX\nHEX: /[0-9a-x]+/', "x1f", "when after X {"),
        ('start: NAME "=" NAME | "(" NAME IS NAME\nIS: "=="' + NAME, "(a==b", None),
    ],
)
def test_after_settles_what_it_can(grammar, text, guard):
    spec = str(from_lark(grammar, "g.lark", "g.lark"))
    assert assert_like_lark(grammar, [text])
    assert guard in spec if guard else " after " not in spec


@pytest.mark.parametrize(
    ("grammar", "status", "said"),
    [
        ('start: "<" "<" NAME ">" ">" | NAME ">>" NAME' + NAME, 1, "find MORETHAN in '>>'"),
        (
            'start: NAME "." NAME | "(" NAME "." "if"' + NAME,
            0,
            "lark can find NAME in 'if'",
        ),
        ('start: a | b\na: INT\nb: INT | NAME INT | NAME "-" INT' + NAME + INT, 1, "MINUS in '-0'"),
        ('start: a | b\na: "-" "-"\nb: "-" "-"\n%ignore /--a*/', 1, "MINUS in '--'"),
        ('start: (INT "d" INT | W)+\nW: /[a-z]\\w*/\n%ignore " "' + INT, 1, "D in 'd0'"),
    ],
    ids=[
        "nested brackets",
        "a keyword as a name",
        "Earley",
        "Earley and ignore",
        "a letter in a word",
    ],
)
def test_a_conflict_that_remains_is_shown(cli, tmp_path, grammar, status, said):
    (tmp_path / "g.lark").write_text(grammar)
    result = cli("import", "g.lark")
    assert (result.returncode, said in result.stderr) == (status, True), result.stderr


LARGE = "[" + "".join(map(chr, range(0x100, 0x180, 2))) + "a]"
SHAPES = ["{}{}", "({}|{})", "(?:{})*{}", "(?:{}){{1,2}}?{}", "(?={}){}", "(?:{}|){}", "(?i:{}){}"]


@given(
    st.recursive(
        st.sampled_from([LARGE, f"{LARGE}+", "a", "b", r"\/", '"']),
        lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
        max_leaves=5,
    )
)
def test_a_class_that_repeats_gets_a_name(regex):
    regex = f"{LARGE}{regex}|b{LARGE}"
    fragments, [pattern] = with_fragments([spell_regex(regex, 0)])
    assert fragments[0] == f"let CLASS_1 = /{LARGE}/"
    module = lexgen.compile("\n".join(["recognizer", "order first", *fragments, f"A = {pattern}"]))
    for text in strategies.all_texts('abĀ/"', 4):
        match = re.match(regex, text)
        assert module.accepts(text) == bool(match and match.end() == len(text)), text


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
def t_enter(t):
    "~"
    t.lexer.begin("main")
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


def test_import_notes_what_a_postlexer_gives():
    notes = from_lark(BLOCKS, "b.lark", "b.lark").notes
    assert [note.partition(":")[0] for note in notes] == ["IF", "_DEDENT", "_INDENT"]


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
        ("t.column = t.lexpos - t.lexer.line_offset; t.lexer.line_offset = 0; return t", 0),
        ("words['line'] = 'B'; return t", 1),
        ("del words['a']; return t", 1),
        ("words.update(x='B'); return t", 1),
        ("t.lexer.depth = 1; return t", 1),
        ("t.lexer.inline = True; return t", 1),
        ("global state; state = 'x'; return t", 1),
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


IN_A_CLASS = """
import ply.lex
class Rules:
    tokens, t_A = ["A", "B"], "a"
    def __init__(self):
        self.lexer = ply.lex.lex(module=self, errorlog=ply.lex.NullLogger())
    {}
"""


@pytest.mark.parametrize(
    ("member", "shown"),
    [
        ("def token(self): return self.lexer.token()", None),
        ("def token(self): self.last = self.lexer.token(); return self.last", None),
        ("def test(self): print(self.lexer.token().type)", None),
        ("def token(self): self.lexer.token(); return self.lexer.token()", "def token"),
        ("def tokenize(self): t = self.lexer.token(); t.type = 'B'; yield t", "def tokenize"),
        ("def input(self, text): self.lexer.push_state('INITIAL')", "def input"),
        ("def tokenize(self): return [t for t in self.lexer if t.type != 'A']", "def tokenize"),
        ("def tokenize(self): return [(t.type, t.value) for t in self.lexer]", None),
        ("def node(self, type): self.type = type; self.database.begin()", None),
        ("def input(self, text): self.lexer.input(text)", None),
        ("def input(self, text): self.lexer.input(text + ';')", "def input"),
        (
            "words = {}\n    def t_B(self, t): 'b+'; t.type = self.words.get(t.value, 'B')"
            "; return t\n    def declare(self, name): self.words[name] = 'A'",
            "def declare",
        ),
        ("states, t_other_B = [('other', 'inclusive')], 'b'", "No rule enters the state other"),
    ],
)
def test_code_outside_the_rules_needs_a_hook(cli, tmp_path, member, shown):
    (tmp_path / "rules.py").write_text(IN_A_CLASS.format(member))
    result = cli("import", "rules.py:Rules", "--hooks", "hooks.py")
    assert (result.returncode, '"a" -> call on_token' in result.stdout) == (bool(shown),) * 2
    assert not shown or shown in (tmp_path / "hooks.py").read_text()


def test_an_inclusive_state_copies_no_rule(cli, tmp_path):
    (tmp_path / "calc.py").write_text(CALCULATOR)
    spec = cli("import", "calc.py").stdout
    assert (spec.count("NUMBER ="), spec.count("include common")) == (1, 2)
    tokens = lexgen.compile(spec).tokenize("1 ~@2+ ", errors="token")
    assert [token.kind for token in tokens] == ["NUMBER", "TWICE", "NUMBER", "PLUS", "ERROR"]


@pytest.mark.parametrize(
    ("body", "recovers"), [("t.lexer.skip(1)", True), ("raise OSError", False)]
)
def test_one_note_says_what_was_left_behind(cli, tmp_path, body, recovers):
    (tmp_path / "calc.py").write_text(f"{CALCULATOR}def t_error(t): {body}")
    [note] = (line for line in cli("import", "calc.py").stderr.splitlines() if "convert=" in line)
    assert ("NUMBER" in note, "t_error" in note, 'errors="token"' in note) == (
        True,
        recovers,
        recovers,
    )
