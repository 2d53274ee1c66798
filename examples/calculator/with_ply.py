"""The calculator through PLY: python with_ply.py "2 * (3 + 4)"."""

import operator
import sys
from pathlib import Path
from typing import Any

from ply import yacc  # type: ignore[import-untyped, unused-ignore]

import lexgen
from lexgen.adapters.ply import Lexer

lexer = Lexer(lexgen.load(Path(__file__).with_name("calc.lexgen")), convert={"NUMBER": float})
tokens = [kind for kind in lexer.tokens if kind not in ("SPACE", "ERROR")]
precedence = [("left", "PLUS", "MINUS"), ("left", "TIMES", "DIVIDE"), ("right", "NEGATIVE")]
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def p_binary(p: Any) -> None:
    """value : value PLUS value
    | value MINUS value
    | value TIMES value
    | value DIVIDE value"""
    p[0] = OPERATORS[p[2]](p[1], p[3])


def p_negative(p: Any) -> None:
    """value : MINUS value %prec NEGATIVE"""
    p[0] = -p[2]


def p_simple(p: Any) -> None:
    """value : NUMBER
    | LPAREN value RPAREN"""
    p[0] = p[1] if len(p) == 2 else p[2]


def p_error(token: Any) -> None:
    place = f"line {token.lineno}, column {token.column}" if token else "at the end"
    raise ValueError(f"{place}: syntax error")


parser = yacc.yacc(debug=False, write_tables=False)

if __name__ == "__main__":
    try:
        print(parser.parse(" ".join(sys.argv[1:]), lexer=lexer))
    except (ValueError, ZeroDivisionError) as error:
        sys.exit(str(error))
