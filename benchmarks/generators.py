"""The peers that are outside programs: re2c's Python back end, and C from flex and re2c."""

import ctypes
import shutil
import subprocess
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path

from benchmarks.peers import Absent, Peer, tuple_loop
from benchmarks.rules import Language, Pair


def _run(program: str, *arguments: object, stdin: str) -> str:
    if not shutil.which(program):
        raise Absent(program)
    command = [program, *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def re2c_python(block: str, *options: str) -> str:
    """The Python code for a re2c block, which reads `yyinput` from `yycursor` on."""
    source = f"%{{\nre2c:yyfill:enable = 0;\n{block}\n%}}\n"
    return _run("re2py", "--no-generation-date", "-i", *options, "-", stdin=source)


def _without_nul(language: Language) -> list[Pair]:
    """For re2c NUL ends the input, so no rule may take it."""
    return [
        (kind, regex.replace("[^", r"[^\x00").replace(r"[\x00-\xff]", r"[\x01-\xff]"))
        for kind, regex in language.automaton
    ]


def re2c(language: Language) -> Peer:
    lines = [f"{regex} {{\n    kind = {k!r}\n    break\n}}" for k, regex in _without_nul(language)]
    scanner = re2c_python("\n".join([*lines, "* {\n    raise ValueError(start)\n}"]))
    body = "start = yycursor\n" + textwrap.dedent(scanner[scanner.index("\n") :])
    body += '\nif kind == "SKIP":\n    continue\ntext = yyinput[start:yycursor].decode()'
    if language.keywords:
        body += (
            '\nif kind == "INCLUDE":\n    yield "PUNCTUATOR", "#"'
            '\n    yield "IDENTIFIER", "include"'
            '\n    kind, text = "HEADER_NAME", text.partition("include")[2].lstrip()'
        )
    head = 'yyinput, yycursor = source.encode() + b"\\0", 0\nsize = len(yyinput) - 1\n'
    return tuple_loop(language, head + "while yycursor < size:", body)


# What both scanners in C do with a token: they store the three columns that `scan` gives.
_PRELUDE = r"""
#define STORE(kind, from, to) (kinds[count] = kind, starts[count] = from, ends[count++] = to)
#define TOKEN(kind) do { \
    if (LAYOUT && margin >= 0) { \
        if (margin > levels[top]) { levels[++top] = margin; STORE(0, START, START); } \
        while (margin < levels[top]) { top--; STORE(0, START, START); } \
        margin = -1; \
    } \
    STORE(kind, START, END); } while (0)
#define LOCALS long count = 0, depth = 0, margin = 0, top = 0, levels[200] = {0}
#define FINISH while (top--) STORE(0, size, size); return count
#define PARAMETERS char *text, long size, int *kinds, int *starts, int *ends
"""
_FLEX = r"""%option noyywrap nounput noinput 8bit
%{
PRELUDE
#define START (yytext - text)
#define END (START + yyleng)
#define YY_DECL static long scan(PARAMETERS)
%}
%%
    LOCALS;
RULES
<<EOF>> { FINISH; }
%%
long store_tokens(PARAMETERS) {
    YY_BUFFER_STATE buffer = yy_scan_buffer(text, size + 2);
    long count = scan(text, size, kinds, starts, ends);
    yy_delete_buffer(buffer);
    return count;
}
"""
_RE2C = r"""
PRELUDE
#define START ((char *)token - text)
#define END ((char *)YYCURSOR - text)
long store_tokens(PARAMETERS) {
    unsigned char *YYCURSOR = (unsigned char *)text, *YYMARKER, *token;
    LOCALS;
    for (;;) {
        token = YYCURSOR;
        %{
        re2c:yyfill:enable = 0;
        re2c:define:YYCTYPE = "unsigned char";
        RULES
        * { FINISH; }
        %}
    }
}
"""
_ACTIONS = {
    "SKIP": "",
    "INCLUDE": "TOKEN(1); TOKEN(2); TOKEN(3);",
    "OPEN": "TOKEN(1); depth++;",
    "CLOSE": "TOKEN(1); depth--;",
    "LINE": "if (!depth) { if (margin < 0) STORE(2, START, START + 1); margin = END - START - 1; }",
}


def _in_c(code: str, language: Language, text: str) -> Callable[[], int]:
    """The text is already in memory as UTF-8, and the arrays already exist."""
    layout = int("LINE" in dict(language.automaton))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scanner.so")
        options = ["-O3", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-fno-semantic-interposition"]
        _run("cc", *options, f"-DLAYOUT={layout}", "-xc", "-", "-o", path, stdin=code)
        store_tokens = ctypes.CDLL(str(path)).store_tokens
    data = text.encode()
    buffer = ctypes.create_string_buffer(data + b"\0")  # flex wants two NULs.
    columns = [(ctypes.c_int * len(data))() for _ in range(3)]
    return lambda: store_tokens(buffer, ctypes.c_long(len(data)), *columns)


def _source(template: str, rules: list[Pair], ending: str = "") -> str:
    lines = (
        f"{regex} {{ {_ACTIONS.get(kind, f'TOKEN({number});')} {ending} }}"
        for number, (kind, regex) in enumerate(rules)
    )
    return template.replace("PRELUDE", _PRELUDE).replace("RULES", "\n".join(lines))


def flex(language: Language, text: str) -> Callable[[], int]:
    code = _run("flex", "-Cf", "--stdout", stdin=_source(_FLEX, language.automaton))
    return _in_c(code, language, text)


def re2c_c(language: Language, text: str) -> Callable[[], int]:
    code = _run("re2c", "-i", "-", stdin=_source(_RE2C, _without_nul(language), "continue;"))
    return _in_c(code, language, text)
