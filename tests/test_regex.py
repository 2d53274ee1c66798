"""Between the slashes is the syntax of `re`, with the same meaning."""

import re
import sys
import unicodedata
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from lexgen.text import unicode
from lexgen.text.charset import CharSet
from tests import reference, strategies
from tests.support import pairs, refusal

pytestmark = pytest.mark.usefixtures("both_loops")

TEXTS = [*strategies.all_texts("abA-]{ ", 2), *"\n\0\b1,\\#_éÉKſ", "a{,", "a{}", "aaa", "a{1"]
SPELLINGS = [
    *(r"[]a]", r"[^]a]", r"[a-]", r"[-a]", r"[\]\-]", r"[\b]", r"[\d\s]", r"[^\W\d]", r"[\0-\11]"),
    *(r"a{,2}", r"a{,}", r"a{}", r"a{,", r"a{1", r"{", r"a{02}", r"(?:)", r"a|", r"(?P<n>a)b"),
    *(r"\x61", r"\u00e9", r"\U00000061", r"\N{LATIN SMALL LETTER A}", r"\141", r"\0", r"\#\_"),
    *(r"(?i)é", r"(?i)[a-z]", r"(?ai)[a-z]", r"(?i)[^k]", r"(?i:a)a", r"(?i)a(?-i:a)", r"(?s)."),
    *(r"(?a)\w", r"(?a:\W)", r"(?a)(?u:\w)", r"a(?#no\)te)+", "(?x) a # )\n b", r"(?x)[ #]\ ?"),
    *(r"(?x: a )\ ", r"(?m)a", r"(?-m:a$)\n?", r"\n?(?-m:^)a", r"a{0}b", r"(a|ab)(b|)"),
]


def recognizer(regex, flags=""):
    return lexgen.compile(f"recognizer\nR = /{regex}/{flags}")


@pytest.mark.parametrize("regex", SPELLINGS)
def test_spellings(regex):
    accepts = recognizer(regex).accepts
    assert list(filter(accepts, TEXTS)) == list(filter(re.compile(regex).fullmatch, TEXTS))


PIECES = [*"ab-]]{},12()()|*+?.\\[[ #", "[^", "(?:", "(?i)", "(?x)", "(?#", r"\d", "(?=", "(?i:"]


@settings(max_examples=6 * settings().max_examples)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_any_text_is_read_as_re_reads_it_or_refused(regex):
    try:
        with warnings.catch_warnings(action="ignore"):
            oracle = re.compile(f"(?:{regex})" if regex.endswith("\\") else regex)
    except re.error:
        oracle = None
    try:
        accepts = recognizer(regex).accepts
    except lexgen.SpecError as error:
        assert oracle is None or error.diagnostics[0].code == "unsupported"
        return
    assert oracle is not None
    for text in TEXTS:
        match = oracle.match(text) if re.search(r"[*+?}]\?", regex) else oracle.fullmatch(text)
        assert accepts(text) == bool(match and match.end() == len(text)), text


@pytest.fixture(scope="module")
def assigned():
    """The characters that this interpreter knows; lexgen's table may know more."""
    everything = map(chr, range(sys.maxunicode + 1))
    return "".join(char for char in everything if unicodedata.category(char) != "Cn")


@pytest.mark.parametrize("letter", "dsw")
def test_shorthands_are_those_of_re(letter, assigned):
    wanted = CharSet.of(re.findall(f"\\{letter}", assigned))
    assert unicode.shorthand(letter, False) & CharSet.of(assigned) == wanted


def test_case_folding_is_that_of_re(assigned):
    cased = "".join(char for char in assigned if char.lower() != char or char.upper() != char)
    known = CharSet.of(cased)
    for char in cased:
        wanted = CharSet.of(re.findall(f"(?i){char}", cased))
        assert unicode.fold_case(CharSet.of(char), False) & known == wanted, char


@pytest.mark.parametrize(
    ("regex", "inside", "outside"),
    [
        (r"\p{Lu}", "AΩ", "a1"),
        (r"\pL", "a字", "1"),
        (r"\P{Greek}", "a", "α"),
        (r"\p{IsGreek}", "α", "a\u0342"),
        (r"\p{scx=Greek}", "α\u0342", "a"),
        (r"\p{Script_Extensions=Ahom}", "\U00011700", "a"),
        (r"\p{L&}", "aAǅ", "字ʰ"),
        (r"\p{Script=Han}", "字𠀀", "あ"),
        (r"[\p{xid start}\d]", "é1", "_"),
        (r"\p{^Nd}", "a", "١"),
        (r"(?i)\p{Ll}", "aA", "1"),
        (r"[[:alpha:][:digit:]]", "a1", "é_"),
        (r"[[:^space:]]", "a\xa0", " \n"),
        (r"[\ud800-\udfff]", "\ud800", "?"),
    ],
)
def test_properties(regex, inside, outside):
    assert "".join(filter(recognizer(regex).accepts, inside + outside)) == inside


def test_a_literal_folds_ascii_only_to_ascii():
    accepts = lexgen.compile('recognizer\nR = "ské"i').accepts
    assert list(map(accepts, ["SKÉ", "ſké", "s\u212aé"])) == [True, False, False]


def test_literals_have_pythons_escapes():
    module = lexgen.compile(r"""A = "\a\101\x42\u0043\N{DIGIT ONE}\"\'\\" '\0"'""")
    assert module.accepts('\aABC1"\'\\\0"')


def test_only_a_verbose_regex_spans_lines():
    assert recognizer("a # one\n b", "x").accepts("ab")
    assert refusal("A = /a\nb/").diagnostics[0].code == "unclosed"


@pytest.mark.parametrize("regex", [r"^a$", r"a$\s+^a", r"\r$\n", r"\r^\n", r"\r?(?!$)^.\Z"])
def test_line_anchors(regex):
    accepts = recognizer(regex).accepts
    for text in strategies.all_texts("a\r\n", 5):
        assert accepts(text) == bool(re.fullmatch(reference.for_re(regex), text))


@pytest.mark.parametrize("count", [250, 254, 255, 256, 600])
def test_many_classes(count):
    chars = [chr(0x4E00 + n) for n in range(count)]
    module = lexgen.compile("\n".join(f'K{n} = "{char}"+' for n, char in enumerate(chars)))
    wanted = [*((f"K{n}", char) for n, char in enumerate(chars)), ("ERROR", "a?")]
    assert pairs(module.tokenize("".join(chars) + "a?", errors="token")) == wanted


def test_a_few_wide_characters_among_ascii():
    module = lexgen.compile('W = /[a-z]+/\nQ = "?"\nE = "é"')
    tokens = module.tokenize("a" * 50 + "?é😀", errors="token")
    assert [token.kind for token in tokens] == ["W", "Q", "E", "ERROR"]


def test_the_deepest_nesting_needs_no_stack():
    deep = "(" * 200 + "/" + "(b|a" * 200 + ")?" * 200 + "/" + ' "c")' * 200
    assert lexgen.compile(f"A = {deep}").accepts("aab" + "c" * 200)
    assert lexgen.compile("A = " + "~(" * 200 + '"a"' + ")" * 200).accepts("a")
    chain = "\n".join(f'let F{n} = (F{n + 1} - "b")' for n in range(1500))
    assert lexgen.compile(f'A = F0\n{chain}\nlet F1500 = "a"').accepts("a")
