"""The peers that are outside programs: re2c's Python back end, and flex."""

import ctypes
import shutil
import subprocess
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path

from benchmarks.peers import Absent, Peer, tuple_loop
from benchmarks.rules import Language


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


def re2c(language: Language) -> Peer:
    # NUL ends the input, so no rule may take it.
    lines = [
        f"{regex} {{\n    kind = {kind!r}\n    break\n}}".replace("[^", r"[^\x00").replace(
            r"[\x00-\xff]", r"[\x01-\xff]"
        )
        for kind, regex in language.automaton
    ]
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


_FLEX = r"""%option noyywrap nounput noinput 8bit
%{
static long count, depth, margin, levels[200], top;
static void token(void) {
    count++;
    if (!LAYOUT || margin < 0) return;
    if (margin > levels[top]) { levels[++top] = margin; count++; }
    while (margin < levels[top]) { top--; count++; }
    margin = -1;
}
%}
%%
RULES
%%
long count_tokens(char *text, long size) {
    YY_BUFFER_STATE buffer = yy_scan_buffer(text, size);
    count = depth = margin = top = 0;
    yylex();
    yy_delete_buffer(buffer);
    return count + top;
}
"""
_ACTIONS = {
    "SKIP": ";",
    "INCLUDE": "count += 3;",
    "OPEN": "token(); depth++;",
    "CLOSE": "token(); depth--;",
    "LINE": "if (!depth) { count += margin < 0; margin = yyleng - 1; }",
}


def flex(language: Language, text: str) -> Callable[[], int]:
    """Counts the tokens in C, on text that is already in memory as UTF-8."""
    lines = [
        f"{regex} {{ {_ACTIONS.get(kind, 'token();')} }}" for kind, regex in language.automaton
    ]
    code = _run("flex", "-Cf", "--stdout", stdin=_FLEX.replace("RULES", "\n".join(lines)))
    layout = int("LINE" in dict(language.automaton))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scanner.so")
        options = ["-O3", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-fno-semantic-interposition"]
        _run("cc", *options, f"-DLAYOUT={layout}", "-xc", "-", "-o", path, stdin=code)
        count_tokens = ctypes.CDLL(str(path)).count_tokens
    buffer = ctypes.create_string_buffer(text.encode() + b"\0")  # flex wants two NULs.
    return lambda: count_tokens(buffer, ctypes.c_long(len(buffer)))
