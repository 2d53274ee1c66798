"""Finding, reading and writing the files that lexgen works on."""

import errno
import os
import secrets
import shutil
from pathlib import Path

from lexgen import limits
from lexgen.diagnostics import Diagnostic, Source, SpecError, suggest

StrPath = str | os.PathLike[str]

_PACKAGE = Path(__file__).parent


def bundled() -> dict[str, Path]:
    """The bundled files by name. A wheel has them inside the package, a checkout beside it."""
    folder = _PACKAGE / "grammars"
    folder = folder if folder.is_dir() else _PACKAGE.parent / "grammars"
    paths = [*sorted(folder.glob("*.lexgen")), *sorted(folder.glob("machines/*.xml"))]
    return {path.stem: path for path in paths}


def locate(path_or_name: StrPath) -> Path:
    """A file, or else the bundled one of that name."""
    path = Path(path_or_name)
    if path.is_file() or not isinstance(path_or_name, str):
        return path
    known = bundled()
    if path_or_name in known:
        return known[path_or_name]
    if not path.exists() and path_or_name.isidentifier():
        hint = suggest(path_or_name, known) or "`lexgen list` shows the bundled ones"
        raise FileNotFoundError(errno.ENOENT, f"no such file or bundled name; {hint}", path_or_name)
    return path


def decode(name: str, data: bytes) -> Source:
    try:
        return Source.of(name, data.decode())
    except UnicodeDecodeError as error:
        before = Source.of(name, data[: error.start].decode())
        message = f"byte 0x{data[error.start]:02x} is not UTF-8; save the file as UTF-8"
        diagnostic = Diagnostic("error", "encoding", message, *before.span(len(before.text)))
        raise SpecError([diagnostic], Source(name, "")) from None


def read_bytes(path: Path) -> bytes:
    """A file, or enough of it to show that it is past every limit."""
    with path.open("rb") as file:
        return file.read(limits.MACHINE_BYTES + 1)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
