"""Generated modules as other tools expect them. Each adapter alone imports its library."""

import importlib
from types import ModuleType

__all__ = ["arrow", "hypothesis", "lark", "ply", "pygments", "sly"]


def __getattr__(name: str) -> ModuleType:
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
