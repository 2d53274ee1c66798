"""Generates fast, standalone lexers, recognizers and state machines.

The public interface is the `__all__` of this package, of `lexgen.machines` and of the modules in
`lexgen.adapters`. Every other module is internal.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "Diagnostic",
    "SpecError",
    "SpecWarning",
    "check",
    "compile",
    "draw",
    "from_rules",
    "generate",
    "load",
]
__version__ = "0.5.0"

if TYPE_CHECKING:
    from lexgen.errors.diagnostics import Diagnostic, SpecError
    from lexgen.errors.failures import SpecWarning
    from lexgen.library.functions import check, compile, draw, from_rules, generate, load
else:
    # The generator is imported on first use, so that a program with an adapter does not load it.

    def __getattr__(name: str) -> object:
        if name in ("machines", "adapters"):
            return importlib.import_module(f"lexgen.{name}")
        if name in __all__:
            home = "errors.diagnostics" if name[0].isupper() else "library.functions"
            home = "errors.failures" if name == "SpecWarning" else home
            return getattr(importlib.import_module(f"lexgen.{home}"), name)
        raise AttributeError(f"module 'lexgen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
