"""Runs a module, to find the lexer of PLY or SLY that it really builds."""

import importlib
import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from lexgen.importers.python.outside import outside_code
from lexgen.importers.python.ply import as_written, from_ply
from lexgen.importers.python.sly import from_sly, is_sly_lexer
from lexgen.importers.spec_text import CannotImport, SpecText

_DOUBT = "no lexer could be built, so rules and flags that are set at run time may be missing"


@contextmanager
def _watching() -> Iterator[list[Any]]:
    """Collects the rules of each lexer that is built. A patch would miss vendored copies."""
    built: list[Any] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code.co_qualname == "LexerReflect.get_all":
            built.append(frame.f_locals["self"])

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        with redirect_stdout(sys.stderr):
            yield built
    finally:
        sys.setprofile(previous)


def _dotted_name(path: Path) -> str:
    parts = [path.stem]
    for folder in path.resolve().parents:
        if not (folder / "__init__.py").exists() and parts[1:]:
            break
        parts.insert(0, folder.name)
    return ".".join(parts)


def _run_file(path: Path) -> ModuleType:
    """The module stays in `sys.modules`, where PLY looks for that of a class."""
    name = path.stem
    while name in sys.modules:
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path.resolve())
    exec(compile(path.read_bytes(), module.__file__, "exec", dont_inherit=True), vars(module))
    return module


def _run(place: str) -> dict[str, Any]:
    is_file = place.endswith(".py")
    sys.path.insert(0, str(Path(place).parent) if is_file else "")
    try:
        return vars(_run_file(Path(place)) if is_file else importlib.import_module(place))
    except (Exception, SystemExit) as error:
        message = f"importing {place} failed: {type(error).__name__}: {error}"
        if is_file and "relative import" in str(error):
            name = _dotted_name(Path(place))
            message += f"; in the folder above its package, give its dotted name, {name}"
        raise CannotImport(message) from None


def _build(cls: type, built: list[Any]) -> object:
    """An instance with its lexer, made in the usual ways, with None for any argument."""
    instance: object = cls
    try:
        needed = (p for p in inspect.signature(cls).parameters.values() if p.default is p.empty)
        instance = cls(**{p.name: None for p in needed if "VAR" not in p.kind.name})
        if not built and callable(build := getattr(instance, "build", None)):
            build()
    except (Exception, SystemExit):
        pass
    return instance


def _may_set_rules(names: dict[str, Any]) -> bool:
    constants = (getattr(getattr(v, "__code__", None), "co_consts", ()) for v in names.values())
    return any("'reflags'" in repr(found) or "'t_" in repr(found) for found in constants)


def _refuse_antlr(place: str, source: bytes) -> None:
    if re.search(rb"(?m)^# Generated from .* by ANTLR|^from antlr4 import \*", source):
        raise CannotImport(f"ANTLR has generated {place}; import its .g4 file")


def from_python(place: str, owner: str, source: str) -> SpecText:
    """`place` is a file or a module, and `owner` a class in it or empty."""
    if place.endswith(".py"):  # Before it runs, since ANTLR's runtime may not be installed.
        _refuse_antlr(place, Path(place).read_bytes())
    with _watching() as built:
        names = _run(place)
    if file := names.get("__file__"):
        _refuse_antlr(place, Path(file).read_bytes())
    if owner and owner not in names:
        raise CannotImport(f"{place} has no class {owner}")
    own = [v for v in names.values() if is_sly_lexer(v) and v.__module__ == names["__name__"]]
    if is_sly_lexer(names.get(owner)) or (own and not owner):
        if not owner and own[1:]:
            raise CannotImport(
                f"{place} has several lexers; add the first as in :{own[0].__name__}"
            )
        return from_sly(names[owner] if owner else own[0], names, source)
    module = sys.modules.get(names["__name__"])
    if not owner:
        mine = [
            r for r in built if names["__name__"] in map(r.ldict.get, ("__name__", "__module__"))
        ]
        mine = mine or [r for r in built if r.ldict.get("tokens") is names.get("tokens")]
        doubt = _DOUBT if _may_set_rules(names) else None
        return _from_built(mine, names, source, doubt, module)
    cls = instance = names[owner]
    mine = [r for r in built if r.ldict.get("__class__") is cls]
    if not mine and isinstance(cls, type):
        with _watching() as mine:
            instance = _build(cls, mine)
    members = {name: getattr(instance, name, None) for name in dir(instance)}
    could_differ = _may_set_rules(members) or (instance is cls and inspect.isfunction(cls.__init__))
    return _from_built(mine, members, source, _DOUBT if could_differ else None, module)


def _from_built(
    built: list[Any],
    names: dict[str, Any],
    source: str,
    doubt: str | None,
    module: ModuleType | None,
) -> SpecText:
    if built:
        is_one = len({(tuple(r.toknames), r.reflags, repr(r.strsym)) for r in built}) == 1
        doubt = None if is_one else "it builds several lexers"
    rules = built[0] if built else as_written(names)
    return from_ply(rules, source, doubt, outside_code(module, rules.ldict))
