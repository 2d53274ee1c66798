"""Generates fast, standalone lexers, recognizers and state machines.

The public interface is the `__all__` of this package, of `lexgen.machines` and of the modules in
`lexgen.adapters`. Every other module is internal.
"""

from lexgen.diagnostics import Diagnostic, SpecError
from lexgen.library import check, compile, from_rules, generate, load

__all__ = ["Diagnostic", "SpecError", "check", "compile", "from_rules", "generate", "load"]
__version__ = "0.1.0"
