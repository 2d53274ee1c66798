"""ANTLR's own tokens, from one Java process. ANTLR_JAR names its complete jar."""

import base64
import os
import shutil
import subprocess
from pathlib import Path
from types import ModuleType
from typing import Literal

Row = tuple[str, int, int]


def is_installed() -> bool:
    return bool(os.environ.get("ANTLR_JAR") and shutil.which("java"))


class Antlr:
    def __init__(self) -> None:
        program, pipe = Path(__file__).with_name("AntlrTokens.java"), subprocess.PIPE
        command = ["java", "-Xss64m", "-cp", os.environ["ANTLR_JAR"], str(program)]
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, encoding="utf-8"
        )

    def _ask(self, line: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def load(self, grammar: Path) -> bool:
        """Whether ANTLR takes the grammar."""
        return self._ask(f"G {grammar.resolve()}") == "0"

    def tokens(self, text: str) -> tuple[list[Row], bool]:
        """Those up to the first error, and whether there is one. A literal's kind is "null"."""
        answer = self._ask(f"T {base64.b64encode(text.encode()).decode()}")
        rows = (row.split(":") for row in answer.rstrip("!").split())
        return [(kind, int(start), int(end)) for kind, start, end in rows], answer.endswith("!")

    def compare(self, module: ModuleType, text: str) -> Literal["agrees", "stops", "differs"]:
        """An imported lexer "stops" if it raises LexError sooner than ANTLR does."""
        (wanted, has_error), found, has_raised = self.tokens(text), [], False
        try:
            found += module.tokenize(text)
        except module.LexError:
            has_raised = True
        is_start = len(found) <= len(wanted) and all(
            (token.start, token.end) == (start, end)
            and kind in ("null", token.kind, token.kind[:-1])
            for token, (kind, start, end) in zip(found, wanted, strict=False)
        )
        if is_start and (len(found), has_raised) == (len(wanted), has_error):
            return "agrees"
        return "stops" if is_start and has_raised else "differs"
