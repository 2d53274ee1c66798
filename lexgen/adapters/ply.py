"""For PLY: a faster lexer from the same `t_` rules, or a generated one for `ply.yacc`."""

import re
import sys
from typing import Any

from lexgen.extras import needing

with needing("ply"):
    import ply.lex as _ply
    from ply.lex import TOKEN

    from lexgen.adapters._ply_generated import Lexer

__all__ = ["TOKEN", "Lexer", "lex"]


def lex(
    module: Any = None,
    object: Any = None,
    debug: bool = False,
    optimize: bool = False,
    lextab: Any = "lextab",
    reflags: int = int(re.VERBOSE),
    nowarn: bool = False,
    outputdir: str | None = None,
    debuglog: Any = None,
    errorlog: Any = None,
) -> Any:
    """`ply.lex.lex`, with the same rules and the same tokens, but matched by lexgen's automaton."""
    from lexgen.adapters._ply_rules import RuleLexer

    arguments = (
        module,
        object,
        debug,
        optimize,
        lextab,
        reflags,
        nowarn,
        outputdir,
        debuglog,
        errorlog,
    )
    # Given no module, PLY takes the rules from its caller's frame, and only `eval` can make a frame
    # with the names of ours. As a module they would be sorted, and rules that tie would swap
    # places.
    caller = sys._getframe(1)
    names = {**caller.f_globals, **caller.f_locals, "_lex": _ply.lex, "_arguments": arguments}
    lexer = RuleLexer(eval("_lex(*_arguments)", names))
    _ply.lexer, _ply.token, _ply.input = lexer, lexer.token, lexer.input  # yacc's default.
    return lexer


def __getattr__(name: str) -> Any:
    """The rest of `ply.lex`, such as LexError, so that this module can be imported in its place."""
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_ply, name)
