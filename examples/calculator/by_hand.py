"""A calculator with a recursive-descent parser: python by_hand.py "2 * (3 + 4)"."""

import sys
from pathlib import Path

import lexgen

# A program of your own would run `lexgen generate` once, and import the module.
calc = lexgen.load(Path(__file__).with_name("by_hand.lexgen"))


class Parser:
    def __init__(self, text: str) -> None:
        self.scanner = calc.Scanner(text)

    def take(self, *kinds: str) -> "calc.Token | None":
        return next(self.scanner) if self.scanner.peek().kind in kinds else None

    def expect(self, kind: str, what: str = "") -> None:
        if not self.take(kind):
            raise self.scanner.peek().error(f"expected {what or repr(calc.SPELLINGS[kind])}")

    def sum(self) -> float:
        value = self.product()
        while sign := self.take("PLUS", "MINUS"):
            value += self.product() if sign.kind == "PLUS" else -self.product()
        return value

    def product(self) -> float:
        value = self.factor()
        while sign := self.take("TIMES", "DIVIDE"):
            value = value * self.factor() if sign.kind == "TIMES" else value / self.factor()
        return value

    def factor(self) -> float:
        match self.take("NUMBER", "MINUS", "LPAREN"):
            case calc.Token("NUMBER", text):
                return float(text)
            case calc.Token("MINUS"):
                return -self.factor()
            case calc.Token("LPAREN"):
                value = self.sum()
                self.expect("RPAREN")
                return value
        raise self.scanner.peek().error("expected a number or '('")


def evaluate(text: str) -> float:
    parser = Parser(text)
    value = parser.sum()
    parser.expect("END", "an operator")
    return value


if __name__ == "__main__":
    try:
        print(evaluate(" ".join(sys.argv[1:])))
    except (ValueError, ZeroDivisionError) as error:  # A LexError is a ValueError.
        sys.exit(str(error))
