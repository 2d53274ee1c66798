"""For PLY: faster lexers from the same `t_` rules, or a generated one for `ply.yacc`.

PLY is imported only when one of its names is needed, since `install` may be given another copy.
"""

from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from lexgen.adapters._known_loops import has_known_loop
from lexgen.adapters._patching import patch
from lexgen.adapters._ply_rules import attributes
from lexgen.errors.extras import needing

if TYPE_CHECKING:
    from ply.lex import TOKEN

    from lexgen.adapters._ply_generated import Lexer
    from lexgen.adapters._ply_lex import lex

    __all__ = ["TOKEN", "Lexer", "install", "lex"]

_HOMES = {"Lexer": "lexgen.adapters._ply_generated", "lex": "lexgen.adapters._ply_lex"}


def install(module: ModuleType | None = None) -> AbstractContextManager[object]:
    """Make every lexer of `ply.lex`, or of a vendored copy of it, match with lexgen.

    Leaving the result in a `with` undoes that.
    """
    module = module or _ply()
    if not all(hasattr(module, name) for name in ("Lexer", "LexToken", "LexerReflect")):
        raise TypeError(f"expected a module like ply.lex, not {module!r:.80}")
    if not has_known_loop("PLY", module):
        return nullcontext()
    return patch({module.Lexer: attributes(module, logs=True)})


def _ply() -> ModuleType:
    with needing("ply"):
        return import_module("ply.lex")


def __getattr__(name: str) -> Any:
    """All of `ply.lex`, so that this module can be imported in its place, with `*` too."""
    if name == "__all__":
        others = (n for n, value in vars(_ply()).items() if not isinstance(value, ModuleType))
        return sorted({"install", *(other for other in others if not other.startswith("_"))})
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    ply = _ply()
    return getattr(import_module(_HOMES[name]) if name in _HOMES else ply, name)
