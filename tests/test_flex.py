"""Importing flex's files, with flex itself as the oracle."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from lexgen.errors.diagnostics import Source
from lexgen.importers.flex.importer import from_flex

needs_flex = pytest.mark.skipif(
    not (shutil.which("flex") and shutil.which("cc")), reason="flex is not installed"
)

MAIN = r"""
%%
int main(void) {
    for (int kind; (kind = yylex());) {
        printf("%c", kind);
        for (int at = 0; at < yyleng; at++) printf("%02x", (unsigned char)yytext[at]);
        printf(" ");
    }
}
"""
HEAD = "%option noyywrap stack 8bit\n%{\nenum { A = 'A', B, C, Z = 'Z' };\n%}\n"


def assert_like_flex(source, texts):
    spec = str(from_flex(Source("t.l", source)))
    module, is_binary = lexgen.compile(spec), "\nbytes\n" in spec
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "scanner")
        code = subprocess.run(
            ["flex", "-t", "-w"], input=(source + MAIN).encode(), capture_output=True, check=True
        )
        subprocess.run(["cc", "-w", "-xc", "-", "-o", program], input=code.stdout, check=True)
        for text in texts:
            tokens = module.tokenize(text.encode() if is_binary else text)
            found = (t.kind + (t.text if is_binary else t.text.encode()).hex() for t in tokens)
            wanted = subprocess.check_output([program], input=text.encode()).decode().split()
            assert list(found) == wanted, spec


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
RULES = st.builds(
    "{}{}{} {{ {} {} }}".format,
    st.sampled_from(["", "", "<X>", "<S>", "<*>", "<INITIAL,X>"]),
    st.sampled_from(["", "", "^"]),
    PATTERNS,
    st.sampled_from(["", "", "BEGIN(X);", "BEGIN(S);", "BEGIN(INITIAL);", "yy_push_state(X);"]),
    st.sampled_from(["", "return A;", "return B;", "return C;"]),
)


@needs_flex
@settings(max_examples=settings().max_examples // 2)
@given(
    st.lists(RULES, min_size=1, max_size=6),
    st.lists(st.text("aAbc\n", max_size=14), min_size=6, max_size=6),
)
def test_random_rules(rules, texts):
    lines = ["%x X", "%s S", "D a|bc", "%%", *rules, r"<*>.|\n return Z;"]
    assert_like_flex(HEAD + "\n".join(lines), texts)


@pytest.mark.parametrize(
    "source",
    [
        "%%\n  BEGIN(Q);\na ;",
        "%%\n%{\nBEGIN(Q);\n%}\na ;",
        "%{\n#define YY_USER_INIT BEGIN(Q);\n%}\n%%\na ;",
        "%top{\n int x;\n }\n%%\na ;\n%%\nvoid start() { BEGIN(Q); }",
    ],
)
def test_code_outside_the_rules_gets_a_note(source):
    [note] = from_flex(Source("t.l", f"%option nodefault\n%x Q\n{source}")).notes
    assert note.startswith("outside the rules") and "BEGIN(Q)" in note


def test_an_action_ends_at_return_or_break():
    source = "%x Q\n%%\na { return A; BEGIN(Q); return B; }\nb { break; return B; }"
    assert str(from_flex(Source("t.l", source))).count('A = "a"\nskip IGNORED = "b"\n') == 1


def test_what_differs_is_said():
    spec = from_flex(Source("t.l", "%%\na/b { if (x) return A; n++; }\n<<EOF>> return DONE;"))
    assert [note.split(": ")[1][:20] for note in spec.notes] == [
        "flex copies unmatche", "this code is not car", "in flex the trailing",
    ]  # fmt: skip
    assert str(spec).endswith("DONE = /\\Z/\n") and 'A = "a" /(?=b)/' in str(spec)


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
        ("%{\n%%\n", "1:1: error[unclosed]"),
    ],
)
def test_a_malformed_file(cli, tmp_path, source, said):
    (tmp_path / "t.l").write_text(source)
    result = cli("import", "t.l")
    assert (result.returncode, said in result.stderr) == (2, True), result.stderr
