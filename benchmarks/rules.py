"""The bundled grammars as one would write them for the peers.

The `re` forms have their loops unrolled and the commonest tokens first. In Python, LINE is a line
end with the next line's blanks, from which LAYOUT_EACH makes NEWLINE, INDENT and DEDENT.
"""

from typing import NamedTuple

from generated import c_tokens

Pair = tuple[str, str]


class Language(NamedTuple):
    blanks: str  # Characters that are always skipped.
    regexes: dict[str, str]  # First match wins. The kind SKIP is dropped.
    keywords: dict[str, str]  # From the text of an IDENTIFIER to its kind.
    automaton: list[Pair]  # Longest match wins, in a syntax that flex and re2c share.


_PUNCTUATION = {"COMMA": ",", "COLON": ":", "LBRACE": "{", "RBRACE": "}"}
_PUNCTUATION |= {"LBRACKET": "[", "RBRACKET": "]"}
_CONSTANTS = {word.upper(): word for word in ("true", "false", "null")}
JSON = Language(
    " \t\r\n",
    {
        "STRING": r'"[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})[^"\\\x00-\x1f]*)*"',
        "NUMBER": r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?",
        **{kind: "\\" + char for kind, char in _PUNCTUATION.items()},
        **_CONSTANTS,
    },
    {},
    [
        ("SKIP", r"[ \t\r\n]+"),
        ("STRING", r'["]([^"\\\x00-\x1f]|[\\](["\\/bfnrt]|"u"[0-9a-fA-F]{4}))*["]'),
        ("NUMBER", r'"-"?("0"|[1-9][0-9]*)("."[0-9]+)?([eE][-+]?[0-9]+)?'),
        *((kind, f'"{text}"') for kind, text in (_PUNCTUATION | _CONSTANTS).items()),
    ],
)

_C_KINDS = c_tokens.KINDS[c_tokens.KINDS.index("AUTO") : c_tokens.KINDS.index("IDENTIFIER")]
_C_WORDS = {(k[:2] + k[2:].lower() if k[0] == "_" else k.lower()): k for k in _C_KINDS}
C = Language(
    " \t\v\f\r\n",
    {
        "IDENTIFIER": r"""(?!(?:u8|[LuU])["'])[^\W\d]\w*""",
        "SKIP": r"/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|//[^\n\\]*(?:\\[\s\S][^\n\\]*)*|\\\n",
        "NUMBER": r"\.?[0-9](?:[eEpP][+-]|[\w.])*",
        "HEADER_NAME": r'<(?<=include <)[^>\n]+>|"(?<=include ")[^"\n]+"',
        "PUNCTUATOR": r"[\[\](){}~?;,]|\#\#?|->|\+\+|--|&&|\|\||<<=?|>>=?|\.\.\.|<:|:>|<%|%>"
        r"|%:(?:%:)?|[-+*/%&|^!<>=]=?|[.:]",
        "STRING": r'(?:u8|[LuU])?"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"',
        "CHARACTER": r"[LuU]?'(?:[^'\\\n]|\\[\s\S])+'",
    },
    _C_WORDS,
    [
        ("SKIP", r'[ \t\v\f\r\n]+|[\\][\n]|"//"([^\n]|[\\][\n])*'),
        ("SKIP", r'"/*"([^*]|"*"+[^*/])*"*"+"/"'),
        ("INCLUDE", r'"#"[ \t]*"include"[ \t]*("<"[^>\n]+">"|["][^"\n]+["])'),
        *((kind, f'"{word}"') for word, kind in _C_WORDS.items()),
        ("IDENTIFIER", r"[A-Za-z_\x80-\xff][A-Za-z0-9_\x80-\xff]*"),
        ("NUMBER", r'"."?[0-9]([A-Za-z0-9_.]|[eEpP][-+])*'),
        ("STRING", r'("u8"|[LuU])?["]([^"\\\n]|[\\][\x00-\xff])*["]'),
        ("CHARACTER", r"[LuU]?[']([^'\\\n]|[\\][\x00-\xff])+[']"),
        ("PUNCTUATOR", r'[\][(){}.~?:;,#]|[-+*/%&|^!<>=]"="?|("<<"|">>")"="?|"->"|"++"|"--"'),
        ("PUNCTUATOR", r'"&&"|"||"|"..."|"##"|"<:"|":>"|"<%"|"%>"|"%:"|"%:%:"'),
    ],
)

_DIGITS = r"[0-9][0-9_]*"
_PREFIX = "([rR][bBfF]?|[bBfF][rR]?|[uU])?"
_ESCAPE = r"[\\][\x00-\xff]"
PYTHON = Language(
    " \t\f",
    {
        "NAME": r"""(?![rRbBfFuU]{1,2}["'])[^\W\d]\w*""",
        "LINE": r"\n[ \t]*",
        "OPEN": r"[(\[{]",
        "CLOSE": r"[)\]}]",
        "OP": r"[,;~]|\.\.\.|\.(?![0-9])|->|!=|(?:\*\*|//|<<|>>|[-+*/%&|^@<>=:])=?",
        "STRING": r"[rRbBfFuU]{0,2}(?:"
        + "|".join(
            rf"{q}{q}{q}[^{q}\\]*(?:(?:\\[\s\S]|{q}(?!{q}{q}))[^{q}\\]*)*{q}{q}{q}"
            rf"|{q}[^{q}\\\n]*(?:\\[\s\S][^{q}\\\n]*)*{q}"
            for q in "'\""
        )
        + ")",
        "SKIP": r"\#[^\n]*|\\\n",
        "NUMBER": rf"0[xXoObB][0-9a-fA-F_]+|(?:{_DIGITS}\.?[0-9_]*|\.{_DIGITS})"
        rf"(?:[eE][+-]?{_DIGITS})?[jJ]?",
    },
    {},
    [
        ("SKIP", r'[ \t\f]+|"#"[^\n]*|[\\][\n]'),
        ("LINE", r"[\n][ \t]*"),
        ("NAME", r"[A-Za-z_\x80-\xff][A-Za-z0-9_\x80-\xff]*"),
        ("NUMBER", r'"0"[xXoObB][0-9a-fA-F_]+'),
        ("NUMBER", rf'({_DIGITS}"."?[0-9_]*|"."{_DIGITS})([eE][-+]?{_DIGITS})?[jJ]?'),
        *(("STRING", rf"{_PREFIX}[{q}]([^{q}\\\n]|{_ESCAPE})*[{q}]") for q in "'\""),
        *(
            ("STRING", rf"{_PREFIX}[{q}]{{3}}([{q}]{{0,2}}([^{q}\\]|{_ESCAPE}))*[{q}]{{3}}")
            for q in "'\""
        ),
        ("OPEN", r"[([{]"),
        ("CLOSE", r"[)\]}]"),
        ("OP", r'([-+*/%&|^@<>=:]|"**"|"//"|"<<"|">>")"="?|"!="|"->"|"..."|[~.,;]'),
    ],
)

LANGUAGES = {"json": JSON, "c": C, "python": PYTHON}

# Python's indentation, as the body of a loop over `kind` and `text`. It is source code so that it
# can be pasted into each peer's own loop, as its user would, and costs them no extra generator.
LAYOUT_BEFORE = "depth, margin, levels = 0, 0, [0]"
LAYOUT_EACH = """\
if kind == "LINE":
    if not depth:
        if margin is None:
            yield "NEWLINE", "\\n"
        margin = len(text[1:].expandtabs())
    continue
if margin is not None:
    if margin > levels[-1]:
        levels.append(margin)
        yield "INDENT", ""
    while margin < levels[-1]:
        levels.pop()
        yield "DEDENT", ""
    margin = None
if kind == "OPEN":
    kind, depth = "OP", depth + 1
elif kind == "CLOSE":
    kind, depth = "OP", depth - 1
"""
LAYOUT_AFTER = 'yield from [("DEDENT", "")] * (len(levels) - 1)'
