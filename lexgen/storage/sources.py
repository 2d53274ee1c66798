"""Finding and reading specs and machines. Every start needs this, so it does without pathlib."""

import errno
import os
from functools import cache

from lexgen import limits

StrPath = str | os.PathLike[str]

PACKAGE = os.path.dirname(os.path.dirname(__file__))


@cache
def bundled() -> dict[str, str]:
    """The bundled files by name. A wheel has them inside the package, a checkout beside it."""
    top = os.path.join(PACKAGE, "grammars")
    top = top if os.path.isdir(top) else os.path.join(os.path.dirname(PACKAGE), "grammars")
    return {
        name.removesuffix(ending): os.path.join(folder, name)
        for folder, ending in ((top, ".lexgen"), (os.path.join(top, "machines"), ".xml"))
        for name in sorted(os.listdir(folder))
        if name.endswith(ending)
    }


def locate(path_or_name: StrPath) -> str:
    """A file, or else the bundled one of that name."""
    path = os.fspath(path_or_name)
    if os.path.isfile(path) or not isinstance(path_or_name, str):
        return path
    known = bundled()
    if path.isidentifier() and path not in known and not os.path.exists(path):
        from lexgen.errors.diagnostics import suggest

        hint = suggest(path, known) or "`lexgen list` shows the bundled ones"
        raise FileNotFoundError(errno.ENOENT, f"no such file or bundled name; {hint}", path)
    return known.get(path, path)


def read_bytes(path: StrPath) -> bytes:
    """A file, or enough of it to show that it is past every limit."""
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size or limits.MACHINE_BYTES  # A pipe has no size.
        return file.read(min(size, limits.MACHINE_BYTES) + 1)
