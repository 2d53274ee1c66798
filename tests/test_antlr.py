"""Importing ANTLR's grammars. The tokens here are those that ANTLR gives."""

import pytest

import lexgen
from lexgen.errors.diagnostics import Source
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
    spec = imported("R : I '.' D* ;\nI : D+ {go()}? ;\nfragment D : [0-9] ;\nS : ' '+ -> skip ;")
    assert str(spec).splitlines()[2:] == [
        'R = I "." D*',
        "# I: this predicate is taken to hold: {go()}",
        "let I = D+",
        "I = I",
        "let D = /[0-9]/",
        'skip S = " "+',
    ]
    assert len(spec.notes) == 1 and lexgen.check(str(spec)) == []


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
        ("fragment A : 'a' ;", "no lexer rules"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_grammar(cli, tmp_path, rule, said):
    (tmp_path / "T.g4").write_text(HEAD + rule)
    result = cli("import", "T.g4", "-o", "t.lexgen")
    assert (result.returncode, said in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "t.lexgen").exists()
