"""The calculator through lark: python with_lark.py "2 * (3 + 4)"."""

import operator
import sys
from pathlib import Path

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

import lexgen
from lexgen.adapters.lark import lexer_class

GRAMMAR = """
?start: product | start _PLUS product -> add | start _MINUS product -> sub
?product: factor | product _TIMES factor -> mul | product _DIVIDE factor -> div
?factor: NUMBER -> number | _MINUS factor -> neg | _LPAREN start _RPAREN

%declare NUMBER _PLUS _MINUS _TIMES _DIVIDE _LPAREN _RPAREN
"""


@v_args(inline=True)
class Evaluate(Transformer[Token, float]):
    add, sub, mul, div, neg = (
        operator.add,
        operator.sub,
        operator.mul,
        operator.truediv,
        operator.neg,
    )
    number = float


calc = lexgen.load(Path(__file__).with_name("calc.lexgen"))
signs = {kind: f"_{kind}" for kind in calc.KINDS if kind != "NUMBER"}  # lark drops these.
parser = Lark(GRAMMAR, parser="lalr", lexer=lexer_class(calc, signs), transformer=Evaluate())

if __name__ == "__main__":
    try:
        print(parser.parse(" ".join(sys.argv[1:])))
    except (UnexpectedInput, ZeroDivisionError) as error:
        sys.exit(str(error))
