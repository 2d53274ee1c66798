"""Sets of code points. Invariant: the ranges are sorted and neither overlap nor touch."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

MAX_CHAR = 0x10FFFF
# Stands for what lies before the start and after the end of the input, so that an assertion
# can treat the ends as one more character.
EDGE = MAX_CHAR + 1


@dataclass(frozen=True, slots=True)
class CharSet:
    """A set of code points as half-open ranges `(first, stop)`."""

    ranges: tuple[tuple[int, int], ...] = ()

    @classmethod
    def merge(cls, ranges: Iterable[tuple[int, int]]) -> "CharSet":
        merged: list[tuple[int, int]] = []
        for first, stop in sorted(ranges):
            if merged and first <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
            elif first < stop:
                merged.append((first, stop))
        return cls(tuple(merged))

    @classmethod
    def between(cls, first: int, last: int) -> "CharSet":
        return cls(((first, last + 1),))

    @classmethod
    def of(cls, characters: Iterable[str]) -> "CharSet":
        return cls.merge((ord(char), ord(char) + 1) for char in characters)

    @classmethod
    def spanning(cls, *pairs: str) -> "CharSet":
        """`spanning("az", "09")` is the class `[a-z0-9]`."""
        return cls.merge((ord(pair[0]), ord(pair[-1]) + 1) for pair in pairs)

    @classmethod
    def union(cls, sets: Iterable["CharSet"]) -> "CharSet":
        return cls.merge(span for chars in sets for span in chars.ranges)

    def __or__(self, other: "CharSet") -> "CharSet":
        return CharSet.merge(self.ranges + other.ranges)

    def __invert__(self) -> "CharSet":
        """Everything else, EDGE included."""
        bounds = [0, *(bound for span in self.ranges for bound in span), EDGE + 1]
        gaps = zip(bounds[::2], bounds[1::2], strict=True)
        return CharSet(tuple([gap for gap in gaps if gap[0] < gap[1]]))

    def __and__(self, other: "CharSet") -> "CharSet":
        return ~(~self | ~other)

    def __sub__(self, other: "CharSet") -> "CharSet":
        return ~(~self | other)

    def __le__(self, other: "CharSet") -> bool:
        return all(other._range_end(first) >= stop for first, stop in self.ranges)

    def __contains__(self, point: int) -> bool:
        return self._range_end(point) > point

    def _range_end(self, point: int) -> int:
        """The end of the last range that starts at or before a point."""
        index = bisect_right(self.ranges, (point, EDGE + 2))
        return self.ranges[index - 1][1] if index else 0

    def __bool__(self) -> bool:
        return bool(self.ranges)

    def __len__(self) -> int:
        return sum(stop - first for first, stop in self.ranges)

    def __iter__(self) -> Iterator[int]:
        return (point for first, stop in self.ranges for point in range(first, stop))


NOTHING = CharSet()
ASCII = CharSet.between(0, 0x7F)
BYTES = CharSet.between(0, 0xFF)
UNICODE = CharSet.between(0, MAX_CHAR)
ONLY_EDGE = CharSet.between(EDGE, EDGE)
ANYTHING = UNICODE | ONLY_EDGE
