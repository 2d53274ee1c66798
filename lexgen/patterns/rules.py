"""A spec as the later passes see it: every name resolved and every rule checked."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lexgen.patterns.tree import Lookaround, Pattern, is_empty_only_at_end, walk
from lexgen.text.charset import BYTES, UNICODE, CharSet
from lexgen.text.quoting import quote

MAIN = "main"


class Change(NamedTuple):
    """`push` or `goto` with a mode, or `pop`."""

    word: str
    mode: str = ""


class Pitfall(NamedTuple):
    """A warning about how something is spelt, which only the parser can see."""

    code: str
    message: str
    offset: int
    hint: str


@dataclass(frozen=True)
class Until:
    """A closing text: a match of `prefix`, `texts` with `labels` between them, and one of `suffix`.

    Two that have the same `identity` close alike, whatever their labels are called.
    """

    identity: Hashable
    spelling: str = field(compare=False)
    texts: tuple[str, ...] = field(compare=False)
    labels: tuple[str, ...] = field(compare=False)
    prefix: Pattern | None = field(compare=False)
    suffix: Pattern | None = field(compare=False)
    names: tuple[str, ...] = field(compare=False)  # Of the fragments in it.


@dataclass(frozen=True)
class Action:
    """All that a match of a rule does. Two rules with equal actions look alike to a user."""

    kind: str
    skip: bool = False
    changes: tuple[Change, ...] = ()
    more: bool = False
    error: str | None = None
    until: Until | None = None

    @property
    def depth_change(self) -> int:
        return sum((word == "push") - (word == "pop") for word, _ in self.changes)

    @property
    def leaves(self) -> bool:
        """Whether it makes the stack of modes lower, so that it can take nothing and yet go on."""
        return self.depth_change < 0 and not (self.more or self.until)

    def spelling(self, pattern: str) -> str:
        """A rule with this action."""
        clauses = [f"until {self.until.spelling}"] if self.until else []
        clauses += [f"error {quote(self.error)}"] if self.error is not None else []
        clauses += [" ".join(change).strip() for change in self.changes]
        clauses += ["more"] if self.more else []
        arrow = " -> " + ", ".join(clauses) if clauses else ""
        return f"{'skip ' if self.skip else ''}{self.kind} = {pattern}{arrow}"


@dataclass(frozen=True)
class Rule:
    """`ordered` rules match what `re.match` would, and the others as much as they can."""

    pattern: Pattern
    action: Action
    offset: int
    home: str = MAIN
    ordered: bool = False

    @property
    def kind(self) -> str:
        return self.action.kind

    @cached_property
    def is_end_rule(self) -> bool:
        """Whether it matches the end of the input, as `\\Z` does. A lone `pop` does so anyway."""
        action = self.action
        if self.pattern.facts.shortest or action.more or action.until:
            return False
        only_pops = action == Action(action.kind, action.skip, (Change("pop"),))
        return not only_pops and is_empty_only_at_end(self.pattern)

    @property
    def is_empty_goto(self) -> bool:
        """Whether it may match the empty text, and then only replaces the mode."""
        action = self.action
        only_goes = {change.word for change in action.changes} == {"goto"}
        is_plain = not (action.more or action.until or self.is_end_rule)
        return only_goes and is_plain and not self.pattern.facts.shortest

    @property
    def may_take_nothing(self) -> bool:
        return self.action.leaves or self.is_empty_goto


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
    pitfalls: tuple[Pitfall, ...] = ()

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
    def closers(self) -> dict[tuple[int, str], Pattern]:
        """The patterns in `until`, by the rule's index and "prefix" or "suffix"."""
        untils = ((index, rule.action.until) for index, rule in enumerate(self.rules))
        return {
            (index, side): pattern
            for index, until in untils
            if until
            for side, pattern in (("prefix", until.prefix), ("suffix", until.suffix))
            if pattern
        }

    @cached_property
    def patterns(self) -> list[Pattern]:
        return [*(rule.pattern for rule in self.rules), *self.closers.values()]

    def nonempty_entry(self, mode: int) -> int:
        return len(self.modes) + mode

    def end_entry(self, mode: int) -> int:
        return 2 * len(self.modes) + mode

    def closer_entry(self, rule: int, side: str) -> int | None:
        closers = list(self.closers)
        return (
            3 * len(self.modes) + closers.index((rule, side)) if (rule, side) in closers else None
        )

    @cached_property
    def lookbehind(self) -> int:
        """How far before a token its rules may start to read."""
        distances: dict[Pattern, int] = {}
        for node in walk(p for p in self.patterns if "lookaround" in p.facts.features):
            inner = max((distances[child] for child in node.children()), default=0)
            distances[node] = inner + (node.behind if isinstance(node, Lookaround) else 0)
        return max(distances.values(), default=0)

    def as_input(self, text: str) -> str | bytes:
        """A text in the type that this spec's module takes."""
        return text.encode("latin-1") if self.binary else text
