"""The tokens of a shell script with heredocs: python heredocs.py < script.sh."""

import shlex
import sys
from collections import deque
from pathlib import Path
from typing import Any

import lexgen

# With a module from `lexgen generate`, the two types below are shell.Token and shell.Lexer.
shell = lexgen.load(Path(__file__).with_name("shell.lexgen"))


class Heredocs:
    def __init__(self) -> None:
        self.waiting: deque[tuple[str, str]] = deque()  # Each tag, and what may stand before it.

    def opener(self, token: Any, lexer: Any) -> None:
        parts = token.groupdict()
        tag = "".join(shlex.split(parts["tag"]))  # The closer has no quotes.
        self.waiting.append((tag, "\t" if parts["dash"] else ""))

    def newline(self, token: Any, lexer: Any) -> None:
        if self.waiting:
            lexer.push_mode("body")

    def line(self, token: Any, lexer: Any) -> None:
        tag, margin = self.waiting[0]
        if token.text.lstrip(margin).rstrip("\r\n") == tag:
            token.kind = "CLOSER"
            self.waiting.popleft()
        if not self.waiting:
            lexer.pop_mode()


if __name__ == "__main__":
    try:
        for found in shell.tokenize(sys.stdin, hooks=Heredocs()):
            print(found.kind, repr(found.text))
    except ValueError as error:
        sys.exit(str(error))
