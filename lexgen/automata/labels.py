"""The labels that subset construction gives to states: what matches the text read so far."""

from collections.abc import Callable
from dataclasses import dataclass

Accepts = tuple[int, ...]  # The labels of the Accept states reached, the earliest rule's first.


@dataclass(frozen=True)
class AcceptsByNext:
    """What matches depends on the next symbol."""

    by_symbol: tuple[Accepts, ...]


@dataclass(frozen=True, eq=False)
class Lookaround:
    """Nothing is known until the DFA has been run from `entry`, `behind` symbols back.

    What that run last accepts is one of the `outcomes`. The state has no move on any symbol, and
    its row ends with one more move for each outcome.
    """

    entry: int
    behind: int
    outcomes: tuple[Accepts, ...]

    def branches(self, row: tuple[int, ...]) -> list[tuple[Accepts, int]]:
        return list(zip(self.outcomes, row[-len(self.outcomes) :], strict=True))


StateLabel = Accepts | AcceptsByNext | Lookaround


def accepts_before(label: StateLabel | None, symbol: int) -> Accepts:
    """What matches if `symbol` comes next."""
    if isinstance(label, AcceptsByNext):
        return label.by_symbol[symbol]
    return label if isinstance(label, tuple) else ()


def by_next(by_symbol: tuple[Accepts, ...]) -> StateLabel:
    return by_symbol[0] if len(set(by_symbol)) == 1 else AcceptsByNext(by_symbol)


def all_accepts(label: StateLabel | None) -> tuple[Accepts, ...]:
    return label.by_symbol if isinstance(label, AcceptsByNext) else (accepts_before(label, 0),)


def rewrite(label: StateLabel, change: Callable[[Accepts], Accepts]) -> StateLabel:
    if isinstance(label, AcceptsByNext):
        return by_next(tuple(map(change, label.by_symbol)))
    return change(label) if isinstance(label, tuple) else label


def may_match(label: StateLabel) -> bool:
    return bool(label) and not isinstance(label, Lookaround)
