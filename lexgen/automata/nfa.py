"""Nondeterministic automata. A state is an index into `nodes`."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from lexgen.patterns.boundary import Boundary


class Step(NamedTuple):
    """Consume one of the symbols."""

    symbols: tuple[int, ...]
    target: int


class Fork(NamedTuple):
    """Go on to each target without consuming, the preferred one first."""

    targets: tuple[int, ...]


class Look(NamedTuple):
    """Go on if the next symbol is in `nfa.conditions[condition][previous symbol]`."""

    condition: int
    target: int


class Probe(NamedTuple):
    """Go on if whether `nfa.lookarounds[lookaround]` matches here is as `wanted`."""

    lookaround: int
    wanted: bool
    target: int


class Save(NamedTuple):
    """Note the place in a slot: 2n where capture n starts, and 2n + 1 where it ends."""

    slot: int
    target: int


class Accept(NamedTuple):
    label: int


UNOFFERED = -(2**31)  # The label of an empty match that ends its part's threads, and is no match.

Node = Step | Fork | Look | Probe | Save | Accept

# What reaching Accept does to other threads: nothing; it ends the part's less preferred ones, as
# in `re.match`; it ends those of all later parts too; or it ends all of the part's, because only
# whether there is a match counts.
Policy = Literal["longest", "preferred", "first", "any"]


def successors(node: Node) -> tuple[int, ...]:
    if isinstance(node, Accept):
        return ()
    return node.targets if isinstance(node, Fork) else (node.target,)


class Body(NamedTuple):
    """What a lookaround must match, starting `behind` symbols back."""

    entry: int
    behind: int
    size: int
    nests: bool  # Whether it holds lookarounds itself.
    first: frozenset[int] | None  # If it holds, the next symbol is one of these.


class Part(NamedTuple):
    """The states of one pattern: from `first`, where it is entered, up to the next part's."""

    first: int
    policy: Policy = "longest"
    probes: bool = False


@dataclass(frozen=True)
class Nfa:
    """Each entry lists the states at which one automaton starts, the earliest rule's first."""

    nodes: tuple[Node, ...]
    entries: tuple[tuple[int, ...], ...]
    symbols: int
    parts: tuple[Part, ...] = (Part(0),)
    conditions: tuple[tuple[frozenset[int], ...], ...] = ()
    boundaries: tuple[Boundary, ...] = ()  # What each condition was made from.
    lookarounds: tuple[Body, ...] = ()
    labels: int = 0  # Lookaround n accepts with the label `labels + n`.
