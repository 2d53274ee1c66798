"""How the command line speaks: results on standard output, all else on standard error."""

import json
import math
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

import click

import lexgen
from lexgen.text.quoting import cells, visible

if TYPE_CHECKING:  # A call that has nothing to report starts sooner without them.
    from lexgen.errors.diagnostics import Diagnostic, Source

NEGATIVE, BAD_CALL = 1, 2

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def _decorated(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, colour: str, stream: TextIO | None = None) -> str:
    return click.style(text, fg=colour, bold=True) if _decorated(stream or sys.stdout) else text


def say(severity: str, message: str) -> None:
    """One line about the call rather than about a place in a file."""
    label = paint(severity, _COLOURS[severity], sys.stderr)
    print(f"lexgen: {label}: {visible(message)}", file=sys.stderr)


@contextmanager
def showing_warnings() -> Iterator[None]:
    """Show Python's warnings as lexgen's own, without a place in its source."""

    def show(message: Warning | str, *place: object) -> None:
        say("warning", str(message).removeprefix("lexgen: "))

    with warnings.catch_warnings():
        warnings.showwarning = show  # type: ignore[assignment]
        yield


def show_rendered(text: str) -> None:
    """Print rendered diagnostics, with their severities and carets in colour."""
    colour = "red"
    for line in text.split("\n"):
        if line.strip() == "^":
            line = paint(line, colour, sys.stderr)
        for severity in () if line.startswith(" ") else _COLOURS:
            if f": {severity}[" in line:
                colour = _COLOURS[severity]
                line = line.replace(
                    f": {severity}[", f": {paint(severity, colour, sys.stderr)}[", 1
                )
                break
        print(line, file=sys.stderr)


def show_diagnostics(diagnostics: Iterable["Diagnostic"], source: "Source") -> None:
    from lexgen.errors.diagnostics import render

    for diagnostic in diagnostics:
        show_rendered(render(diagnostic, source))


def is_interactive() -> bool:
    return sys.stdout.isatty()


def print_row(texts: Iterable[str], widths: Iterable[int]) -> None:
    shown = zip(map(visible, texts), [*widths, 0], strict=False)
    print("  ".join(text + " " * (width - cells(text)) for text, width in shown).rstrip())


def print_table(rows: list[list[str]]) -> None:
    widths = [max(cells(visible(text)) for text in column) for column in zip(*rows, strict=True)]
    for row in rows:
        print_row(row, widths)


def complain(error: BaseException) -> None:
    if isinstance(error, lexgen.SpecError):
        show_rendered(str(error))
    elif isinstance(error, OSError) and error.strerror:
        say("error", f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    else:
        say("error", "out of memory" if isinstance(error, MemoryError) else str(error))


def print_json(**fields: object) -> None:
    print(as_json(**fields))


def _plain(value: bytes | Mapping[str, object]) -> object:
    """Bytes become characters of the same numbers. Infinity, which JSON lacks, becomes a text."""
    if isinstance(value, bytes):
        return value.decode("latin-1")
    return {key: _INFINITIES.get(item, item) for key, item in value.items()}


def as_json(**fields: object) -> str:
    return _ENCODER.encode(fields)


_INFINITIES: dict[object, str] = {math.inf: "1e999", -math.inf: "-1e999"}
_ENCODER = json.JSONEncoder(default=_plain)
