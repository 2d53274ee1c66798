"""Each language's own tool, and how its tokens and ours are put into one form."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
Row = list[Any]  # A token's class and text, and whatever else both sides can tell.


class Verdict(NamedTuple):
    """With neither rows nor an error, the text is wrong in a way that is not lexical."""

    rows: list[Row] | None = None
    error: str | None = None
    is_valid: bool = False  # Whether the language takes the text, and not only its scanner.


class Tool:
    grammar: str
    endings: tuple[str, ...]
    command: tuple[str, ...]  # It reads a text and writes a verdict, each as a line of JSON.
    avoided = ""  # The characters whose meaning differs on purpose.

    def lack(self) -> str | None:
        """What must be installed first, if anything."""
        return None if shutil.which(self.command[0]) else f"{self.command[0]} is not installed"

    def read(self, texts: list[str]) -> Iterator[Verdict]:
        lines = "".join(json.dumps(text) + "\n" for text in texts).encode()
        output = subprocess.check_output(self.command, input=lines, env=_environment())
        return (Verdict(*json.loads(line)) for line in output.splitlines())

    def rows(self, tokens: list[Any], text: str) -> list[Row]:
        raise NotImplementedError


def _environment() -> dict[str, str]:
    """`npm install --prefix .venv acorn` puts acorn where node then finds it."""
    return {"NODE_PATH": str(Path(sys.prefix, "node_modules"))} | dict(os.environ)


class Acorn(Tool):
    grammar, endings = "javascript_tokens", (".js", ".mjs", ".cjs")
    command = ("node", str(HERE / "acorn.js"))

    def lack(self) -> str | None:
        if lack := super().lack():
            return lack
        probe = subprocess.run(self.command, input=b"", capture_output=True, env=_environment())
        return "acorn is not installed" if probe.returncode else None

    def rows(self, tokens: list[Any], text: str) -> list[Row]:
        classes = ("REGEX", "STRING", "NUMBER", "TEMPLATE")
        return [[next(filter(t.kind.startswith, classes), ""), t.text] for t in tokens]


class Tokenize(Tool):
    endings = (".py",)

    def __init__(self, grammar: str, version: str) -> None:
        is_running = version == "{}.{}".format(*sys.version_info)
        python = sys.executable if is_running else f"python{version}"
        self.grammar, self.command = grammar, (python, "-I", str(HERE / "cpython.py"))

    def lack(self) -> str | None:
        """A version manager may have a stub of that name."""
        found = not super().lack() and subprocess.run([self.command[0], "-V"], capture_output=True)
        return None if found and not found.returncode else f"{self.command[0]} is not installed"

    def rows(self, tokens: list[Any], text: str) -> list[Row]:
        return [
            [t.kind, "", 0]
            if t.kind in ("INDENT", "DEDENT", "NEWLINE")
            else [t.kind, t.text, t.line]
            for t in tokens
        ]


class GoScanner(Tool):
    grammar, endings = "go_tokens", (".go",)
    command = ("go", "run", str(HERE / "scanner.go"))

    def rows(self, tokens: list[Any], text: str) -> list[Row]:
        def row(kind: str, text: str) -> Row:
            if kind == "SEMICOLON":
                return [";", text if text == ";" else "\n"]
            return [_GO_CLASSES.get(kind, text), text.replace("\r", "") if text[0] == "`" else text]

        return [row(token.kind, token.text) for token in tokens]


_GO_CLASSES = {
    **dict.fromkeys(["DECIMAL", "BINARY", "OCTAL", "HEXADECIMAL"], "INT"),
    **dict.fromkeys(["FLOAT", "HEX_FLOAT"], "FLOAT"),
    "IMAGINARY": "IMAG",
    "CHARACTER": "CHAR",
    "STRING": "STRING",
    "NAME": "IDENT",
}


class Postgres(Tool):
    grammar, endings, avoided = "sql_tokens", (".sql",), "?"

    def lack(self) -> str | None:
        return None if importlib.util.find_spec("pglast") else "pglast is not installed"

    def read(self, texts: list[str]) -> Iterator[Verdict]:
        parser = importlib.import_module("pglast.parser")
        for text in texts:
            try:
                tokens = [t for t in parser.scan(text) if not t.name.endswith("_COMMENT")]
            except UnicodeDecodeError:  # pglast has cut its error's message inside a character.
                yield Verdict()
                continue
            except parser.ParseError as error:  # Which bytes are valid depends on the server.
                yield Verdict(error=None if "byte sequence" in str(error) else str(error))
                continue
            try:
                is_valid = parser.parse_sql_json(text) is not None
            except parser.ParseError:
                is_valid = False
            yield Verdict([[_SQL_CLASSES.get(t.name, ""), t.start] for t in tokens], None, is_valid)

    def rows(self, tokens: list[Any], text: str) -> list[Row]:
        """PostgreSQL joins a string to the one on the line before, and splits the N from N'a'."""
        rows: list[Row] = []
        for last, token in zip([None, *tokens], tokens, strict=False):
            if last and last.kind == "STRING" and last.text[-1] == token.text[0] == "'":
                gap = re.sub(r"--[^\r\n]*", "", text[last.end : token.start])
                if gap.isspace() and "\n" in gap:
                    continue
            has_n = token.kind == "STRING" and token.text[0] in "nN"
            rows += [["", token.start]] * has_n
            rows.append([token.kind * (token.kind in _SQL_CLASSES.values()), token.start + has_n])
        return rows


_SQL_CLASSES = {
    **dict.fromkeys(["SCONST", "USCONST", "BCONST", "XCONST"], "STRING"),
    "ICONST": "NUMBER",
    "FCONST": "NUMBER",
    "PARAM": "PARAMETER",
}


class Preprocessor(Tool):
    """gcc shows no tokens of a directive, so only its errors and a header's name are compared."""

    grammar, endings = "c_tokens", ()  # Whole files would have their macros expanded.
    command = ("gcc", "-E", "-P", "-std=c17", "-undef", "-nostdinc", "-fno-dollars-in-identifiers")

    def read(self, texts: list[str]) -> Iterator[Verdict]:
        with tempfile.TemporaryDirectory() as folder:
            for text in texts:
                Path(folder, "a.c").write_text(text + "\n", encoding="utf-8")
                command = [*self.command, "-fdebug-cpp", "a.c"]
                environment = os.environ | {"LC_ALL": "C.UTF-8"}
                done = subprocess.run(command, cwd=folder, capture_output=True, env=environment)
                yield self._verdict(
                    text, done.stdout.decode(), done.stderr.decode(errors="replace")
                )

    def _verdict(self, text: str, output: str, messages: str) -> Verdict:
        listed = re.findall(
            r"^a\.c:(\d+)[:\d]*: (?:fatal )?(?:error|warning): (.*)", messages, re.M
        )
        prose = {line for line, message in listed if message.startswith(("#error", "#warning"))}
        allowed = ("#", "missing terminating")  # gcc only warns of a quote there.
        found = [m for line, m in listed if not (line in prose and m.startswith(allowed))]
        lexical = ("unterminated comment", "missing terminating '", 'missing terminating "')
        if error := next((message for message in found if message.startswith(lexical)), None):
            return Verdict(error=error)
        names = (re.fullmatch(r"(.*): No such file.*|no include path.* for (.*)", m) for m in found)
        headers = [name[1] or name[2] for name in names if name]
        is_spliced = re.search(r"\S\\\n\S|\\$", text)  # The grammar joins no splice inside a token.
        if len(found) > len(headers) or is_spliced:
            return Verdict()
        rows = [["header", name] for name in headers]
        for piece in re.split(r"\{P:[^{}]*\}", output) if not headers else ():
            rows += [["", _without_escapes(piece.strip())]] * bool(piece.strip())
        return Verdict(rows, None, text.isascii() and "''" not in text)

    def rows(self, tokens: list[Any], text: str) -> list[Row]:
        if headers := [["header", t.text[1:-1]] for t in tokens if t.kind == "HEADER_NAME"]:
            return headers[:1]
        rows, end, is_directive = [], None, False
        for token in tokens:
            if end is None or "\n" in re.sub(r"(?s)\\\n|/\*.*?\*/", "", text[end : token.start]):
                is_directive = token.text in ("#", "%:")
            rows += [["", _without_escapes(token.text.replace("\\\n", ""))]] * (not is_directive)
            end = token.end
        return rows


def _without_escapes(text: str) -> str:
    """gcc writes the letters of a name that are not ASCII as escapes."""
    return re.sub(r"\\(?:U0000|u)([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)


_ALL = [
    Acorn(),
    Tokenize("python_tokens", "3.11"),
    Tokenize("python314_tokens", "3.14"),
    Preprocessor(),
    Postgres(),
    GoScanner(),
]
TOOLS = {tool.grammar: tool for tool in _ALL}
