"""Classes that a function makes for a module, and that pickle as the call that made them."""

import copyreg
import importlib
from collections.abc import Callable
from types import ModuleType
from typing import Any

_Factory = Callable[..., type]


def _make_again(factory: _Factory, module_name: str, *arguments: object) -> type:
    return factory(importlib.import_module(module_name), *arguments)


def _reduce(cls: Any) -> Any:
    # A user's subclass has no call of its own, and is found by its name.
    return (_make_again, cls._call) if "_call" in vars(cls) else cls.__qualname__


def register(metaclass: type) -> None:
    copyreg.pickle(metaclass, _reduce)


def made_by(
    cls: Any, factory: _Factory, module: ModuleType, argument: object, hooks: object
) -> None:
    cls._call = factory, module.__name__, argument, hooks
    cls.__qualname__ = f"lexer_class({module.__name__}, {argument})"  # lark's cache goes by this.
