"""Mistakes that are caught when an adapter is made, and not in the middle of a parse."""

from collections.abc import Collection, Iterable
from types import ModuleType

from lexgen.diagnostics import suggest
from lexgen.patterns.quoting import clip


def check_kinds(kinds: Iterable[str], known: Collection[str]) -> None:
    for kind in kinds:
        if kind not in known:
            hint = suggest(str(kind), known) or f"the kinds are {clip(', '.join(known), 200)}"
            raise ValueError(f"there is no kind {kind!r}; {hint}")


def check_lexer(module: ModuleType, kinds: Iterable[str]) -> None:
    if not (hasattr(module, "Scanner") and hasattr(module, "KINDS")):
        raise TypeError(f"expected a generated lexer module, not {clip(repr(module), 80)}")
    check_kinds(kinds, module.KINDS)
