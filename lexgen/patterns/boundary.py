"""Assertions about one place in the input: anchors, word boundaries, one-character lookaround."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from lexgen.text.charset import ANYTHING, NOTHING, ONLY_EDGE, CharSet


@dataclass(frozen=True)
class Boundary:
    """A condition on the characters before and after a place, EDGE at the input's ends.

    Each case is (characters before, characters that may follow them). Invariant: the first sets
    partition ANYTHING, which makes negation a matter of inverting the second ones.
    """

    cases: tuple[tuple[CharSet, CharSet], ...]

    @classmethod
    def of(cls, cases: Iterable[tuple[CharSet, CharSet]]) -> "Boundary":
        by_after: dict[CharSet, CharSet] = defaultdict(CharSet)
        for before, after in cases:
            by_after[after] |= before
        return cls(tuple((before, after) for after, before in by_after.items() if before))

    @classmethod
    def behind(cls, chars: CharSet) -> "Boundary":
        return cls.of([(chars, ANYTHING), (~chars, NOTHING)])

    @classmethod
    def ahead(cls, chars: CharSet) -> "Boundary":
        return cls.of([(ANYTHING, chars)])

    def __invert__(self) -> "Boundary":
        return Boundary.of((before, ~after) for before, after in self.cases)

    def __or__(self, other: "Boundary") -> "Boundary":
        return Boundary.of(
            (before & other_before, after | other_after)
            for before, after in self.cases
            for other_before, other_after in other.cases
        )

    def __and__(self, other: "Boundary") -> "Boundary":
        return ~(~self | ~other)


_CR, _LF = CharSet.of("\r"), CharSet.of("\n")
_INSIDE_CRLF = Boundary.behind(_CR) & Boundary.ahead(_LF)

TEXT_START = Boundary.behind(ONLY_EDGE)
TEXT_END = Boundary.ahead(ONLY_EDGE)
LINE_START = Boundary.behind(_CR | _LF | ONLY_EDGE) & ~_INSIDE_CRLF
LINE_END = Boundary.ahead(_CR | _LF | ONLY_EDGE) & ~_INSIDE_CRLF
AFTER_LF, BEFORE_LF = Boundary.behind(_LF | ONLY_EDGE), Boundary.ahead(_LF | ONLY_EDGE)


@cache
def word_boundary(word: CharSet, negated: bool) -> Boundary:
    boundary = Boundary.of([(word, ~word), (~word, word)])
    return ~boundary if negated else boundary
