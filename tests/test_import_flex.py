"""Importing flex's files, with flex itself as the oracle."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from lexgen.errors.diagnostics import Source
from lexgen.importers.flex.importer import from_flex
from tests.support import error_of

needs_flex = pytest.mark.skipif(
    not (shutil.which("flex") and shutil.which("cc")), reason="flex is not installed"
)

MAIN = r"""
%%
int main(void) {
    for (int kind, count = 0; (kind = yylex());) {
        printf("%c", kind);
        for (int at = 0; kind != 'E' && at < yyleng; at++)
            printf("%02x", (unsigned char)yytext[at]);
        printf(" ");
        if (kind == 'E' || ++count == 200) break;
    }
}
"""
HEAD = "%option noyywrap stack 8bit\n%{\nenum { A = 'A', B, C, E = 'E', Z = 'Z' };\n%}\n"


def imported(source):
    return from_flex(Source("t.l", source))


def assert_like_flex(source, texts, may_stop=False):
    spec = str(imported(source))
    module, is_binary = lexgen.compile(spec), "\nbytes\n" in spec
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "scanner")
        code = subprocess.run(
            ["flex", "-t", "-w"], input=(source + MAIN).encode(), capture_output=True, check=True
        )
        subprocess.run(["cc", "-w", "-xc", "-", "-o", program], input=code.stdout, check=True)
        for text in texts:
            found = []
            try:
                for token in module.tokenize(text.encode() if is_binary else text):
                    found.append(
                        token.kind + (token.text if is_binary else token.text.encode()).hex()
                    )
            except module.LexError:
                assert may_stop, spec
                found.append(None)
            if found == [None]:
                continue
            try:
                output = subprocess.check_output([program], input=text.encode(), timeout=3)
            except subprocess.TimeoutExpired:
                assert found[-1] is None, spec  # flex never ends on an empty match.
            else:
                wanted = output.decode().split()
                assert found == (wanted if all(found) else [*wanted[: len(found) - 1], None]), spec


@needs_flex
@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "D [[:digit:]]\nN-1 {D}{2,}\n%%\n"
            '{N-1} |\n"a b" return A;\n[a-c]{-}[b]{+}[-]+ return(B);',
            "1 12a b-ac",
        ),
        ("%option caseless\nK k\n%%\n(?-i:{K})x return A;\n{K}[^x] return B;", "kX Kx K1"),
        ("%%\n(?sx: a . /* a ) */ b(?# c)) return A;\n\\101\\x42 return B;", "a\nbAB"),
        ("%option posix-compat\n%%\nab{2} return A;", "abab abb"),
        ('%%\n^a return A;\nb$ return B;\nc/"d"+ return C;\na$b return A;', "aab\nacd b\ra$b"),
        (
            '%%\n[0-9]+/".." return A;\n[0-9]+"."? return B;\na+$ return A;\na+\\n return B;',
            "1..2.a\n",
        ),
        ("%%\n[a-z]{2,} { yyless(yyleng - 1); }\n[0-9]{2,} { yyless(1); return A; }", "abc 123"),
        ("%x X\n%%\na BEGIN(X);\n<X>b { yyless(0); BEGIN(0); }\n  b return B;", "abb"),
        ("%%\n! return 0;\n[?] yyterminate();", "a!a"),
        ("%option caseless\n%%\n[ -Z] return A;\n[B-c] return B;", "Aa_d"),
        ("L a|$\nS ^b\n%%\n{L}c return A;\n{S}c return B;", "bc$cabc"),
        ("%{\n#define GIVE(k) do { yylineno++; return k; } while (0)\n%}\n%%\na GIVE(B);", "ab"),
        ("%x X\n%%\na yy_push_state(X);\nb yy_push_state(0);\n<<EOF>> return E;", "bba"),
        ("%x X\n%%\na yy_push_state(X);\n<INITIAL><<EOF>> return E;", "a"),
        ('%%\n\\"([^"\\\\]|\\\\.)*\\" return A;', '"é\\字"'),
        ('D[0-9]\nL"a"\n%%\n{D}+{L} return A;', "12a"),
        ("%%\n[é字]+ return A;\nü+ return B;", "éüü"),
        ("%%\n[a\\200-\\377]+ return A;", "aé字"),
        ("%%\n[\\xc2-\\xdf][\\x80-\\xbf] return A;\n字 return B;", "é字😀"),
        (
            '%x X\n%s S\n%%\n"(" { yy_push_state(X); }\n<X>{\n'
            '  ")" { /* } */ yy_pop_state(); return B; }\n'
            "  <S>a { yymore(); }\n}\n! %{ BEGIN S; %}\n<S><<EOF>> yyterminate();",
            "a(aa)!ab(",
        ),
    ],
)
def test_features(source, text):
    assert_like_flex(f"{HEAD}{source}\n<*>.|\\n return Z;", [text])


ATOMS = st.sampled_from(["a", "b", '"ab"', "[ab]", "[^a]", ".", r"\n", "{D}", "(?i:A)", '""a'])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("({}|{})".format, inner, inner)
        | st.builds("({}){}".format, inner, st.sampled_from(["*", "+", "?", "{2}", "{0,2}"]))
    ),
    max_leaves=5,
)
ACTIONS = ["BEGIN(X);", "BEGIN(S);", "BEGIN(INITIAL);", "yy_push_state(X);", "yy_push_state(0);"]
ACTIONS += ["yymore();", "yyless(1);", "yyless(yyleng - 1);", "yyterminate();"]
ENTERING = ["! BEGIN(X);", "@ BEGIN(S);"]
ENDS = st.sampled_from(
    ["", "", "<<EOF>> return E;", "<X><<EOF>> return E;", "<S><<EOF>> return 0;"]
)
RULES = st.builds(
    "{}{}{}{} {{ {} {} }}".format,
    st.sampled_from(["", "", "<X>", "<S>", "<*>", "<INITIAL,X>"]),
    st.sampled_from(["", "", "^"]),
    PATTERNS,
    st.sampled_from(["", "", "", "", "$", "/b", "/c+"]),
    st.sampled_from(["", "", "", *ACTIONS]),
    st.sampled_from(["", "return A;", "return B;", "return C;"]),
)


@needs_flex
@settings(max_examples=settings().max_examples // 2)
@given(
    st.lists(RULES, min_size=1, max_size=6),
    st.lists(st.text("aaAbbc\né", max_size=14), min_size=6, max_size=6),
    ENDS,
)
def test_random_rules(rules, texts, end):
    source = HEAD + "\n".join(
        ["%x X", "%s S", "D a|bc", "%%", *rules, *ENTERING, r"<*>.|\n return Z;", end]
    )
    try:
        if lexgen.compile(str(spec := imported(source))) and spec.hooks:
            return
    except lexgen.SpecError as error:
        assert error.diagnostics[0].code in ("ambiguous-keep", "empty-match")
        return
    assert_like_flex(source, [*texts, *(text.replace("é", "") for text in texts)], may_stop=True)


@pytest.mark.parametrize(
    "source",
    [
        "%%\n  BEGIN(Q);\na ;",
        "%%\n%{\nBEGIN(Q);\n%}\na ;",
        "%{\n#define YY_USER_INIT BEGIN(Q);\n%}\n%%\na ;",
        "%{\nint yywrap() { BEGIN(Q); return 0; }\n%}\n%%\na ;",
        "%top{\n int x;\n }\n%%\na ;\n%%\nvoid start() { BEGIN(Q); }",
    ],
)
def test_code_outside_the_rules_needs_a_hook(source):
    [hook] = imported(f"%x Q\n{source}").hooks.values()
    assert hook.name == "on_token" and "BEGIN(Q)" in hook.code


PROGRAM = """%{
#define YY_USER_ACTION yylloc.first_column = column; column += yyleng;
#define MAYBE(k) if (on) return k
#define TEXT yytext[1]
int tok; enum { low = 3 };
static int skim(void) { return input(); }
static void lower(char *s) { s[0] = tolower(s[0]); }
static char *copy(char *s) { return strdup(s); }
%}
%x Q
%%
"""


@pytest.mark.parametrize(
    ("action", "needs_hook"),
    [
        *(
            (code, True)
            for code in ["MAYBE(A);", "return tok;", "return YY_START;", "return yyextra;"]
        ),
        *((code, True) for code in ["return TEXT;", "unput('a');", "yylval = skim();", "other();"]),
        *((code, True) for code in ["HEADER_MACRO;", "BEGIN(next);", "yyless(n);", "yyleng--;"]),
        *(
            (code, True)
            for code in ["return f(A);", "return x ? A : B;", "{\n#if X\nreturn A;\n#endif\n}"]
        ),
        *((code, True) for code in ["{ yymore(); return A; }", "yylval = NEW(1);", "return last;"]),
        *((code, True) for code in ["yytext[0] = 'b';", "*yytext = 0;", 'strcpy(yytext, "b");']),
        ("{ char *p = yytext; *p = 'x'; return A; }", True),
        *((code, True) for code in ["lower(yytext);", 'yylval = strtok(yytext, "b");']),
        ("{ char *p = yytext; yylval = *p == 'a'; return A; }", False),
        ("{ for (p = yytext; *p; p++) *p = toupper(*p); return *yytext; }", True),
        *((code, False) for code in ["continue;", "{ yylval->NUM = 1; return NUM; }"]),
        *((code, False) for code in ["{ yylval.s = copy(yytext); return A; }", "ECHO;", "n++;"]),
        *(
            (code, False)
            for code in ["return yy::parser::make_A(atoi(yytext), loc);", "return low;"]
        ),
        *((code, False) for code in ['printf("return");', "return token::A;", "yylloc->lines(1);"]),
        *(
            (code, False)
            for code in ["if (yyleng > 1) yylval->n = atoi(yytext);", "return tok_if;"]
        ),
    ],
)
def test_code_is_harmless_only_if_it_is_known_to_be(action, needs_hook):
    spec = imported(f"{PROGRAM}aa {action}")
    assert bool(spec.hooks) == hasattr(lexgen.compile(str(spec)), "Hooks") == needs_hook


def test_a_variable_that_a_hook_may_read_needs_one_too():
    spec = imported("%x Q\n%%\na { depth++; BEGIN(Q); }\n<Q>b if (!--depth) BEGIN(0);\nc line++;")
    assert [hook.code for hook in spec.hooks.values()] == ["depth++;", "if (!--depth) BEGIN(0);"]
    assert '"a" -> goto Q, call on_a\n' in str(spec)


def test_different_tokens_have_different_kinds():
    rules = ["a return 'e';", "b return 'E';", "c return E;", r"d return '\r';", "e return 'r';"]
    module = lexgen.compile(str(imported("\n".join(["%%", *rules, ". return *yytext;"]))))
    kinds = [token.kind for token in module.tokenize("abcde+-fFr")]
    assert (len(set(kinds)), kinds[-1]) == (9, kinds[4])


def test_a_character_that_flex_would_cut_is_an_error():
    module = lexgen.compile(str(imported("%%\n'.' return A;\n#.* return B;\n. ;")))
    assert [token.text for token in module.tokenize("é'a'#é")] == ["'a'", "#é"]
    with pytest.raises(module.LexError, match="counts bytes"):
        next(module.tokenize("'é'"))


def test_the_skeleton(cli, tmp_path):
    (tmp_path / "t.l").write_text('%%\na { if (x) return A; /* """ \x0c */ }\nb yyerror("no b");')
    call = ["import", "t.l", "-o", "t.lexgen", "--hooks", "hooks.py"]
    result = cli(*call)
    assert (result.returncode, "needs 1 hook: on_a (line 2)" in result.stderr) == (1, True)
    exec(written := (tmp_path / "hooks.py").read_text(), names := {})
    module = lexgen.load(tmp_path / "t.lexgen")
    with pytest.raises(NotImplementedError):
        list(module.tokenize("a", hooks=names["Hooks"]()))
    assert (
        "if (x) return A;" in written
        and error_of(module, "b", hooks=names["Hooks"]()).message == "no b"
    )
    (tmp_path / "t.lexgen").unlink()
    assert (cli(*call).returncode, (tmp_path / "t.lexgen").exists()) == (2, False)
    assert cli(*call, "--force").returncode == 1


def test_an_action_ends_at_return_or_break():
    source = "%x Q\n%%\na { return A; BEGIN(Q); return B; }\nb { break; return B; }"
    assert str(from_flex(Source("t.l", source))).count('A = "a"\nskip IGNORED = "b"\n') == 1


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("define i32 @main() {}", "it has no %%"),
        ("%%\n%class L\n%%\n", "JFlex"),
        ('%%\n"a return A;', "2:1: error[syntax]"),
        ("%%\n[a return A;", "2:1: error[syntax]"),
        ("%%\n(a return A;", "2:1: error[syntax]"),
        ("%%\na { {\n}", "2:3: error[unclosed]"),
        ("%%\na{D} ;", "2:2: error[unknown-fragment]"),
        ("D a{D}\n%%\n{D} ;", "1:4: error[cycle]"),
        ("%%\n<X>a ;", "2:1: error[unknown-mode]"),
        ("%x X\n%%\n<X>{\na ;", "3:1: error[unclosed]"),
        ("%option unicode\n%%\na ;", "1:1: error[unsupported]"),
        ("%%\na REJECT;", "2:1: error[unsupported]"),
        ("%%\na+/a*b ;", "2:1: error[ambiguous-keep]"),
        ("D {D}$\n%%\n{D} ;", "error[cycle]"),
        ("%{\n%%\n", "1:1: error[unclosed]"),
    ],
)
def test_a_malformed_file(cli, tmp_path, source, said):
    (tmp_path / "t.l").write_text(source)
    result = cli("import", "t.l")
    assert (result.returncode, said in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("head", "needs_hook"),
    [
        ("#define YY_BREAK", True),
        ("#define YY_BREAK break;", False),
        ("int yywrap(void) { return 1; }", False),
        ("#define yywrap() (1)", False),
        ('int yywrap(void) { yyin = fopen(*argv++, "r"); return !yyin; }', True),
        ("#define yywrap() next_file()", True),
    ],
)
def test_what_flex_runs_around_the_actions(head, needs_hook):
    assert bool(imported(f"%{{\n{head}\n%}}\n%%\na ;").hooks) == needs_hook


@pytest.mark.parametrize(
    ("rule", "text", "message"),
    [
        (". return yytext[0];", "a\0", "end the scan"),
        (r'. printf("no such character\n");', "a?", "^no such character$"),
        (r'.|\n { fprintf(stderr, "%s?", yytext); errors++; }', "a?", "unexpected character"),
        ("[^a-z] std::cerr << yytext;", "a?", "unexpected"),
        (". ECHO;", "a?", "unexpected"),
        ('[^a]+ puts("bad");', "a??", "bad"),
        (". unknown(yytext);", "aé", "counts bytes"),
    ],
)
def test_a_last_rule_that_is_an_error(rule, text, message):
    module = lexgen.compile(str(imported(f"%%\na return A;\n{rule}")))
    error = error_of(module, text, hooks=SimpleNamespace(on_match=print))
    assert (error.offset, bool(re.search(message, error.message))) == (1, True)


def test_inclusive_states_include_the_common_rules():
    words = "\n".join(f"k{number} return A;" for number in range(50))
    own = (
        "<S>s return B;\n<T>k1 return C;\n<T>t return C;\n[a-z]+ return Z;\n<S>[a-z0-9]+ return C;"
    )
    source = f"{HEAD}%s S T\n%%\n! BEGIN(S);\n@ BEGIN(T);\n{words}\n{own}\n<*>.|\\n return Z;"
    assert str(imported(source)).count('"k7"') == 1
    if shutil.which("flex"):
        assert_like_flex(source, [f"{start}s t k1 u u1 1" for start in ("", "!", "@")])


def test_every_kind_that_a_hook_returns_is_declared():
    actions = [
        "{ if (big()) yyerror(); yylval->NUM = 1; return NUM; }",
        "{ if (big()) return number; return ERROR; }",
        "if (big()) GIVE(THIRD);",
        "{ int k = big()?ONE:TWO; return k; }",
    ]
    rules = "\n".join(f"{'abcd'[at]} {action}" for at, action in enumerate(actions))
    spec = imported(f"%{{\n#define GIVE(k) return k\n%}}\n%%\n{rules}")
    assert {"NUM", "number", "ERROR_", "THIRD", "ONE", "TWO"} <= set(
        lexgen.compile(str(spec)).KINDS
    )
    assert spec.notes == ["ERROR: a spec cannot have this name, so it is ERROR_ here"]


def test_a_shared_hook_is_named_after_its_code():
    spec = imported("%%\na countBrace();\nb countBrace();\nc other();")
    assert {name: hook.source for name, hook in spec.hooks.items()} == {
        "run_count_brace": "line 2 and line 3",
        "on_c": "line 4",
    }


def test_a_rule_that_copies_a_comment_is_no_error():
    source = '%x C\n%%\n"(" BEGIN(C);\n<C>")" BEGIN(0);\n<C>. printf("%s", yytext);'
    assert list(lexgen.compile(str(imported(source))).tokenize("(a)")) == []


@pytest.mark.parametrize(
    "source",
    ["%x Q\n%%\na ;\n<Q>b ;", '%option prefix="my"\n%%\na ;\n%%\nint mywrap() { return 0; }'],
)
def test_other_signs_of_code_that_steers(source):
    assert list(imported(source).hooks) == ["on_token"]
