"""For a commit hook: which modules some changed files concern."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lexgen import sources
from lexgen.emit.rendering import MARK

_SOURCE = "# | Source:"


def _source_name(module: Path) -> str | None:
    """What the header of a generated module gives as its source."""
    if module.suffix != ".py" or not module.is_file():
        return None
    with module.open(encoding="utf-8-sig", errors="replace") as file:
        first, *rest = file.read(1000).split("\n")
    lines = (line.removeprefix(_SOURCE).strip() for line in rest if line.startswith(_SOURCE))
    return next(lines, None) if MARK in first else None


def _find(name: str, module: Path) -> Iterator[Path]:
    """Beside the module, elsewhere in the project, or bundled.

    A header gives no folder, so that a module is the same wherever it is generated. The search is
    lazy, and is made only for a changed module whose spec is not beside it.
    """
    yield module.parent / name
    for folder, subfolders, _ in os.walk("."):
        subfolders[:] = sorted(sub for sub in subfolders if not sub.startswith("."))
        yield Path(folder, name)
    yield from (path for path in map(Path, sources.bundled().values()) if path.name == name)


def concerned(changed: Iterable[str], target_of: Callable[[str], Path]) -> dict[Path, str]:
    """By module, its spec. Not every XML or CSV file is a machine, but one with a module is."""
    found: dict[Path, str] = {}
    for name in changed:
        if source := _source_name(path := Path(name)):
            if spec := next(filter(Path.is_file, _find(source, path)), None):
                found.setdefault(path, str(spec))
        elif path.suffix == ".lexgen" or _source_name(target_of(name)) == path.name:
            found[target_of(name)] = name
    return found
