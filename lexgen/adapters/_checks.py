"""Mistakes that are caught when an adapter is made, and not in the middle of a parse."""

import os
from collections.abc import Collection, Iterable
from types import ModuleType

StrPath = str | os.PathLike[str]


def check_kinds(kinds: Iterable[str], names: Collection[str]) -> None:
    for kind in kinds:
        if kind not in names:
            from lexgen.diagnostics import suggest  # Importing these would slow every start.
            from lexgen.text.quoting import clip

            hint = suggest(str(kind), names) or f"the kinds are {clip(', '.join(names), 200)}"
            raise ValueError(f"there is no kind {kind!r}; {hint}")


def check_lexer(module: ModuleType, kinds: Iterable[str]) -> None:
    if not (hasattr(module, "Scanner") and hasattr(module, "KINDS")):
        raise TypeError(f"expected a generated lexer module, not {module!r:.80}")
    check_kinds(kinds, module.KINDS)


def scan_options(errors: str, filename: StrPath | None) -> dict[str, object]:
    """Modules of the first release take no `filename`."""
    return {"errors": errors} if filename is None else {"errors": errors, "filename": filename}
