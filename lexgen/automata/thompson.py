"""Thompson's construction, from the top down with a work list, so that depth costs no stack."""

from collections.abc import Iterable, Mapping
from functools import cache

from lexgen import limits
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import DEAD, Dfa, TooLarge, by_target
from lexgen.automata.nfa import Accept, Fork, Guard, Nfa, Node, Part, Policy, Probe, Step
from lexgen.patterns import tree
from lexgen.patterns.boundary import Boundary
from lexgen.patterns.tree import Pattern

_UNWIRED = Fork(())


class NfaBuilder:
    """Adds patterns to one NFA. `solved` has a DFA for each Combination that they hold."""

    def __init__(self, alphabet: Alphabet, solved: Mapping[Pattern, Dfa[bool]]) -> None:
        self.lookaheads: list[Pattern] = []  # The bodies, in the order of the Probes' numbers.
        self._alphabet, self._solved = alphabet, solved
        self._symbols = cache(alphabet.symbols)
        self._nodes: list[Node] = []
        self._parts: list[Part] = []
        self._boundaries: dict[Boundary, int] = {}
        self._lookahead_numbers: dict[Pattern, int] = {}
        self._work: list[tuple[Pattern, int, int]] = []  # Wire a pattern from a state to a state.

    def add(self, pattern: Pattern, label: int, policy: Policy = "longest") -> int:
        """Add a part that accepts with a label, and return the state at which it is entered."""
        entry = self._state()
        self._parts.append(Part(entry, policy, "lookahead" in pattern.facts.features))
        self._work.append((pattern, entry, self._state(Accept(label))))
        while self._work:
            pattern, state, then = self._work.pop()
            self._nodes[state] = self._wire(pattern, then)
        return entry

    def finish(self, entries: Iterable[Iterable[int]]) -> Nfa:
        return Nfa(
            tuple(self._nodes),
            tuple(map(tuple, entries)),
            self._alphabet.size,
            tuple(self._parts),
            tuple(map(self._condition, self._boundaries)),
            tuple(self._boundaries),
        )

    def _state(self, node: Node = _UNWIRED) -> int:
        if len(self._nodes) >= limits.NFA_STATES:
            raise TooLarge(f"{limits.NFA_STATES:,} NFA states")
        self._nodes.append(node)
        return len(self._nodes) - 1

    def _later(self, pattern: Pattern, then: int) -> int:
        """A state that will match the pattern and go on to `then`."""
        state = self._state()
        self._work.append((pattern, state, then))
        return state

    def _wire(self, pattern: Pattern, then: int) -> Node:
        match pattern:
            case tree.Chars():
                return Step(self._symbols(pattern.chars), then)
            case tree.Sequence():
                for part in pattern.parts[:0:-1]:
                    then = self._later(part, then)
                if pattern.parts and isinstance(pattern.parts[0], tree.Chars):
                    return self._wire(pattern.parts[0], then)
                return Fork((self._later(pattern.parts[0], then) if pattern.parts else then,))
            case tree.Choice():
                return Fork(tuple(self._later(option, then) for option in pattern.options))
            case tree.Repeat():
                return Fork((self._repeat(pattern, then),))
            case tree.Assertion():
                number = self._boundaries.setdefault(pattern.boundary, len(self._boundaries))
                return Guard(number, then)
            case tree.Lookahead():
                number = self._lookahead_numbers.setdefault(pattern.body, len(self.lookaheads))
                if number == len(self.lookaheads):
                    self.lookaheads.append(pattern.body)
                return Probe(number, not pattern.negated, then)
        return self._embed(self._solved[pattern], then)

    def _repeat(self, repeat: tree.Repeat, then: int) -> int:
        def fork(again: int) -> Fork:
            return Fork((then, again) if repeat.lazy else (again, then))

        body, least, most = repeat.body, repeat.least, repeat.most
        if not body.facts.longest:  # Asking twice at one place tells nothing new.
            least, most = min(least, 1), int(most != 0)
        entry = then
        if most is None:
            loop = self._state()
            again = self._later(body, loop)
            self._nodes[loop] = fork(again)
            entry, least = (again, least - 1) if least else (loop, 0)
        else:
            for _ in range(most - least):  # Nested, as (x(x)?)?, which keeps the subsets small.
                entry = self._state(fork(self._later(body, entry)))
        for _ in range(least):
            entry = self._later(body, entry)
        return entry

    def _embed(self, dfa: Dfa[bool], then: int) -> Fork:
        states = [self._state() for _ in dfa.moves]
        for state, row, accepts in zip(states, dfa.moves, dfa.labels, strict=True):
            steps = [
                self._state(Step(tuple(symbols), states[target]))
                for target, symbols in by_target(row).items()
            ]
            self._nodes[state] = Fork((*steps, then) if accepts else tuple(steps))
        return Fork(() if dfa.starts[0] == DEAD else (states[dfa.starts[0]],))

    def _condition(self, boundary: Boundary) -> tuple[frozenset[int], ...]:
        allowed: dict[int, frozenset[int]] = {}
        for before, after in boundary.cases:
            allowed |= dict.fromkeys(self._symbols(before), frozenset(self._symbols(after)))
        return tuple(allowed[symbol] for symbol in range(self._alphabet.size))
