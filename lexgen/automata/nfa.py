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


class Guard(NamedTuple):
    """Go on if the next symbol is in `nfa.conditions[condition][previous symbol]`."""

    condition: int
    target: int


class Probe(NamedTuple):
    """Go on if whether lookahead number `lookahead` matches here is as `wanted`."""

    lookahead: int
    wanted: bool
    target: int


class Accept(NamedTuple):
    label: int


Node = Step | Fork | Guard | Probe | Accept

# What reaching Accept does to the part's other threads: nothing; it ends the less preferred
# ones, as in `re.match`; or it ends them all, because only whether there is a match counts.
Policy = Literal["longest", "preferred", "any"]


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
