"""The search for a shortest input, over any graph whose edges carry symbols."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from typing import Generic, TypeVar

from lexgen.automata.dfa import TooLarge

Node = TypeVar("Node", bound=Hashable)


class Search(Generic[Node]):
    """Iterates over the nodes, nearest first.

    Among paths of one length, that with the fewest `avoided` symbols wins, and then the one that
    `edges` offers first.
    """

    def __init__(
        self,
        starts: Iterable[Node],
        edges: Callable[[Node], Iterable[tuple[int, Node]]],
        avoided: Collection[int] = (),
        max_nodes: int | None = None,
    ) -> None:
        self._edges, self._avoided, self._max_nodes = edges, avoided, max_nodes
        self._parents: dict[Node, tuple[Node, int] | None] = dict.fromkeys(starts)

    def __iter__(self) -> Iterator[Node]:
        parents = self._parents
        level = dict.fromkeys(parents, 0)
        while level:
            following: dict[Node, int] = {}
            for node in sorted(level, key=level.__getitem__):
                yield node
                for symbol, target in self._edges(node):
                    penalty = level[node] + (symbol in self._avoided)
                    if target not in parents or penalty < following.get(target, 0):
                        parents[target] = (node, symbol)
                        following[target] = penalty
                if self._max_nodes is not None and len(parents) > self._max_nodes:
                    raise TooLarge(f"{self._max_nodes:,} states of a search")
            level = following

    def trace(self, node: Node) -> tuple[Node, list[int]]:
        """The start and the symbols that lead to a node that has been yielded."""
        symbols = []
        while parent := self._parents[node]:
            node, symbol = parent
            symbols.append(symbol)
        return node, symbols[::-1]

    def path(self, node: Node) -> list[int]:
        return self.trace(node)[1]

    def shortest(self, wanted: Callable[[Node], bool]) -> list[int] | None:
        return next((self.path(node) for node in self if wanted(node)), None)
