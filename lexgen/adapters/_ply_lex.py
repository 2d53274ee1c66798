"""`lex`, for a program that imports the adapter in the place of `ply.lex`."""

import sys
from collections.abc import Callable
from functools import partial, wraps
from types import FrameType
from typing import Any

import ply.lex

from lexgen.adapters._known_loops import has_known_loop
from lexgen.adapters._ply_rules import attributes, state_of
from lexgen.matching.lazy_rules import warn_of_left_out

_LEX = ply.lex.lex  # Taken now, since `lex` may be put in its place.

RuleLexer = type(
    "RuleLexer", (ply.lex.Lexer,), {"__module__": __name__, **attributes(ply.lex, False)}
)


@wraps(_LEX, assigned=(), updated=())  # For its signature, which differs between copies of PLY.
def lex(*arguments: Any, **options: Any) -> Any:
    """`ply.lex.lex`, with the same rules and the same tokens, but matched by lexgen's automaton."""
    lexer = _call_as_if_from(sys._getframe(1), partial(_LEX, *arguments, **options))
    if has_known_loop("PLY", ply.lex):
        lexer.__class__ = RuleLexer
        ignored, masters = lexer.lexstateignore, lexer.lexstatere
        states = (state_of(masters[name], ignored.get(name, "")) for name in masters)
        warn_of_left_out(*(state.rules for state in states))
    ply.lex.lexer, ply.lex.token, ply.lex.input = lexer, lexer.token, lexer.input  # yacc's default.
    return lexer


def _call_as_if_from(caller: FrameType, call: Callable[[], Any]) -> Any:
    """Given no module, PLY takes the rules from the variables of whoever calls it.

    Only `eval` can make a frame that has the variables of another. To pass them as a module would
    not do: PLY sorts a module's names, and rules that tie would change places.
    """
    variables = {**caller.f_globals, **caller.f_locals, "_lexgen_call": call}
    return eval("_lexgen_call()", variables)
