"""What the adapters for generated modules share. Mistakes are caught when one is made."""

import os
from collections.abc import Callable, Collection, Iterable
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


def converted(token: Any, function: Callable[[Any], object], errors: str) -> tuple[str, object]:
    """A token's kind and value. A ValueError is an error at the token, as in `tokenize`."""
    try:
        return token.kind, function(token.text)
    except ValueError as error:
        if errors == "strict":
            raise token.error(str(error)) from error
        return "ERROR", token.text


def hook_options(module: ModuleType, hooks: object) -> dict[str, object]:
    """The option for a module that has hooks. Those that are missing raise TypeError now."""
    if not hasattr(module, "Hooks"):
        return {}
    module.StreamScanner(hooks=hooks)
    return {"hooks": hooks}
