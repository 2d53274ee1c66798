"""What the adapters for generated modules share. Mistakes are caught when one is made."""

import os
from collections.abc import Collection, Iterable, Mapping
from types import ModuleType
from typing import Any

StrPath = str | os.PathLike[str]


def check_kinds(kinds: Iterable[str], names: Collection[str]) -> None:
    for kind in kinds:
        if kind not in names:
            from lexgen.errors.diagnostics import suggest  # Importing these would slow every start.
            from lexgen.text.quoting import clip

            hint = suggest(str(kind), names) or f"the kinds are {clip(', '.join(names), 200)}"
            raise ValueError(f"there is no kind {kind!r}; {hint}")


def check_module(module: ModuleType) -> None:
    if not (hasattr(module, "KINDS") and hasattr(module, "recognize")):
        raise TypeError(f"expected a generated recognizer or lexer, not {module!r:.80}")
    if not hasattr(module, "recognize_all"):
        raise TypeError(f"{module.__name__} is from before lexgen 0.3; generate it again")


def check_lexer(module: ModuleType, kinds: Iterable[str]) -> None:
    if not hasattr(module, "Scanner"):
        raise TypeError(f"expected a generated lexer module, not {module!r:.80}")
    check_module(module)
    check_kinds(kinds, module.KINDS)


def scanner_options(
    module: ModuleType, convert: Mapping[str, object] | None, hooks: object, **others: object
) -> dict[str, object]:
    """The keyword arguments of a Scanner. Mistakes in them raise now."""
    check_lexer(module, convert or ())
    if convert and not hasattr(module.Scanner, "expect"):
        raise TypeError(f"{module.__name__} is from before lexgen 0.4; generate it again")
    return others | ({"convert": dict(convert)} if convert else {}) | hook_options(module, hooks)


def pass_refused(scanner: object) -> Any:
    """As in PLY and SLY, a token has been taken even if its value is refused. Gives that token."""
    return getattr(scanner, "_pass_refused", lambda: None)()


def hook_options(module: ModuleType, hooks: object) -> dict[str, object]:
    """The option for a module that has hooks. Those that are missing raise TypeError now."""
    if not hasattr(module, "Hooks"):
        return {}
    module.StreamScanner(hooks=hooks)
    return {"hooks": hooks}
