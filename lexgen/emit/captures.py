"""The NFA for captures, in the form that `runtime/matching/captures.py` reads."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from lexgen.automata.captures import Captures, Move
from lexgen.automata.nfa import Look, Probe, Step

_Test = int | tuple[str, int, int] | None  # A step's codes as bits, another test, or none.


class _Bits(int):
    def __repr__(self) -> str:
        return hex(self)


class CaptureTables(NamedTuple):
    states: list[tuple[tuple[_Test, int, tuple[int, ...]], ...]]
    rules: dict[int, tuple[int, dict[str, int]]]
    looks: list[tuple[int, ...]]  # By the code before, the codes that may follow, as bits.


def distinctions(captures: Captures) -> Iterator[Iterable[Hashable]]:
    """Rows by symbol. Two symbols may share a code only if they agree in each."""
    nfa = captures.nfa
    sets = {frozenset(node.symbols) for node in nfa.nodes if isinstance(node, Step)}
    yield from nfa.conditions
    for symbols in sets.union(*nfa.conditions):
        yield [symbol in symbols for symbol in range(nfa.symbols)]


def capture_tables(captures: Captures, symbols: list[int]) -> CaptureTables:
    """`symbols` holds one for each code."""

    @cache
    def bits(members: Collection[int]) -> int:
        return _Bits(sum(1 << code for code, symbol in enumerate(symbols) if symbol in members))

    def test(move: Move) -> _Test:
        if isinstance(node := move.node, Probe):
            behind = captures.nfa.lookarounds[node.lookaround].behind
            word = "if" if node.wanted else "unless"
            return word, captures.lookarounds[node.lookaround], behind
        if isinstance(node, Look):
            return "look", node.condition, 0
        return node and bits(node.symbols)

    return CaptureTables(
        [tuple((test(m), m.target, m.slots) for m in reversed(moves)) for moves in captures.states],
        {index + 1: rule for index, rule in captures.rules.items()},
        [tuple(bits(row[symbol]) for symbol in symbols) for row in captures.nfa.conditions],
    )
