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
from lexgen.text.quoting import listing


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


def why_stale(old: str, new: str) -> str:
    """From a module as it is, and as it would be written now."""
    if MARK not in old.partition("\n")[0]:
        return "lexgen did not write it, and overwrites it only with --force"
    (version, fields, rules), now = _header(old), _header(new)
    reasons = ["its spec has changed"] * (rules != now[2])
    if version != now[0]:
        reasons.append(f"lexgen {version or 'before 0.5.0'} wrote it, and this is {now[0]}")
    elif fields != now[1] and not reasons:
        is_renamed = fields.partition("\n")[0] != now[1].partition("\n")[0]
        form = "minimal" if "--minimal" in fields else "full"
        reasons.append(
            "it was written from a file of another name" if is_renamed else f"it is a {form} module"
        )
    return listing(reasons, "and") or "it was edited, or another build of lexgen wrote it"


def _header(source: str) -> tuple[str, str, str]:
    """lexgen's version, the fields, and the listing of the spec, however its lines were cut."""
    first, fields, rules, *_ = [*source.split("\n#\n", 3), "", ""]
    version = re.search(rf"{MARK} (\S+)\. ", first)
    return version[1] if version else "", fields, re.sub(r"(?m)^# \||\s", "", rules)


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
        path = Path(name)
        if loop := re.fullmatch(r"_(\w+)_native\.c", path.name):
            path = path.with_name(f"{loop[1]}.py")
        if source := _source_name(path):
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
