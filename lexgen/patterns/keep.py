"""Where `keep` cuts a match: into a head, which is the token, and a tail, which is read again."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from lexgen.patterns import tree
from lexgen.patterns.tree import Pattern


class Lengths(NamedTuple):
    shortest: int = 0
    longest: float = 0

    @classmethod
    def of(cls, *parts: "Pattern | Lengths") -> "Lengths":
        """Of some parts in a row."""
        bounds = [part.facts if isinstance(part, Pattern) else part for part in parts]
        return cls(sum(b.shortest for b in bounds), sum(b.longest for b in bounds))

    @property
    def is_fixed(self) -> bool:
        return self.shortest == self.longest


@dataclass(frozen=True)
class Keep:
    """Two that have the same `identity` cut alike, whatever their labels are called."""

    identity: Hashable
    spelling: str = field(compare=False)  # A count or a label.
    kept: Lengths = field(compare=False)
    given_back: Lengths = field(compare=False)
    # If neither length is fixed, and the rule is a sequence that the cut divides, its two parts.
    head: Pattern | None = field(compare=False, default=None)
    tail: Pattern | None = field(compare=False, default=None)

    @property
    def count(self) -> int | None:
        """How many characters are kept at most, if that says all."""
        is_count = self.spelling.isdecimal() or self.kept.is_fixed
        return int(self.kept.longest) if is_count else None


def keep_count(pattern: Pattern, count: int) -> Keep:
    shortest, longest = Lengths.of(pattern)
    kept = Lengths(min(shortest, count), count)
    return Keep(count, str(count), kept, Lengths(max(shortest - count, 0), longest - count))


def keep_label(pattern: Pattern, label: str) -> Keep | None:
    """None if the label may take no part in a match."""
    if not (lengths := _lengths_around(pattern, label)):
        return None
    kept, given_back = lengths
    if kept.is_fixed:
        return Keep(kept.shortest, label, kept, given_back)
    if given_back.is_fixed:
        return Keep(("all but", given_back.shortest), label, kept, given_back)
    parts, head, tail = tree.flattened(pattern), None, None
    last = max(at for at, part in enumerate(parts) if label in tree.capture_names(part))
    if isinstance(part := parts[last], tree.Capture) and part.name == label:
        head, tail = tree.sequence(parts[: last + 1]), tree.sequence(parts[last + 1 :])
    return Keep(tree.digest(pattern, label), label, kept, given_back, head, tail)


def _lengths_around(pattern: Pattern, label: str) -> tuple[Lengths, Lengths] | None:
    """Before and after the end of a capture. Where it stands several times, the last counts."""
    around: dict[Pattern, tuple[Lengths, Lengths] | None] = {}  # Of the nodes that hold it.
    for node in tree.walk([pattern]):
        parts = node.children()
        holding = [at for at, part in enumerate(parts) if part in around]
        if isinstance(node, tree.Capture) and node.name == label:
            around[node] = Lengths.of(node), Lengths()
        elif not holding:
            continue
        elif not (inner := around[parts[holding[-1]]]):
            around[node] = None
        elif isinstance(node, tree.Sequence | tree.Capture):
            before, after = parts[: holding[-1]], parts[holding[-1] + 1 :]
            around[node] = Lengths.of(*before, inner[0]), Lengths.of(inner[1], *after)
        elif isinstance(node, tree.Repeat) and node.least:
            around[node] = Lengths(inner[0].shortest, node.facts.longest), inner[1]
        elif isinstance(node, tree.Combination) and holding == [0] and node.wanted:
            around[node] = inner
        elif isinstance(node, tree.Choice):
            options = [found for part in parts if (found := around.get(part))]
            heads, tails = zip(*options, strict=True)
            around[node] = (_any_of(heads), _any_of(tails)) if len(options) == len(parts) else None
        else:
            around[node] = None
    return around.get(pattern)


def _any_of(options: tuple[Lengths, ...]) -> Lengths:
    return Lengths(min(o.shortest for o in options), max(o.longest for o in options))
