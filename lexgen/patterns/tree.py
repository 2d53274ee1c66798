"""Patterns with no flags, names or spelling left in them.

A pattern is a graph without cycles: every use of a fragment shares its nodes. Each node works out
its `facts` from those of its parts when it is made, so that no question needs a recursive walk.
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

from lexgen import limits
from lexgen.patterns.boundary import Boundary
from lexgen.text.charset import ONLY_EDGE, UNICODE, CharSet

Feature = Literal["lazy", "assertion", "lookaround", "capture"]
_HUGE = limits.NFA_STATES + 1  # Counts stop here, or nested repeats would make them astronomical.


class Facts(NamedTuple):
    """Bounds on a pattern's length, its NFA states, and an offset for each feature it uses."""

    shortest: int
    longest: float
    size: int
    features: dict[Feature, int]


@dataclass(frozen=True, eq=False)
class Pattern:
    facts: Facts = field(init=False, repr=False)

    def __post_init__(self) -> None:
        shortest, longest, size, features = self._measure()
        longest = longest if longest < _HUGE else inf
        facts = Facts(min(shortest, _HUGE), longest, min(size, _HUGE), features)
        object.__setattr__(self, "facts", facts)

    def _measure(self) -> Facts:
        raise NotImplementedError

    def children(self) -> tuple["Pattern", ...]:
        return ()

    def _inherited(self) -> dict[Feature, int]:
        features: dict[Feature, int] = {}
        for child in reversed(self.children()):
            features.update(child.facts.features)
        return features


@dataclass(frozen=True, eq=False)
class Chars(Pattern):
    """One character of a set."""

    chars: CharSet

    def _measure(self) -> Facts:
        return Facts(1, 1, 1, {})


@dataclass(frozen=True, eq=False)
class Sequence(Pattern):
    parts: tuple[Pattern, ...]

    def children(self) -> tuple[Pattern, ...]:
        return self.parts

    def _measure(self) -> Facts:
        facts = [part.facts for part in self.parts]
        shortest, longest = sum(f.shortest for f in facts), sum(f.longest for f in facts)
        return Facts(shortest, longest, sum(f.size for f in facts) or 1, self._inherited())


@dataclass(frozen=True, eq=False)
class Choice(Pattern):
    """Any of the options. Their order matters only in a rule that follows `re.match`."""

    options: tuple[Pattern, ...]

    def children(self) -> tuple[Pattern, ...]:
        return self.options

    def _measure(self) -> Facts:
        shortest, longest, size, _ = zip(*(option.facts for option in self.options), strict=True)
        return Facts(min(shortest), max(longest), sum(size) + 1, self._inherited())


@dataclass(frozen=True, eq=False)
class Repeat(Pattern):
    body: Pattern
    least: int
    most: int | None
    offset: int
    lazy: bool = False

    def children(self) -> tuple[Pattern, ...]:
        return (self.body,)

    def _measure(self) -> Facts:
        body, features = self.body.facts, self._inherited()
        most = inf if self.most is None else self.most
        if self.lazy:
            features.setdefault("lazy", self.offset)
        copies = max(self.least, 1) if self.most is None else self.most
        forks = 1 if self.most is None else self.most - self.least
        longest = most and body.longest and most * body.longest
        return Facts(self.least * body.shortest, longest, copies * body.size + forks + 1, features)


@dataclass(frozen=True, eq=False)
class Assertion(Pattern):
    boundary: Boundary
    offset: int

    def _measure(self) -> Facts:
        return Facts(0, 0, 1, {"assertion": self.offset})


@dataclass(frozen=True, eq=False)
class Capture(Pattern):
    body: Pattern
    name: str
    offset: int

    def children(self) -> tuple[Pattern, ...]:
        return (self.body,)

    def _measure(self) -> Facts:
        return self.body.facts._replace(features=self._inherited() | {"capture": self.offset})


@dataclass(frozen=True, eq=False)
class Lookaround(Pattern):
    """Lookaround that may need more than one character, and so an automaton of its own.

    Lookbehind has a fixed length, and so is lookahead from `behind` characters back.
    """

    body: Pattern
    negated: bool
    offset: int
    behind: int = 0

    def children(self) -> tuple[Pattern, ...]:
        return (self.body,)

    def _measure(self) -> Facts:
        features = self._inherited()
        features["assertion"] = features["lookaround"] = self.offset
        return Facts(0, 0, self.body.facts.size + 2, features)


@dataclass(frozen=True, eq=False)
class Combination(Pattern):
    """The texts that all `wanted` patterns match and no `unwanted` one does.

    `offsets` holds the place of the operator before each unwanted pattern.
    """

    wanted: tuple[Pattern, ...]
    unwanted: tuple[Pattern, ...]
    offsets: tuple[int, ...]

    def children(self) -> tuple[Pattern, ...]:
        return self.wanted + self.unwanted

    def _measure(self) -> Facts:
        lacks_empty = any(not part.facts.shortest for part in self.unwanted)
        shortest = max([int(lacks_empty), *(part.facts.shortest for part in self.wanted)])
        longest = min((part.facts.longest for part in self.wanted), default=inf)
        size = sum(part.facts.size + 1 for part in self.children())
        return Facts(shortest, longest, size, self._inherited())


def sequence(parts: Iterable[Pattern]) -> Pattern:
    parts = tuple(parts)
    return parts[0] if len(parts) == 1 else Sequence(parts)


def choice(options: Iterable[Pattern]) -> Pattern:
    options = tuple(options)
    return options[0] if len(options) == 1 else Choice(options)


def walk(roots: Iterable[Pattern]) -> Iterator[Pattern]:
    """Every node once, each after its parts."""
    seen: set[Pattern] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack.extend((child, False) for child in reversed(node.children()))


def flattened(pattern: Pattern) -> list[Pattern]:
    """The parts of a sequence, and of the sequences in it."""
    parts, stack = [], [pattern]
    while stack:
        if isinstance(node := stack.pop(), Sequence) and pattern.facts.size < _HUGE:
            stack += reversed(node.parts)
        else:
            parts.append(node)
    return parts


def first_characters(pattern: Pattern) -> CharSet:
    """At least those with which a match can begin."""
    firsts: dict[Pattern, CharSet] = {}
    for node in walk([pattern]):
        parts = node.children()
        if isinstance(node, Sequence):
            needed = (at for at, part in enumerate(parts, 1) if part.facts.shortest)
            parts = parts[: next(needed, None)]
        if isinstance(node, Chars):
            firsts[node] = node.chars
        elif isinstance(node, Combination):
            firsts[node] = firsts[node.wanted[0]] if node.wanted else UNICODE
        else:
            firsts[node] = CharSet.union(firsts[part] for part in parts if node.facts.longest)
    return firsts[pattern]


def capture_names(pattern: Pattern) -> list[str]:
    """In the order in which they are written."""
    if "capture" not in pattern.facts.features:
        return []
    names: dict[str, None] = {}
    seen, stack = set(), [pattern]
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            stack += reversed(node.children())
            names.update({node.name: None} if isinstance(node, Capture) else {})
    return list(names)


def only_text(pattern: Pattern) -> str | None:
    """The text of a pattern that is a plain sequence of single characters."""
    parts = flattened(pattern)
    sets = [part.chars for part in parts if isinstance(part, Chars) and len(part.chars) == 1]
    return "".join(chr(chars.ranges[0][0]) for chars in sets) if len(sets) == len(parts) else None


def is_empty_only_at_end(pattern: Pattern) -> bool:
    """Whether every empty match needs `\\Z`."""
    holds: dict[Pattern, bool] = {}
    for node in walk([pattern]):
        parts = [holds[child] for child in node.children()]
        if isinstance(node, Assertion):
            holds[node] = all(after <= ONLY_EDGE for _, after in node.boundary.cases)
        elif isinstance(node, Sequence | Capture) or (isinstance(node, Repeat) and node.least):
            holds[node] = any(parts)
        else:
            holds[node] = all(parts) if isinstance(node, Choice) else node.facts.shortest > 0
    return holds[pattern]


def digest(pattern: Pattern, label: str = "") -> str:
    """Equal for patterns that are built alike, and have the capture `label` at the same places."""
    digests: dict[Pattern, str] = {}
    for node in walk([pattern]):
        fields = (value for name, value in vars(node).items() if name != "offset")
        plain = [value for value in fields if isinstance(value, int | CharSet | Boundary)]
        wanted = len(node.wanted) if isinstance(node, Combination) else 0
        shape = type(node).__name__, plain, wanted, [digests[child] for child in node.children()]
        digests[node] = hashlib.sha256(repr(shape).encode()).hexdigest()
        if isinstance(node, Capture) and node.name != label:
            digests[node] = digests[node.body]
    return digests[pattern]
