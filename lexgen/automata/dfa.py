"""Deterministic automata, and the one loop that builds them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from lexgen.errors.failures import Failure

DEAD = -1  # The state that is left out: it has no label, and no way back.

Label = TypeVar("Label", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Dfa(Generic[Label]):
    """`moves[state][symbol]` is a state or DEAD, and so is each start. Labels are opaque.

    Rows with equal labels have equal lengths.
    """

    moves: tuple[tuple[int, ...], ...]
    labels: tuple[Label, ...]
    starts: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(self.moves) != len(self.labels):
            raise ValueError("a DFA needs one label and one row for each state")

    def __len__(self) -> int:
        return len(self.moves)

    def move(self, state: int, symbol: int) -> int:
        return DEAD if state == DEAD else self.moves[state][symbol]

    def label(self, state: int) -> Label | None:
        return None if state == DEAD else self.labels[state]

    def relabel(self, change: Callable[[Label], Other]) -> "Dfa[Other]":
        changed = {label: change(label) for label in set(self.labels)}
        return Dfa(self.moves, tuple(changed[label] for label in self.labels), self.starts)

    def edges(self, state: int) -> Iterator[tuple[int, int]]:
        """The (symbol, target) moves to live states."""
        return ((symbol, to) for symbol, to in enumerate(self.moves[state]) if to != DEAD)

    def reachable(self, starts: Iterable[int]) -> set[int]:
        return reachable_from([*starts, DEAD], [*self.moves, ()].__getitem__) - {DEAD}

    def reaching(self, goals: Iterable[int]) -> set[int]:
        """The states from which some goal can be reached, the goals among them."""
        goals = set(goals)
        if len(goals) == len(self):
            return goals
        sources: list[list[int]] = [[] for _ in range(len(self) + 1)]  # The last is DEAD's.
        for state, row in enumerate(self.moves):
            for target in set(row):
                sources[target].append(state)
        return reachable_from(goals, sources.__getitem__)


def reachable_from(starts: Iterable[Key], neighbours: Callable[[Key], Iterable[Key]]) -> set[Key]:
    """Everything that can be reached in a graph, the starts included."""
    found = set(starts)
    stack = list(found)
    while stack:
        for neighbour in neighbours(stack.pop()):
            if neighbour not in found:
                found.add(neighbour)
                stack.append(neighbour)
    return found


class TooLarge(Failure):
    """An automaton passed a limit. `culprit` is the NFA state or rule most to blame, if known."""

    def __init__(self, limit: str, culprit: int | None = None) -> None:
        super().__init__(limit, culprit)
        self.limit, self.culprit = limit, culprit

    def __str__(self) -> str:
        return f"this needs more than the limit of {self.limit}"


def explore(
    starts: Iterable[Key | None],
    expand: Callable[[Key], tuple[Label, Sequence[Key | None]]],
    max_states: int | None = None,
) -> tuple[Dfa[Label], list[Key]]:
    """The DFA whose states are the keys that `expand` leads to, None being DEAD, and those keys.

    States are numbered breadth first, so the result depends on nothing but the arguments.
    """
    keys: list[Key] = []
    numbers: dict[Key | None, int] = {None: DEAD}

    def number(row: Sequence[Key | None]) -> tuple[int, ...]:
        for key in dict.fromkeys(row):
            if key is not None and key not in numbers:
                numbers[key] = len(keys)
                keys.append(key)
        return tuple(map(numbers.__getitem__, row))

    start_states = number(list(starts))
    moves, labels = [], []
    for key in keys:
        label, targets = expand(key)
        labels.append(label)
        moves.append(number(targets))
        if max_states is not None and len(keys) > max_states:
            raise TooLarge(f"{max_states:,} DFA states")
    return Dfa(tuple(moves), tuple(labels), start_states), keys


def by_target(row: Iterable[int]) -> dict[int, list[int]]:
    """The symbols of a row, grouped by the live state that they lead to."""
    groups: dict[int, list[int]] = {}
    for symbol, target in enumerate(row):
        if target != DEAD:
            groups.setdefault(target, []).append(symbol)
    return groups
