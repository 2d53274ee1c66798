"""What the headers of modules say, and so which modules some changed files concern."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from lexgen.automata.dfa import reachable_from
from lexgen.emit.rendering import MARK
from lexgen.errors.diagnostics import Problem
from lexgen.storage import sources
from lexgen.syntax.includes import paths_included_by


def _header_field(module: Path, name: str) -> str | None:
    """A field of a generated module's header. A long one goes on in the next lines."""
    if not module.is_file():
        return None
    with module.open(encoding="utf-8-sig", errors="replace") as file:
        first, _, rest = file.read(2000).partition("\n")
    found = re.search(rf"(?ms)^# \| {name}: +(.*?)\n#(?: \| \w+: |\n)", rest)
    return found[1].replace("\n# | ", "") if found and MARK in first else None


def _source_name(module: Path) -> str | None:
    return _header_field(module, "Source") if module.suffix == ".py" else None


def is_minimal(module: Path) -> bool:
    return (_header_field(module, "Regenerate") or "").endswith("--minimal")


def _find(name: str, module: Path) -> Iterator[Path]:
    """Beside the module, elsewhere in the project, or bundled.

    A header gives no folder, so that a module is the same wherever it is generated. The search is
    lazy, and is made only for a changed module whose spec is not beside it.
    """
    yield module.parent / name
    yield from (path for path in _project_files() if path.name == name)
    yield from (path for path in map(Path, sources.bundled().values()) if path.name == name)


def _project_files() -> Iterator[Path]:
    for folder, subfolders, names in os.walk("."):
        subfolders[:] = sorted(sub for sub in subfolders if not sub.startswith("."))
        yield from (Path(folder, name) for name in sorted(names))


def _includers() -> dict[str, list[Path]]:
    """By real path, the project's specs that name a file in `include`. No file says so itself."""
    found = defaultdict(list)
    for spec in (path for path in _project_files() if path.suffix == ".lexgen"):
        with suppress(OSError, Problem):
            for path in paths_included_by(str(spec)) if spec.is_file() else ():
                found[path].append(spec)
    return found


def concerned(changed: Iterable[str], target_of: Callable[[str], Path]) -> dict[Path, str]:
    """By module, its spec. Not every XML or CSV file is a machine, but one with a module is."""
    found: dict[Path, str] = {}
    includers = cache(_includers)

    def above(spec: Path) -> list[Path]:
        return includers().get(os.path.realpath(spec), [])

    for name in changed:
        if source := _source_name(path := Path(name)):
            if spec := next(filter(Path.is_file, _find(source, path)), None):
                found.setdefault(path, str(spec))
        elif _source_name(target_of(name)) == path.name and path.suffix != ".lexgen":
            found[target_of(name)] = name
        elif path.suffix == ".lexgen":
            for spec in sorted(reachable_from([path], above)):
                # A file that is included needs no module of its own.
                if not above(spec) or _source_name(target_of(str(spec))) == spec.name:
                    found[target_of(str(spec))] = str(spec)
    return found
