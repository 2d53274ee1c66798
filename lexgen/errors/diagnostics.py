"""What lexgen has to say about a file, and the one place where it is put into words."""

import difflib
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from lexgen import limits
from lexgen.errors.failures import BadChoice
from lexgen.text.quoting import clip, point_at, quote, visible

Severity = Literal["error", "warning", "note"]
Example = str | bytes | tuple[str, ...]

_NEIGHBOURS = 20  # On each side in alphabetical order.


class Span(NamedTuple):
    """A place in a file. Both numbers count from 1."""

    line: int = 1
    column: int = 1


@dataclass(frozen=True)
class Diagnostic:
    """One error, warning or note.

    `example` is an input that shows it: a text, or for a machine a tuple of symbols.
    """

    severity: Severity
    code: str
    message: str
    line: int = 1
    column: int = 1
    example: Example | None = None
    hint: str | None = None
    file: str | None = None


def in_file_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda found: (found.file or "", found.line, found.column))


@dataclass(frozen=True)
class Source:
    """The text of a file, with LF for every line end.

    The files that a spec includes are added as they are read. Their offsets follow on from its own,
    so that one number tells a place in any of them.
    """

    name: str
    text: str
    base: int = 0
    included: list["Source"] = field(default_factory=list, compare=False)
    # Each path by which a file was included, with the real path that it led to and the text.
    routes: dict[str, tuple[str, str]] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, name: str, text: str) -> "Source":
        return cls(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    @property
    def size(self) -> int:
        """With all that has been included."""
        last = self.included[-1] if self.included else self
        return last.base + len(last.text)

    def include(self, other: "Source") -> "Source":
        self.included.append(Source(other.name, other.text, self.size + 1))
        return self.included[-1]

    def file_at(self, offset: int) -> "Source":
        count = bisect_right(self.included, offset, key=lambda file: file.base)
        return self.included[count - 1] if count else self

    def span(self, offset: int) -> Span:
        file = self.file_at(offset)
        line = bisect_right(file._line_starts, offset - file.base)
        return Span(line, offset - file.base - file._line_starts[line - 1] + 1)

    def cite(self, offset: int) -> str:
        """A place, for a message about another one."""
        line = self.span(offset).line
        return f"{self.file_at(offset).name}:{line}" if self.included else f"line {line}"

    def diagnostic(
        self, severity: Severity, code: str, message: str, place: int | Span,
        hint: str | None = None, example: Example | None = None,
    ) -> Diagnostic:  # fmt: skip
        file, span = (
            (self, place) if isinstance(place, Span) else (self.file_at(place), self.span(place))
        )
        return Diagnostic(severity, code, message, *span, example, hint, file.name)


class SpecError(ValueError):
    """A bad spec or machine file. `diagnostics` holds every error that one run could find."""

    def __init__(self, diagnostics: Iterable[Diagnostic], source: Source) -> None:
        self.diagnostics = in_file_order(diagnostics)
        self._source = source
        super().__init__(self.diagnostics, source)

    def __str__(self) -> str:
        return "\n".join(rendered(self.diagnostics, self._source))


class Problem(Exception):
    """An error that ends the work on one statement. `place` is an offset or a span."""

    def __init__(self, code: str, message: str, place: int | Span, hint: str | None = None) -> None:
        super().__init__(code, message, place, hint)
        self.code, self.message, self.place, self.hint = code, message, place, hint


class Report:
    """Collects the errors of one file, so that one run shows them all."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._errors: dict[Diagnostic, None] = {}

    def add(self, problem: Problem) -> None:
        error = self.source.diagnostic(
            "error", problem.code, problem.message, problem.place, problem.hint
        )
        self._errors[error] = None
        if len(self._errors) >= limits.ERRORS:
            self.raise_errors()

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Record a problem that the block raises, and go on after the block."""
        try:
            yield
        except Problem as problem:
            self.add(problem)

    def raise_errors(self) -> None:
        if self._errors:
            raise SpecError(self._errors, self.source) from None


@contextmanager
def reporting(source: Source) -> Iterator[Report]:
    """Turn the problems that a block records or raises into one SpecError."""
    report = Report(source)
    with report.collecting():
        yield report
    report.raise_errors()


def suggest(name: str, names: Iterable[str]) -> str | None:
    """A hint that offers the names nearest to a misspelt one."""
    candidates = list(names)
    if len(candidates) > 1000:  # To compare with each of so many would take seconds.
        candidates.sort()
        places = {bisect_right(candidates, form) for form in (name, name.upper(), name.lower())}
        spans = (candidates[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS] for at in sorted(places))
        candidates = [other for span in spans for other in span]
    by_folded = {other.lower(): other for other in candidates}
    near = difflib.get_close_matches(name.lower(), by_folded, n=2)
    return f"did you mean {' or '.join(by_folded[other] for other in near)}?" if near else None


def choose(noun: str, name: str, names: Collection[str]) -> str:
    """The name of a spec's mode or kind, if it is one."""
    if name not in names:
        hint = suggest(name, names) or f"choose from {clip(', '.join(names), 200)}"
        raise BadChoice(f"the spec has no {noun} {name}; {hint}")
    return name


def show_example(example: Example) -> str:
    if isinstance(example, tuple):
        return " ".join(map(quote, example)) or "no input at all"
    return repr(example) if isinstance(example, bytes) else quote(example)


def render(diagnostic: Diagnostic, source: Source) -> str:
    """`file:line:column: severity[code]: message`, then the line, a caret, example and hint."""
    source = next((file for file in source.included if file.name == diagnostic.file), source)
    place = f"{source.name}:{diagnostic.line}:{diagnostic.column}"
    lines = [f"{place}: {diagnostic.severity}[{diagnostic.code}]: {diagnostic.message}"]
    if diagnostic.line <= len(source.lines) and (line := source.lines[diagnostic.line - 1]):
        lines += ["    " + part for part in point_at(line, diagnostic.column - 1)]
    if diagnostic.example is not None:
        lines.append(f"  example: {show_example(diagnostic.example)}")
    if diagnostic.hint:
        lines.append(f"  hint: {diagnostic.hint}")
    return "\n".join(map(visible, lines))


def rendered(diagnostics: Iterable[Diagnostic], source: Source) -> tuple[str, ...]:
    return tuple(render(diagnostic, source) for diagnostic in diagnostics)
