"""Decoding and writing the files that lexgen works on."""

import secrets
import shutil
from pathlib import Path

from lexgen.errors.diagnostics import Source, SpecError


def decode(name: str, data: bytes) -> Source:
    try:
        return Source.of(name, data.decode())
    except UnicodeDecodeError as error:
        before = Source.of(name, data[: error.start].decode())
        message = f"byte 0x{data[error.start]:02x} is not UTF-8; save the file as UTF-8"
        diagnostic = before.diagnostic("error", "encoding", message, len(before.text))
        raise SpecError([diagnostic], Source(name, "")) from None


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
