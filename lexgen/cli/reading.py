"""The text of a file or of standard input, as it arrives."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain

from lexgen.cli.terminal import Failure

STDIN = "<stdin>"


def shown_name(name: str) -> str:
    return STDIN if name == "-" else name


def byte_chunks(name: str) -> Iterator[bytes]:
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        while chunk := os.read(file.fileno(), 1 << 16):
            yield chunk
            sys.stdout.flush()  # The next read may wait on a pipe.


def text_chunks(name: str, encoding: str = "utf-8") -> Iterator[str]:
    """UTF-8 comes without the BOM that some editors write."""
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise Failure(f"{encoding} is no text encoding") from None
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    decoder, size = codecs.getincrementaldecoder("utf-8-sig" if is_utf8 else encoding)(), 0
    try:
        for chunk in chain(byte_chunks(name), [b""]):
            size += len(chunk)
            yield decoder.decode(chunk, final=not chunk)
    except UnicodeError as error:
        place = ""
        if isinstance(error, UnicodeDecodeError):
            place = f" at byte {size - len(error.object) + error.start}"
        raise Failure(f"{shown_name(name)} is not {encoding} text{place}") from None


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
