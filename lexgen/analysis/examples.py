"""Turns paths through an automaton into texts that a person can read and type."""

import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple

from lexgen import limits
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.search import Node, Search
from lexgen.text import unicode
from lexgen.text.charset import CharSet

FAVOURITES = (
    string.ascii_lowercase + string.digits + string.ascii_uppercase + string.punctuation + " "
)
SURROGATES = CharSet.between(0xD800, 0xDFFF)


class Witness(NamedTuple):
    """A text. If it cannot be the input's start: the text, and the last token's kind, before it."""

    text: str
    before: str = ""
    after: str = ""


def _favourite(chars: CharSet) -> str:
    known = (char for char in FAVOURITES + "\n\t\r" if ord(char) in chars)
    if char := next(known, None):
        return char
    shown = next((p for p, _ in chars.ranges if p in unicode.printable()), None)
    return chr(shown or next(iter(chars & unicode.printable() or chars - SURROGATES or chars)))


class Speller:
    """`symbols` is every symbol but the end, the most readable first."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._end = alphabet.end
        self._chars = chars = [_favourite(members) for members in alphabet.classes[:-1]]
        ranks = {char: rank for rank, char in enumerate(FAVOURITES)}
        self._unprintable = {s for s, c in enumerate(chars) if ord(c) not in unicode.printable()}
        self.symbols = sorted(
            range(alphabet.end),
            key=lambda s: (ranks.get(chars[s], len(ranks)), s in self._unprintable),
        )

    def spell(self, symbols: Iterable[int]) -> str:
        return "".join(self._chars[symbol] for symbol in symbols)

    def search(
        self, starts: Iterable[Node], edges: Callable[[Node], Iterable[tuple[int, Node]]]
    ) -> Search[Node]:
        return Search(starts, edges, self._unprintable, limits.SEARCH_STATES)

    def explore(
        self,
        start: Callable[[tuple[int, ...]], Node],
        edges: Callable[[Node], Iterable[tuple[int, Node]]],
    ) -> Iterator[tuple[Node, "Paths[Node]"]]:
        """Every node, nearest first: from the input's start, and then from after each text that
        makes a difference. `start` takes the symbols before."""
        first = start(())
        yield from self._explore({first: ""}, edges)
        befores: list[tuple[int, ...]] = [()]
        others = {first: ""}
        for before in befores:  # It grows.
            for longer in ((*before, symbol) for symbol in self.symbols):
                if (node := start(longer)) not in others:
                    others[node] = self.spell(longer)
                    befores.append(longer)
        del others[first]
        yield from self._explore(others, edges)

    def _explore(
        self, befores: dict[Node, str], edges: Callable[[Node], Iterable[tuple[int, Node]]]
    ) -> Iterator[tuple[Node, "Paths[Node]"]]:
        paths = Paths(self, self.search(befores, edges), befores)
        return ((node, paths) for node in paths.search)


@dataclass(frozen=True)
class Paths(Generic[Node]):
    speller: Speller
    search: Search[Node]
    befores: dict[Node, str]

    def witness(self, node: Node) -> Witness:
        root, path = self.search.trace(node)
        return Witness(self.speller.spell(path), self.befores[root])
