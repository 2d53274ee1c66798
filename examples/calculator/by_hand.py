"""A calculator with a recursive-descent parser: python by_hand.py "2 * (3 + 4)"."""

import sys
from pathlib import Path

import lexgen

# A program of your own would run `lexgen generate calc.lexgen` once, and `import calc`.
calc = lexgen.load(Path(__file__).with_name("calc.lexgen"))


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = calc.tokenize(text)
        self.next = next(self.tokens, None)

    def take(self, *kinds: str) -> "calc.Token | None":
        token = self.next
        if token is None or token.kind not in kinds:
            return None
        self.next = next(self.tokens, None)
        return token

    def expected(self, what: str) -> ValueError:
        place = f"line {self.next.line}, column {self.next.column}" if self.next else "at the end"
        return ValueError(f"{place}: expected {what}")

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
                if not self.take("RPAREN"):
                    raise self.expected("')'")
                return value
        raise self.expected("a number or '('")


def evaluate(text: str) -> float:
    parser = Parser(text)
    value = parser.sum()
    if parser.next:
        raise parser.expected("an operator")
    return value


if __name__ == "__main__":
    try:
        print(evaluate(" ".join(sys.argv[1:])))
    except (ValueError, ZeroDivisionError) as error:  # A LexError is a ValueError.
        sys.exit(str(error))
