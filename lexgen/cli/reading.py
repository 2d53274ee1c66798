"""The text of a file or of standard input, as it arrives."""

import codecs
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from types import ModuleType
from typing import cast

from lexgen.cli import terminal
from lexgen.cli.progress import progress
from lexgen.errors.failures import Failure
from lexgen.library import loading
from lexgen.storage import sources

STDIN = "<stdin>"
CHUNK = 1 << 16
_GZIP = b"\x1f\x8b\x08"


class Undecodable(Failure):
    pass


def shown_name(name: str) -> str:
    return STDIN if name == "-" else name


def source(argument: str) -> tuple[str, bytes]:
    """The name and the content of the spec or machine that an argument stands for."""
    if argument == "-":
        return STDIN, sys.stdin.buffer.read()
    path = sources.locate(argument)
    return path, sources.read_bytes(path)


def module(name: str, data: bytes, max_states: int) -> ModuleType:
    with progress(f"building {name}"):
        loaded = loading.module_of_file(name, data, max_states)
    for warning in loaded.warnings:
        terminal.show_rendered(warning)
    return loaded.module


def byte_chunks(name: str) -> Iterator[bytes]:
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        # Not `os.read`, which would bypass Python's decoding of the console on Windows.
        while chunk := cast(io.BufferedReader, file).read1(CHUNK):
            yield chunk
            sys.stdout.flush()  # The next read may wait on a pipe.


def text_chunks(
    name: str, encoding: str | None = None, data: Iterable[bytes] | None = None
) -> Iterator[str]:
    """The text comes without a BOM. `encoding` is that of a command that has the option."""
    hint = "; name its encoding with --encoding" if encoding else ""
    encoding = encoding or "utf-8"
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise Failure(f"{encoding} is no text encoding") from None
    decoder, size, bom = codecs.getincrementaldecoder(encoding)(), 0, "\ufeff"
    try:
        for chunk in chain(data or byte_chunks(name), [b""]):
            if not size and chunk.startswith(_GZIP):
                pipe = "pipe it in, as in `gzip -dc FILE | lexgen ...`"
                raise Undecodable(f"{shown_name(name)} is compressed with gzip; {pipe}")
            size += len(chunk)
            if text := decoder.decode(chunk, final=not chunk):
                yield text.removeprefix(bom)
                bom = ""
    except UnicodeError as error:
        place = ""
        if isinstance(error, UnicodeDecodeError):
            place = f" at byte {size - len(error.object) + error.start}"
        raise Undecodable(f"{shown_name(name)} is not {encoding} text{place}{hint}") from None


def line_blocks(chunks: Iterable[str]) -> Iterator[str]:
    """Whole lines, each with LF at its end, as many as have arrived."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending: list[str] = []
    for chunk in chunks:
        lines, end, rest = newlines.decode(chunk).rpartition("\n")
        if end:
            yield "".join([*pending, lines, end])
            pending.clear()
        pending.append(rest)
    if rest := "".join(pending) + newlines.decode("", final=True):
        yield rest.removesuffix("\n") + "\n"


def line_batches(chunks: Iterable[str]) -> Iterator[list[str]]:
    return (block[:-1].split("\n") for block in line_blocks(chunks))
