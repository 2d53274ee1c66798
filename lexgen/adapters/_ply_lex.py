"""`lex`, for a program that imports the adapter in the place of `ply.lex`."""

import sys
from functools import wraps
from typing import Any

import ply.lex

from lexgen.adapters._ply_rules import attributes, state_of
from lexgen.matching.rule_sets import warn_of_left_out

_LEX = ply.lex.lex  # Taken now, since `lex` may be put in its place.

RuleLexer = type(
    "RuleLexer", (ply.lex.Lexer,), {"__module__": __name__, **attributes(ply.lex, False)}
)


@wraps(_LEX, assigned=(), updated=())  # For its signature, which differs between copies of PLY.
def lex(*arguments: Any, **options: Any) -> Any:
    """`ply.lex.lex`, with the same rules and the same tokens, but matched by lexgen's automaton."""
    # Given no module, PLY takes the rules from its caller's frame, and only `eval` can make a frame
    # with the names of ours. In a module they would be sorted, and rules that tie would swap.
    caller = sys._getframe(1)
    names = {**caller.f_globals, **caller.f_locals, "_call": (_LEX, arguments, options)}
    lexer = eval("_call[0](*_call[1], **_call[2])", names)
    lexer.__class__ = RuleLexer
    ignored, masters = lexer.lexstateignore, lexer.lexstatere
    warn_of_left_out(*(state_of(masters[name], ignored.get(name, "")).rules for name in masters))
    ply.lex.lexer, ply.lex.token, ply.lex.input = lexer, lexer.token, lexer.input  # yacc's default.
    return lexer
