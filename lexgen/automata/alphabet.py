"""Groups the characters that no pattern tells apart, so that automata need few symbols."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lexgen.patterns import tree
from lexgen.text.charset import EDGE, ONLY_EDGE, CharSet


@dataclass(frozen=True)
class Alphabet:
    """Symbol `owners[i]` has the characters from `bounds[i]` up to the next bound.

    Symbols are numbered by their first character. One more symbol, `end`, stands for EDGE.
    """

    bounds: tuple[int, ...]
    owners: tuple[int, ...]

    @classmethod
    def of(cls, patterns: Iterable[tree.Pattern], universe: CharSet) -> "Alphabet":
        stop = len(universe)
        # Sweeping upward, each bound toggles the bits of the sets that start or stop there.
        toggles: dict[int, int] = defaultdict(int, {0: 0})
        for bit, chars in enumerate(dict.fromkeys(_sets_in(patterns))):
            for bound in (bound for span in chars.ranges for bound in span if bound < stop):
                toggles[bound] ^= 1 << bit
        bounds, owners, membership = sorted(toggles), [], 0
        symbols: dict[int, int] = {}
        for bound in bounds:
            membership ^= toggles[bound]
            owners.append(symbols.setdefault(membership, len(symbols)))
        return cls((*bounds, stop), tuple(owners))

    @cached_property
    def classes(self) -> tuple[CharSet, ...]:
        ranges: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for index, owner in enumerate(self.owners):
            ranges[owner].append((self.bounds[index], self.bounds[index + 1]))
        return (*map(CharSet.merge, ranges.values()), ONLY_EDGE)

    @cached_property
    def size(self) -> int:
        return max(self.owners) + 2

    @property
    def end(self) -> int:
        return self.size - 1

    def symbol(self, point: int) -> int:
        return self.owners[bisect_right(self.bounds, point) - 1]

    def encode(self, text: str) -> list[int]:
        return [self.symbol(ord(char)) for char in text]

    def symbols(self, chars: CharSet) -> tuple[int, ...]:
        """The symbols of a set that the alphabet was made for."""
        found = {self.end} if EDGE in chars else set()
        for first, stop in chars.ranges:
            found.update(
                self.owners[bisect_left(self.bounds, first) : bisect_left(self.bounds, stop)]
            )
        return tuple(sorted(found))

    def chars(self, symbols: Iterable[int]) -> CharSet:
        return CharSet.union(self.classes[symbol] for symbol in symbols)


def _sets_in(patterns: Iterable[tree.Pattern]) -> Iterator[CharSet]:
    for node in tree.walk(patterns):
        if isinstance(node, tree.Chars):
            yield node.chars
        elif isinstance(node, tree.Assertion):
            yield from (chars for case in node.boundary.cases for chars in case)
