"""A parser that tells its lexer C's typedef names: python typedefs.py "typedef int a; a * b;"."""

import sys
from collections import ChainMap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lexgen

# With a module from `lexgen generate`, the two types below are c.Token and c.Lexer.
c = lexgen.load(Path(__file__).with_name("declarations.lexgen"))


class Parser:
    def __init__(self, text: str) -> None:
        self.is_type: ChainMap[str, bool] = ChainMap()
        self.scanner = c.Scanner(text, hooks=self)

    def name(self, token: Any, lexer: Any) -> None:
        """The hook. It runs only when the parser first looks at the token."""
        if self.is_type.get(token.text):
            token.kind = "TYPE"

    def statement(self) -> Iterator[str]:
        scanner = self.scanner
        if scanner.accept("LBRACE"):
            self.is_type = self.is_type.new_child()
            while not scanner.accept("RBRACE"):
                yield from self.statement()
            self.is_type = self.is_type.parents
        elif left := scanner.accept("NAME"):
            scanner.expect("STAR")
            yield f"multiplies {left.text} by {scanner.expect('NAME').text}"
            scanner.expect("SEMICOLON")
        else:
            yield self.declaration(is_typedef=bool(scanner.accept("TYPEDEF")))

    def declaration(self, is_typedef: bool) -> str:
        self.scanner.expect("INT", "CHAR", "TYPE")
        while self.scanner.accept("STAR"):
            pass
        name = self.scanner.expect("NAME", "TYPE").text  # An inner name may hide a type.
        self.is_type[name] = is_typedef
        self.scanner.expect("SEMICOLON")
        return f"declares the {'type' if is_typedef else 'variable'} {name}"


if __name__ == "__main__":
    try:
        parser = Parser(" ".join(sys.argv[1:]))
        while parser.scanner.peek():
            for line in parser.statement():
                print(line)
    except ValueError as error:
        sys.exit(str(error))
