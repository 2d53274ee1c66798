"""For `Lark(..., parser="lalr")`: faster lexers for any grammar, or a generated one."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType

from lexgen.adapters._known_loops import has_known_loop
from lexgen.adapters._patching import patch
from lexgen.errors.extras import needing

with needing("lark"):
    from lark import lexer

__all__ = ["install", "lexer_class", "plugins"]

plugins: dict[str, type]  # For `Lark(..., _plugins=plugins)`. `__getattr__` makes it.


def install() -> AbstractContextManager[object]:
    """Make lark's basic and contextual lexers match with lexgen.

    Leaving the result in a `with` undoes that.
    """
    if not has_known_loop("lark", lexer):
        return nullcontext()
    from lexgen.adapters._lark_plugins import REPLACEMENTS

    return patch(REPLACEMENTS)


def lexer_class(
    module: ModuleType, names: Mapping[str, str] | None = None, *, hooks: object = None
) -> type[lexer.Lexer]:
    """A lexer class whose terminals are the module's kinds. The grammar `%declare`s them.

    `names` gives some kinds another terminal name, such as one with a leading `_` for lark to drop.
    """
    with needing("lark", version="1.3"):
        from lark.lexer import TextSlice  # type: ignore[attr-defined]  # noqa: F401
    from lexgen.adapters._lark_generated import generated_lexer

    return generated_lexer(module, dict(names or {}), hooks)


def __getattr__(name: str) -> dict[str, type]:
    if name != "plugins":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if not has_known_loop("lark", lexer):
        return {}
    from lexgen.adapters._lark_plugins import PLUGINS

    return PLUGINS
