"""What has been built, kept on disk. Whatever goes wrong here may cost only time.

An entry is executed, so it is used only from a folder and a file that no one else can write to.
Every start needs this, so it imports little: `platformdirs` would take longer than a whole hit.
"""

import hashlib
import marshal
import os
import sys
import warnings
from contextlib import suppress
from functools import cache
from typing import Any

from lexgen import limits
from lexgen.storage.sources import PACKAGE

_ENDING = ".lexgen-cache"  # No other file in the folder is ever touched.
_DIGEST = 32
_CODE = (".py", ".pyc", ".lark", ".jinja", ".txt", ".h")
_allowance = 0  # How many bytes may be stored before the folder is looked through again.


def key_of(*inputs: Any) -> str:
    """From all that a result depends on, as texts, bytes, numbers and tuples of them."""
    return hashlib.sha256(marshal.dumps(inputs, 2)).hexdigest()  # Later versions note sharing.


@cache
def _own_code() -> bytes:
    """A digest of what else every result depends on: lexgen's files, and the interpreter."""
    digest = hashlib.sha256(f"{sys.version} {sys.flags.optimize}".encode())
    os.listdir(PACKAGE)  # In an archive this fails, where `walk` would find nothing.
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(_CODE)):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(name.encode() + b"\0" + file.readall())
    return digest.digest()


def _folder() -> str:
    if chosen := os.environ.get("LEXGEN_CACHE_DIR"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
        return os.path.join(base, "lexgen", "Cache")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Caches/lexgen")
    base = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "lexgen")


def _is_private(status: os.stat_result) -> bool:
    """On Windows these bits say nothing, and the user's profile is private as it is."""
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


@cache
def _warn_once_of(folder: str) -> None:
    message = (
        f"lexgen: the cache in {folder} is not used, since others could write to it, so every "
        "start builds afresh; name a folder of your own with the mode 700 in LEXGEN_CACHE_DIR"
    )
    warnings.warn(message, RuntimeWarning, stacklevel=1)


def is_on() -> bool:
    return os.environ.get("LEXGEN_NO_CACHE", "") in ("", "0")


def _place(key: str, create: bool) -> tuple[str, bytes]:
    """An entry's path, and the seed of its checksum. Raises OSError if there is to be no cache."""
    folder = _folder()
    if not is_on() or not os.path.isabs(folder):
        raise PermissionError
    if create:
        os.makedirs(folder, 0o700, exist_ok=True)
    if not _is_private(os.stat(folder)):
        _warn_once_of(folder)
        raise PermissionError
    seed = hashlib.sha256(_own_code() + key.encode()).digest()
    return os.path.join(folder, seed.hex() + _ENDING), seed


def fetch(key: str) -> Any:
    """What was stored, or None."""
    with suppress(OSError):
        path, seed = _place(key, create=False)
        with open(path, "rb") as file:
            if not _is_private(os.fstat(file.fileno())):
                return None
            checksum, payload = file.read(_DIGEST), file.read()
        if hashlib.sha256(seed + payload).digest() == checksum:
            with suppress(OSError):
                os.utime(path)  # What is in use is the last to go.
            return marshal.loads(payload)
    return None


def store(key: str, value: Any) -> None:
    """Keep anything that `marshal` takes. Of processes that race, the last one's entry stays."""
    with suppress(OSError):
        path, seed = _place(key, create=True)
        payload = marshal.dumps(value)
        if len(payload) > limits.CACHE_BYTES // 4:
            return
        draft = f"{path}.{os.urandom(8).hex()}{_ENDING}"
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(hashlib.sha256(seed + payload).digest() + payload)
            os.replace(draft, path)
        except OSError:
            os.remove(draft)
        _trim(os.path.dirname(path), len(payload))


def _trim(folder: str, added: int) -> None:
    """Remove the entries that have been unused for longest, at first and then now and again."""
    global _allowance
    _allowance -= max(added, limits.CACHE_BYTES // limits.CACHE_ENTRIES)
    if _allowance > 0:
        return
    _allowance = limits.CACHE_BYTES // 64
    entries = []
    for entry in os.scandir(folder):
        with suppress(OSError):  # Another process may be trimming too.
            if entry.name.endswith(_ENDING):
                entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    room = limits.CACHE_BYTES
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True)):
        room -= size
        if room < 0 or count >= limits.CACHE_ENTRIES:
            with suppress(OSError):
                os.remove(path)
