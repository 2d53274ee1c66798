"""A calculator with a recursive-descent parser: python by_hand.py "2 * (3 + 4)"."""

import sys
from pathlib import Path

import lexgen

# A program of your own would run `lexgen generate` once, and import the module.
calc = lexgen.load(Path(__file__).with_name("calc.lexgen"))


class Parser:
    def __init__(self, text: str) -> None:
        self.scanner = calc.Scanner(text, convert={"NUMBER": float})

    def sum(self) -> float:
        value = self.product()
        while sign := self.scanner.accept("PLUS", "MINUS"):
            value += self.product() if sign.kind == "PLUS" else -self.product()
        return value

    def product(self) -> float:
        value = self.factor()
        while sign := self.scanner.accept("TIMES", "DIVIDE"):
            value = value * self.factor() if sign.kind == "TIMES" else value / self.factor()
        return value

    def factor(self) -> float:
        token = self.scanner.expect("NUMBER", "MINUS", "LPAREN")
        if token.kind == "MINUS":
            return -self.factor()
        value: float = token.value
        if token.kind == "LPAREN":
            value = self.sum()
            self.scanner.expect("RPAREN")
        return value


def evaluate(text: str) -> float:
    parser = Parser(text)
    value = parser.sum()
    if extra := parser.scanner.peek():
        raise extra.error("expected an operator")
    return value


if __name__ == "__main__":
    try:
        print(evaluate(" ".join(sys.argv[1:])))
    except (ValueError, ZeroDivisionError) as error:  # A LexError is a ValueError.
        sys.exit(str(error))
