"""The NFA that finds the captures in a token whose rule and extent are known.

Each state lists its moves, the preferred one first. A move passes over forks and notes slots, up to
a step or a test.
"""

from typing import NamedTuple

from lexgen.automata.lexer import Automaton
from lexgen.automata.nfa import Accept, Fork, Look, Nfa, Probe, Save, Step
from lexgen.automata.thompson import NfaBuilder
from lexgen.patterns.tree import capture_names

_MOST_MOVES = 16  # More are left behind a jump, or n optional parts would make n * n.
_ROUNDS = 8  # Of merging states. To go on until none is left could be quadratic.


class Move(NamedTuple):
    slots: tuple[int, ...]
    node: Step | Look | Probe | None  # Less its target. None is a jump.
    target: int


class Captures(NamedTuple):
    """State 0 ends a rule, and state 1 a lookaround."""

    nfa: Nfa
    states: list[list[Move]]
    rules: dict[int, tuple[int, dict[str, int]]]  # The first state, and each name's first slot.
    lookarounds: list[int]  # Their first states.


def build_captures(automaton: Automaton) -> Captures | None:
    spec = automaton.spec
    rules = enumerate(spec.rules)
    names = {
        index: capture_names(r.pattern)
        for index, r in rules
        if r.action.error is None or r.action.until or r.action.keep
    }
    every = list(dict.fromkeys(name for own in names.values() for name in own))
    if not every:
        return None
    builder = NfaBuilder(automaton.alphabet, automaton.solved, every)
    entries = {index: builder.add(spec.rules[index].pattern, 0) for index in names if names[index]}
    nfa = builder.finish([], labels=1)
    sources: list[int] = []
    numbers: dict[int, int] = {}

    def number(state: int) -> int:
        if isinstance(node := nfa.nodes[state], Accept):
            return min(node.label, 1)
        if state not in numbers:
            numbers[state] = len(sources) + 2
            sources.append(state)
        return numbers[state]

    def moves(source: int) -> list[Move]:
        found: list[Move] = []
        stack: list[tuple[int, tuple[int, ...]]] = [(source, ())]
        seen = set()
        while stack:
            state, slots = stack.pop()
            if state in seen:
                continue
            seen.add(state)
            node = nfa.nodes[state]
            if isinstance(node, Accept) or len(found) >= _MOST_MOVES:
                found.append(Move(slots, None, number(state)))
            elif isinstance(node, Fork):
                stack += ((target, slots) for target in reversed(node.targets))
            elif isinstance(node, Save):
                stack.append((node.target, (*slots, node.slot)))
            else:
                found.append(Move(slots, node._replace(target=0), number(node.target)))
        return found

    slots = {name: 2 * place for place, name in enumerate(every)}
    firsts = {i: (number(e), {name: slots[name] for name in names[i]}) for i, e in entries.items()}
    lookarounds = [number(body.entry) for body in nfa.lookarounds]
    states = [[], [], *map(moves, sources)]  # `sources` grows.
    return _merged(Captures(nfa, states, firsts, lookarounds))


def _merged(captures: Captures) -> Captures:
    """States with the same moves become one. Each use of a fragment has made its own."""
    for _ in range(_ROUNDS):
        numbers: dict[object, int] = {0: 0, 1: 1}
        new = [
            0,
            1,
            *(numbers.setdefault(tuple(moves), len(numbers)) for moves in captures.states[2:]),
        ]
        kept = dict(zip(new, captures.states, strict=True)).values()
        captures = Captures(
            captures.nfa,
            [
                list(dict.fromkeys(m._replace(target=new[m.target]) for m in moves))
                for moves in kept
            ],
            {index: (new[state], slots) for index, (state, slots) in captures.rules.items()},
            [new[state] for state in captures.lookarounds],
        )
    return captures
