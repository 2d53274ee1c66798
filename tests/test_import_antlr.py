"""Importing ANTLR's grammars. The tokens here are those that ANTLR gives."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from benchmarks import antlr
from lexgen.errors.diagnostics import Source
from lexgen.errors.failures import Failure
from lexgen.importers.antlr.importer import from_antlr

HEAD = "lexer grammar T;\n"
BLANK = "\nW : [a-z]+ ; S : ' ' -> channel(HIDDEN) ;"
NESTED = "C : '<' (C | .)*? '>' ;"


def imported(grammar, name="T.g4"):
    return from_antlr(Source(name, grammar if "grammar " in grammar else HEAD + grammar))


@pytest.mark.parametrize(
    ("grammar", "text", "tokens"),
    [
        (r"R : I '.' D* ; I : D+ ; fragment D : '0'..'9' ;", "1.5 2", "R:1.5 I:2"),
        (r"A : ~([a-z ] | '!') [\p{Lu}\u{1F600}\-\]] ;", "1É ?😀 ^]", "A:1É A:?😀 A:^]"),
        ("options { caseInsensitive = true; } K : 'k' ~[x] ;", "K1 KX", "K:K1 W:KX"),
        ("""Q : '"' (~["])* '"' | '\"\"\"' .*? '\"\"\"' ;""", '"""a"b""" ""', 'Q:"""a"b""" Q:""'),
        ("""Q : '"' .*? '"' | '\"\"\"' .*? '\"\"\"' ;""", '"""a"b"""', 'Q:"""a"b"""'),
        ("C : '#' .*? '!' | '#' .*? EOF ;", "#a! #b", "C:#a! C:#b"),
        ("C : '#' (E | .)*? '!' ; fragment E : '^!' ;", "#^!! a", "C:#^!! W:a"),
        (NESTED, "<a<b<c>>d> <>", "C:<a<b<c>>d> C:<>"),
        ("X : C | '%' ; fragment " + NESTED, "<<>> %", "X:<<>> X:%"),
        ("L : '[' N ']' ; fragment N : '=' N '=' | '[' .*? ']' ;", "[=[a]]]=]", "L:[=[a]]]=]"),
        ("C : '--' ~[ ]* | '--[' .*? ']' ;", "--[a b", "C:--[a W:b"),
        ("A : [0-9]+ ; Z : [0-9]+ EOF ;", "1 2", "A:1 Z:2"),
        (r"E : '\uD83D\uDE00' ; C : [\p{Control}] ;", "😀\u200b", "E:😀 C:\u200b"),
        ("options { caseInsensitive = true; } A : [!-Z] ; B : [а-я] ;", "Aa Я", "W:Aa B:Я"),
        ("N : {self.column == 0}? '#' ; H : '#' ;", "# #", "N:# H:#"),
        ("N : '#' {getCharPositionInLine() > 2}? ; H : '#' ;", "# #", "H:# N:#"),
        ("R : '1.' {self._input.LA(1) != ord('.')}? ; O : [1.] ;", "1..1.", "O:1 O:. O:. R:1."),
        (
            "A : '!' {_input.LA(-2) == 'a' || _input.LA(2) == EOF}? ; B : '!' ;",
            "a!! !a",
            "W:a A:! B:! A:! W:a",
        ),
        ("Q : '!' . {setText(getText().substring(1));} ;", "!a", "Q:!a"),
        ("N : [0-9] N? ;", "1" * 30, "N:" + "1" * 30),
        ("N : [0-9]* ; ERROR : '!' ;", "1 !", "N:1 ERROR_:!"),
        (
            "grammar T; s[int x] : <assoc=right> 'if' '<=' {f('y');} ';' ; E : ';' ;",
            "if<=;",
            "IF:if LESS_EQUAL:<= E:;",
        ),
        (
            "O : '(' -> pushMode(M) ;"
            + BLANK
            + "mode M; I : [a-z] -> type(W) ; C : ')' -> more, popMode ;",
            "(a)b(c",
            "O:( W:a W:)b O:( W:c",
        ),
    ],
)
def test_tokens(grammar, text, tokens):
    spec = str(imported(grammar if "mode M" in grammar else grammar + BLANK))
    found = (f"{token.kind}:{token.text}" for token in lexgen.compile(spec).tokenize(text))
    assert " ".join(found) == tokens


def test_it_reads_as_it_was_written():
    spec = imported("R : I '.' D* {go()}? ;\nI : D+ ;\nfragment D : [0-9] ;\nS : ' '+ -> skip ;")
    assert str(spec).splitlines()[2:] == [
        "# {go()}?",
        'when allows_r { R = I "." D* }',
        "let I = D+",
        "I = I",
        "let D = /[0-9]/",
        'skip S = " "+',
    ]
    assert lexgen.check(str(spec)) == []


@pytest.mark.parametrize(
    ("grammar", "hooks"),
    [
        ("A : 'a' {count++;} ; B : 'b' {skip();} ;", ["on_a", "on_b"]),
        ("A : 'a' F ; fragment F : 'b' | {self._input.LA(1) == 'c'}? 'c' ;", ["allows_a"]),
        ("A : ('a' {p()}?)+ ;", ["allows_a"]),
        ("options { superClass = Base; } A : 'a' ;", ["on_token"]),
        ("@members { public Token nextToken() { return null; } } A : 'a' ;", ["on_token"]),
        ("A : 'a' {f();} -> more ; B : 'b' ;", ["on_a", "on_token"]),
        ("@members { int unused; } A : 'a' ;", []),
    ],
)
def test_code_that_may_change_tokens_needs_a_hook(grammar, hooks):
    spec = imported(grammar)
    assert list(spec.hooks) == hooks
    assert set(getattr(lexgen.compile(str(spec)), "_HOOK_NAMES", ())) == set(hooks)


def test_recursion_past_what_was_followed_is_an_error():
    grammar = "B : '#' P ; O : . ; fragment P : '(' P* ')' | '[' P* ']' ;"
    module = lexgen.compile(str(imported(grammar)))
    assert [token.kind for token in module.tokenize("#([])(")] == ["B", "O"]
    with pytest.raises(module.LexError, match="B nests deeper"):
        next(module.tokenize("#" + "([" * 5 + "])" * 5))


@pytest.fixture(scope="module")
def oracle():
    if not antlr.is_installed():
        pytest.skip("there is no java, or ANTLR_JAR does not name ANTLR's jar")
    tool = antlr.Antlr()
    with tool.process:
        yield tool


ATOMS = st.sampled_from(["'a'", "'b'", "'ab'", "[ab]", "~[a]", ".", "'c'", "F", "'A'..'b'"])
LOOPS = st.sampled_from(["*", "+", "?", "*?", "+?", "??"])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("{} {}".format, inner, inner)
        | st.builds("({} | {})".format, inner, inner)
        | st.builds("({} {}){}".format, ATOMS, inner | st.just(""), LOOPS)
    ),
    max_leaves=5,
)
NESTING = st.builds(
    "'c' ({0[0]} | {0[1]}){1} {2}".format,
    st.tuples(st.just("SELF"), ATOMS).flatmap(st.permutations),
    LOOPS,
    st.sampled_from(["'b'", "'ab'"]),
)
COMMANDS = ["skip", "more", "channel(HIDDEN)", "more, channel(HIDDEN)", "type(R0)", "mode(1)"]
COMMANDS += ["pushMode(M)", "popMode", "more, pushMode(M)", "mode(DEFAULT_MODE)", "more, popMode"]
RULES = st.builds(
    "{} {} {}".format,
    PATTERNS | PATTERNS | NESTING,
    st.sampled_from(["", "", "", "", "EOF", "('c' | EOF)"]),
    st.just("") | st.sampled_from(COMMANDS).map("-> {}".format),
)


@settings(max_examples=settings().max_examples // 5)
@given(
    st.lists(RULES, min_size=2, max_size=5),
    st.booleans(),
    st.lists(st.text("aabbccB", min_size=1, max_size=10), min_size=8, max_size=8),
)
def test_random_rules(oracle, tmp_path_factory, rules, is_caseless, texts):
    lines = [f"R{n} : {rule.replace('SELF', f'R{n}')} ;" for n, rule in enumerate(rules)]
    lines[-1:-1] = ["ANY : . ;", "fragment F : 'a' | 'b' .*? 'a' ;", "mode M;"]
    options = "options { caseInsensitive = true; }\n" * is_caseless
    grammar = HEAD + options + "\n".join([*lines, "OTHER : . ;"])
    (path := tmp_path_factory.getbasetemp() / "T.g4").write_text(grammar)
    if oracle.load(path):
        try:
            spec = imported(grammar)
        except (lexgen.SpecError, Failure):
            return
        module = lexgen.compile(str(spec))
        for text in texts:
            found = oracle.tokens(text), list(module.tokenize(text, errors="token"))
            assert oracle.compare(module, text) != "differs", f"{grammar}\n{spec}{text} {found}"


def test_only_the_importing_grammar_says_whether_case_matters(cli, tmp_path):
    (tmp_path / "Base.g4").write_text(
        "lexer grammar Base; options { caseInsensitive = true; } A : 'a' ;"
    )
    (tmp_path / "T.g4").write_text("lexer grammar T; import Base; B : 'b' ;")
    assert 'A = "a"\n' in cli("import", "T.g4").stdout


def test_a_grammar_hides_the_rules_that_it_imports(cli, tmp_path):
    (tmp_path / "Base.g4").write_text("lexer grammar Base; A : 'a' ; B : [ab] ;")
    (tmp_path / "T.g4").write_bytes(b"\xef\xbb\xbflexer grammar T;\r\nimport Base;\r\nA : 'c' ;")
    module = lexgen.compile(cli("import", "T.g4").stdout)
    assert [token.kind for token in module.tokenize("ca")] == ["A", "B"]


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("A : 'a ;", "2:5: error[syntax]"),
        ("A : 'a' {x ;", "2:9: error[unclosed]"),
        ("A : 'a'", "end of the file"),
        ("A : B ;", "2:5: error[unknown-fragment]"),
        ("A : [z-a] ;", "2:5: error[bad-range]"),
        (r"A : '\u12' ;", "2:5: error[bad-escape]"),
        ("A : ~'ab' ;", "2:6: error[syntax]"),
        ("A : 'a' -> mode(M) ;", "2:17: error[unknown-mode]"),
        ("A : 'a' -> jump ;", "2:12: error[bad-action]"),
        ("import None;", "2:8: error[bad-include]"),
        ("A : " + "(" * 2000 + "'a'" + ")*" * 2000 + ";", "nest too deeply"),
        ("A : 'a' -> type(1) ;", "2:17: error[unknown-kind]"),
        ("A : 'a' | 'b' -> skip ;", "2:18: error[bad-action]"),
        (r"A : [\p{InThai}] ;", "2:5: error[unknown-property]"),
        ("A : ('a' | 'b')* 'a' " + "('a' | 'b') " * 20 + ";", "A: a spec cannot say this"),
        ("fragment A : 'a' ;", "no lexer rules"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_grammar(cli, tmp_path, rule, said):
    (tmp_path / "T.g4").write_text(HEAD + rule)
    result = cli("import", "T.g4", "-o", "t.lexgen", "--max-states", 500)
    assert (result.returncode, said in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "t.lexgen").exists()


@pytest.mark.parametrize("loop", ["*", "*?"])
def test_a_predicate_of_a_reused_rule_guards_only_the_matches_that_pass_it(loop):
    grammar = f"lexer grammar G;\nS: '<' ('a' | N){loop} '>';\nN: {{first()}}? 'b' | 'c';"
    spec = from_antlr(Source("G.g4", grammar))
    asked = []
    hooks = SimpleNamespace(**dict.fromkeys(spec.hooks, lambda token, _: asked.append(token.text)))
    module = lexgen.compile(str(spec))
    assert [token.kind for token in module.tokenize("<ac>", hooks=hooks)] == ["S"]
    assert next(module.tokenize("<ab>", hooks=hooks, errors="token")).kind == "ERROR"
    assert asked[0] == "<ab>"
