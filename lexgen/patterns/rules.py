"""A spec as the later passes see it: every name resolved and every rule checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lexgen.patterns.charset import BYTES, UNICODE, CharSet
from lexgen.patterns.quoting import quote
from lexgen.patterns.tree import Lookaround, Pattern, walk

MAIN = "main"
Change = Literal["push", "pop", "goto"]


@dataclass(frozen=True)
class Until:
    """A closing text: `pieces` joined by the match less `before` and `after` characters."""

    pieces: tuple[str, ...]
    before: int = 0
    after: int = 0


@dataclass(frozen=True)
class Action:
    """All that a match of a rule does. Two rules with equal actions look alike to a user."""

    kind: str
    skip: bool = False
    change: Change | None = None
    mode: str | None = None
    more: bool = False
    error: str | None = None
    until: Until | None = None

    def spelling(self, pattern: str) -> str:
        """A rule with this action."""
        clauses = [" ".join(filter(None, [self.change, self.mode])), "more" if self.more else ""]
        clauses += [f"error {quote(self.error)}"] if self.error is not None else []
        clauses += [f"until {' label '.join(map(quote, self.until.pieces))}"] if self.until else []
        arrow = (" -> " if any(clauses) else "") + ", ".join(filter(None, clauses))
        return f"{'skip ' if self.skip else ''}{self.kind} = {pattern}{arrow}"


@dataclass(frozen=True)
class Rule:
    """`ordered` rules offer the match that `re.match` would find, the others their longest."""

    pattern: Pattern
    action: Action
    offset: int
    home: str = MAIN
    ordered: bool = False

    @property
    def kind(self) -> str:
        return self.action.kind


@dataclass(frozen=True)
class Mode:
    """`rules` are indexes into the spec's, earliest first, those of included modes among them."""

    name: str
    rules: tuple[int, ...]
    offset: int = 0
    includes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Spec:
    """`modes` starts with `main`. `listing` is the statements as written, without comments."""

    rules: tuple[Rule, ...]
    modes: tuple[Mode, ...]
    listing: tuple[str, ...]
    unused_fragments: Mapping[str, int]
    recognizer: bool = False
    binary: bool = False
    newline: str | None = None
    first: bool = False  # Whether the earliest rule that matches wins, however short its match.

    @property
    def universe(self) -> CharSet:
        return BYTES if self.binary else UNICODE

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        layout = ["INDENT", "DEDENT"] if self.newline else []
        return (*dict.fromkeys([*(rule.kind for rule in self.rules), *layout]), "ERROR")

    @cached_property
    def mode_numbers(self) -> Mapping[str, int]:
        return {mode.name: number for number, mode in enumerate(self.modes)}

    @cached_property
    def lookbehind(self) -> int:
        """How far before a token its rules may start to read."""
        distances: dict[Pattern, int] = {}
        for node in walk(r.pattern for r in self.rules if "lookaround" in r.pattern.facts.features):
            inner = max((distances[child] for child in node.children()), default=0)
            distances[node] = inner + (node.behind if isinstance(node, Lookaround) else 0)
        return max(distances.values(), default=0)

    def as_input(self, text: str) -> str | bytes:
        """A text in the type that this spec's module takes."""
        return text.encode("latin-1") if self.binary else text
