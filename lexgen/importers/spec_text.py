"""The text of an imported spec, with the hooks that it needs and the notes on it."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from lexgen.errors.failures import Failure
from lexgen.importers.names import spec_name
from lexgen.patterns.rules import MAIN, Action, Change
from lexgen.patterns.tree import Pattern
from lexgen.text.quoting import visible


class CannotImport(Failure):
    pass


class Rule(NamedTuple):
    """`source` is its name or place in the original, and `comments` stand above it."""

    source: str
    pattern: Pattern
    action: Action
    comments: tuple[str, ...] = ()


class Hook(NamedTuple):
    name: str
    source: str
    task: str
    code: str
    is_guard: bool


def code_lines(code: str) -> tuple[str, ...]:
    """Some code, with the margin of its later lines removed, and nothing in it unprintable."""
    first, _, rest = code.strip().expandtabs(4).partition("\n")
    lines = [first, *textwrap.dedent(rest).split("\n")]
    return tuple(visible(line.rstrip()) for line in lines if line.strip())


def net_changes(changes: Sequence[Change]) -> tuple[Change, ...]:
    """Without a push that is popped at once, which a spec refuses."""
    kept: list[Change] = []
    for change in changes:
        if change.word == "pop" and kept and kept[-1].word == "push":
            kept.pop()
        else:
            kept.append(change)
    return tuple(kept)


class SpecText:
    def __init__(self, source: str, *settings: str) -> None:
        self.notes: list[str] = []
        self.hooks: dict[str, Hook] = {}
        self._head = [f"# Imported by lexgen from {visible(source)}.", *settings]
        self._lines: list[tuple[str, str]] = []  # Each with the source of its rule.
        self._declared: dict[str, None] = {}
        self._ruled: set[str] = set()
        self._margin = ""

    def _all_lines(self) -> list[tuple[str, str]]:
        kinds = " ".join(kind for kind in self._declared if kind not in self._ruled)
        declarations = (
            f"kinds {line}" for line in textwrap.wrap(kinds, 90, break_long_words=False)
        )
        return [*((line, "") for line in (*self._head, *declarations, "")), *self._lines]

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line, _ in self._all_lines())

    def source_of(self, line: int) -> str:
        """Where in the original a line of the spec comes from, or else that line."""
        text, source = self._all_lines()[line - 1]
        return source or text.strip()

    def add(self, line: str, source: str = "") -> None:
        self._lines += (((self._margin + part).rstrip(), source) for part in line.split("\n"))

    def note(self, subject: str, message: str) -> None:
        """Something that the user should know, though the tokens are right."""
        if (note := visible(f"{subject}: {message}")) not in self.notes:
            self.notes.append(note)
            for line in textwrap.wrap(note, 94, subsequent_indent="  "):
                self.add(f"# {line}")

    def hook(self, name: str, source: str, task: str, code: str, is_guard: bool = False) -> str:
        """The name of a hook for some code. Rules with the same code share one."""
        for known in self.hooks.values():
            if (known.task, known.code, known.is_guard) == (task, code, is_guard):
                return known.name
        first = name = re.sub(r"(?a)\W+", "_", name).lower()
        for number in range(2, len(self.hooks) + 3):
            name = f"{first}_{number}" if name in self.hooks else name
        self.hooks[name] = Hook(name, source, task, code, is_guard)
        return name

    def declare(self, kinds: Iterable[str]) -> None:
        """Kinds that hooks may have to give."""
        self._declared |= dict.fromkeys(kinds)

    @contextmanager
    def mode(self, name: str) -> Iterator[None]:
        if name != MAIN:
            self.add(f"\nmode {name} {{")
            self._margin = "    "
        yield
        self._margin = ""
        if name != MAIN:
            self.add("}")

    def identifier(self, name: str, taken: tuple[str, ...] = ("ERROR",)) -> str:
        if (fit := spec_name(name, taken, ())) != name:
            self.note(name, f"a spec cannot have this name, so it is {fit} here")
        return fit

    def write_rule(
        self, source: str, pattern: str, action: Action, comments: Iterable[str]
    ) -> None:
        for comment in comments:
            self.add(f"# {comment}")
        self._ruled.add(action.kind)
        self.add(replace(action, changes=net_changes(action.changes)).spelling(pattern), source)
