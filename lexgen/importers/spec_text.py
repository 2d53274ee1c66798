"""The text of an imported spec, with the hooks that it needs and the notes on it."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from lexgen.errors.failures import Failure
from lexgen.importers.code import OPAQUE
from lexgen.importers.names import spec_name
from lexgen.patterns.rules import MAIN, Action, Change
from lexgen.patterns.tree import Pattern
from lexgen.text.quoting import first_few, visible

_MOST_NAMED = 8
# What says nothing about a piece of code.
_COMMON_WORDS = (
    r"(?i)if|else|for|while|return|def|self|this|int|char|const|yy(?:text|leng|lval)|.|t_\w+"
)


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
    sources: tuple[str, ...]
    task: str
    code: str
    is_guard: bool

    @property
    def source(self) -> str:
        return first_few(self.sources, _MOST_NAMED)


class _Line(NamedTuple):
    """With an action, it is a rule, and `text` is its pattern."""

    margin: str
    text: str
    source: str = ""
    action: Action | None = None


def code_lines(code: str) -> tuple[str, ...]:
    """Some code, with the margin of its later lines removed, and nothing in it unprintable."""
    first, _, rest = code.strip().expandtabs(4).partition("\n")
    lines = [first, *textwrap.dedent(rest).split("\n")]
    return tuple(visible(line.rstrip()) for line in lines if line.strip())


def wrapped(names: str) -> list[str]:
    return textwrap.wrap(names, 88, break_long_words=False)


def net_changes(changes: Sequence[Change]) -> tuple[Change, ...]:
    """Without a push that is popped at once, which a spec refuses."""
    kept: list[Change] = []
    for change in changes:
        if change.word == "pop" and kept and kept[-1].word == "push":
            kept.pop()
        else:
            kept.append(change)
    return tuple(kept)


def _shared_name(hook: Hook) -> str:
    """A hook of several rules is named after its code."""
    words = re.findall(r"(?a)\b[A-Za-z_]\w*", re.sub(OPAQUE, " ", hook.code))
    word = next((w for w in words if not re.fullmatch(_COMMON_WORDS, w)), "code")
    return f"{'check' if hook.is_guard else 'run'}_{re.sub('(?<=[a-z])(?=[A-Z])', '_', word)}"


class SpecText:
    def __init__(self, source: str, *settings: str) -> None:
        self.notes: list[str] = []
        self.left_behind: dict[str, None] = {}  # The kinds whose values the original sets.
        self.recovery = ""  # The original's function that goes on after bad input.
        self._hooks: list[Hook] = []  # Until the text is whole, a rule knows its hook by number.
        self._head = [f"# Imported by lexgen from {visible(source)}.", *settings]
        self._lines: list[_Line] = []
        self._declared: dict[str, None] = {}
        self._margin = ""

    @property
    def hooks(self) -> dict[str, Hook]:
        named: dict[str, Hook] = {}
        for hook in self._hooks:
            wanted = _shared_name(hook) if hook.sources[1:] else hook.name
            first = re.sub(r"(?a)\W+", "_", wanted).lower()
            name = next(
                n for n in chain([first], map(f"{first}_{{}}".format, count(2))) if n not in named
            )
            named[name] = hook._replace(name=name)
        return named

    def _with_fragments(self, patterns: list[str]) -> tuple[list[str], list[str]]:
        """Some definitions, and the rules' patterns as they are written with those."""
        return [], patterns

    def _all_lines(self) -> list[tuple[str, str]]:
        """Each with the source of its rule."""
        ruled = {line.action.kind for line in self._lines if line.action}
        kinds = " ".join(kind for kind in self._declared if kind not in ruled)
        declarations = (f"kinds {part}" for part in wrapped(kinds))
        fragments, patterns = self._with_fragments([li.text for li in self._lines if li.action])
        lines = [(line, "") for line in (*self._head, *declarations, "", *fragments)]
        names, waiting = list(self.hooks), iter(patterns)
        for margin, text, source, action in self._lines:
            if action:
                asks = tuple(ask._replace(hook=names[int(ask.hook)]) for ask in action.asks)
                call = action.call and names[int(action.call)]
                text = replace(action, asks=asks, call=call).spelling(next(waiting))
            lines += (((margin + part).rstrip(), source) for part in text.split("\n"))
        return lines

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line, _ in self._all_lines())

    def source_of(self, line: int) -> str:
        """Where in the original a line of the spec comes from, or else that line."""
        text, source = self._all_lines()[line - 1]
        return source or text.strip()

    def add(self, line: str, source: str = "") -> None:
        self._lines.append(_Line(self._margin, line, source))

    def note(self, subject: str, message: str) -> None:
        """Something that the user should know. It also stands in the spec."""
        if (note := visible(f"{subject}: {message}")) not in self.notes:
            self.notes.append(note)
            for line in textwrap.wrap(note, 94, subsequent_indent="  "):
                self.add(f"# {line}")

    def hook(self, name: str, source: str, task: str, code: str, is_guard: bool = False) -> str:
        """What an action calls the hook for some code. Rules with the same code share one."""
        for number, known in enumerate(self._hooks):
            if (known.task, known.code, known.is_guard) == (task, code, is_guard):
                self._hooks[number] = known._replace(
                    sources=(*dict.fromkeys([*known.sources, source]),)
                )
                return str(number)
        self._hooks.append(Hook(name, (source,), task, code, is_guard))
        return str(len(self._hooks) - 1)

    def call_everywhere(self, hook: str) -> None:
        """Have each rule so far call a hook, unless it has one or is an error."""
        for at, line in enumerate(self._lines):
            if line.action and line.action.error is None and not line.action.call:
                self._lines[at] = line._replace(action=replace(line.action, call=hook))

    def declare(self, kinds: Iterable[str]) -> None:
        """Kinds that hooks may have to give."""
        self._declared |= dict.fromkeys(kinds)

    @contextmanager
    def block(self, heading: str) -> Iterator[None]:
        """With an empty heading, there is none."""
        margin = self._margin
        if heading:
            self.add(f"{heading} {{")
            self._margin += "    "
        yield
        self._margin = margin
        if heading:
            self.add("}")

    def mode(self, name: str) -> AbstractContextManager[None]:
        return self.block("" if name == MAIN else f"\nmode {name}")

    def identifier(self, name: str, taken: tuple[str, ...] = ("ERROR",)) -> str:
        fit = spec_name(name, taken, ())
        self.note_renaming(name, fit)
        return fit

    def note_renaming(self, name: str, fit: str) -> None:
        if fit != name:
            self.note(name, f"a spec cannot have this name, so it is {fit} here")

    def write_rule(
        self, source: str, pattern: str, action: Action, comments: Iterable[str]
    ) -> None:
        for comment in comments:
            self.add(f"# {comment}")
        action = replace(action, changes=net_changes(action.changes))
        self._lines.append(_Line(self._margin, pattern, source, action))
