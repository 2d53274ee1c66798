"""Opens a file of data as the ending of its name says."""

import importlib
import os
import zlib
from collections.abc import Iterator

from lexgen.cli import reading

_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_WORKBOOK = "is a workbook; save the sheet as CSV"
_OTHER_FORMATS = {
    ".parquet": "is a Parquet file; give its column to lexgen.adapters.arrow, or export it as CSV",
    ".zip": "is an archive; unpack it, or pipe one file in with `unzip -p`",
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], _WORKBOOK),
}


def exported_bytes(name: str) -> Iterator[bytes]:
    ending = os.path.splitext(name)[1].lower()
    if ending in _OTHER_FORMATS:
        raise reading.Undecodable(f"{name} {_OTHER_FORMATS[ending]}")
    if ending not in _MODULES:
        yield from reading.byte_chunks(name)
        return
    module = importlib.import_module(_MODULES[ending])
    with module.open(name) as file:
        try:
            yield from iter(lambda: file.read(reading.CHUNK), b"")
        except (OSError, EOFError, zlib.error, getattr(module, "LZMAError", OSError)) as error:
            raise reading.Undecodable(f"{name} cannot be unpacked: {error}") from None
