"""Turns generated source into a live module, under a name by which its objects pickle."""

import hashlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, NamedTuple

_PREFIX = "_lexgen_"
_DIGITS, _OLD_DIGITS = 32, 24


class Program(NamedTuple):
    """A module that is ready to run."""

    name: str
    source: str
    code: CodeType


def _name_for(identity: str) -> str:
    """`identity` must not change with lexgen's version, or pickles would not open."""
    return _PREFIX + hashlib.sha256(identity.encode(errors="surrogatepass")).hexdigest()[:_DIGITS]


def program_of(identity: str, source: str) -> Program:
    name = _name_for(identity)
    return Program(name, source, compile(source, f"<lexgen>/{name}.py", "exec", dont_inherit=True))


def execute(identity: str, source: Callable[[], str]) -> ModuleType:
    return sys.modules.get(_name_for(identity)) or run(program_of(identity, source()))


def run(program: Program) -> ModuleType:
    if program.name in sys.modules:
        return sys.modules[program.name]
    module = ModuleType(program.name)
    loader: Any = _SourceLoader(program.source)
    module.__loader__, module.__spec__ = loader, ModuleSpec(program.name, loader)
    exec(program.code, module.__dict__)
    if _OLD_NAMES not in sys.meta_path:
        sys.meta_path.append(_OLD_NAMES)
    return sys.modules.setdefault(program.name, module)


class _SourceLoader:
    """Tracebacks ask it for their lines."""

    def __init__(self, source: str) -> None:
        self.source = source

    def __repr__(self) -> str:
        return "built by lexgen"  # The module's own `repr` shows this.

    def get_source(self, name: str) -> str:
        return self.source


def _latest(name: str, fits: Callable[[ModuleType], bool] = bool) -> Any:
    """A name's value in the newest module in memory that has it and fits."""
    for key, module in reversed(list(sys.modules.items())):
        is_ours = key.startswith(_PREFIX) and len(key) == len(_PREFIX) + _DIGITS
        if is_ours and not name.startswith("__") and hasattr(module, name) and fits(module):
            return getattr(module, name)
    raise AttributeError(f"no spec that has been compiled or loaded fits this pickle's {name}")


def _unpickle(kind: str, length: int, message: str | None, text: str | bytes, *place: int) -> Any:
    def score(module: ModuleType) -> int:
        if kind not in module.KINDS or type(text) is not module._Text or hasattr(module, "Hooks"):
            return 0
        return 2 if module.recognize(text[:length]) == kind else 1

    try:
        make = _latest("_unpickle", lambda module: score(module) == 2)
    except AttributeError:
        make = _latest("_unpickle", lambda module: score(module) == 1)
    return make(kind, length, message, text, *place)


class _OldNames:
    """Stands in for the modules of the first release, whose names were hashes of their whole
    source.

    Such a name no longer tells its spec, so a token goes to the newest module that could make it.
    """

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        is_old = name.startswith(_PREFIX) and len(name) == len(_PREFIX) + _OLD_DIGITS
        loader: Any = self
        return ModuleSpec(name, loader) if is_old else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(_unpickle=_unpickle, __getattr__=_latest)


_OLD_NAMES = _OldNames()
