"""`accepts` and its family, where a token is more than one match."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from generated import sql_tokens

pytestmark = pytest.mark.usefixtures("both_loops")

SPEC = r"""
WORD = /[a-z]+/
LONG = "[" level:/=*/ "[" -> until "]" level "]"
TEXT = "<" -> more, push inside
mode inside {
    TEXT = /[a-z]+/ -> more
    TEXT = "<" -> more, push inside
    TEXT = ">" sign:/=?/ -> pop
}
"""


@pytest.mark.parametrize("binary", [False, True])
def test_a_text_is_valid_if_it_is_one_token(binary):
    module = lexgen.compile("bytes\n" * binary + SPEC)

    @given(st.lists(st.sampled_from(["a", "[[", "]]", "[=[", "]=]", "<", ">", "="]), max_size=5))
    def compare(pieces):
        text = "".join(pieces).encode() if binary else "".join(pieces)
        token = next(module.tokenize(text, errors="token"), None)
        is_valid = bool(token) and token.text == text and token.kind != "ERROR"
        assert module.accepts(text) == (module.explain(text) is None) == is_valid
        assert module.recognize(text) == (token.kind if is_valid else None)
        assert module.KINDS[module.recognize_all([text])[0]] == (
            token.kind if is_valid else "ERROR"
        )
        assert module.groupdict(text) == (token.groupdict() if is_valid else None)

    compare()


@pytest.mark.parametrize(
    ("text", "offset", "said"),
    [("$$", 2, "never closed"), ("/* a", 4, "never closed"), ("$$a$$b", 5, "unexpected 'b'")],
)
def test_explain_follows_the_token(text, offset, said):
    rejection = sql_tokens.explain(text)
    assert (rejection.offset, said in rejection.message) == (offset, True)
    assert sql_tokens.accepts("$$a$$") and sql_tokens.accepts("/* a /* b */ */")


def test_a_winning_rule_with_a_hook_is_a_type_error():
    rules = 'A = "a"\nB = "b" -> call look\nwhen look2 { C = "c" }\nD = "(" -> more, push m\n'
    module = lexgen.compile(rules + 'mode m {\nD = ")" -> pop\nD = "]" -> pop, call look\n}')
    assert [module.recognize(text) for text in ("a", "bb", "()")] == ["A", None, "D"]
    for text in ("b", "c", "(]"):
        for function in (module.accepts, module.recognize, module.explain, module.groupdict):
            with pytest.raises(TypeError, match="a hook decides"):
                function(text)
        with pytest.raises(TypeError, match="a hook decides"):
            module.recognize_all([text])


def test_a_run_of_digits_is_named_whole():
    assert lexgen.compile("A = /[0-8]/").explain("x").expected == "'0' to '8'"
    assert lexgen.compile("A = /[0-7_]/").explain("x").expected == "an octal digit or '_'"
