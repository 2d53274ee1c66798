"""Thompson's construction, from the top down with a work list, so that depth costs no stack."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from lexgen import limits
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import DEAD, Dfa, TooLarge, by_target, reachable_from
from lexgen.automata.nfa import (
    UNOFFERED,
    Accept,
    Body,
    Fork,
    Look,
    Nfa,
    Node,
    Part,
    Policy,
    Probe,
    Save,
    Step,
    successors,
)
from lexgen.patterns import tree
from lexgen.patterns.boundary import Boundary
from lexgen.patterns.tree import Pattern

_UNWIRED = Fork(())


def _redirected(node: Node, targets: Mapping[int, int]) -> Node:
    if isinstance(node, Fork):
        return Fork(tuple(targets.get(target, target) for target in node.targets))
    if isinstance(node, Accept):
        return node
    return node._replace(target=targets.get(node.target, node.target))


class NfaBuilder:
    """Adds patterns to one NFA. `solved` has a DFA for each Combination that they hold.

    Only the captures that are named in `captures` get Save states.
    """

    def __init__(
        self, alphabet: Alphabet, solved: Mapping[Pattern, Dfa[bool]], captures: Sequence[str] = ()
    ) -> None:
        self._alphabet, self._solved = alphabet, solved
        self._slots = {name: 2 * number for number, name in enumerate(captures)}
        self._symbols = cache(alphabet.symbols)
        self._nodes: list[Node] = []
        self._parts: list[Part] = []
        self._boundaries: dict[Boundary, int] = {}
        self._lookarounds: dict[tuple[Pattern, int], int] = {}  # By body and distance.
        self._work: list[tuple[Pattern, int, int]] = []  # Wire a pattern from a state to a state.
        self._empty_loops: list[tuple[int, int, int, int]] = []  # See `_iteration`.

    def add(self, pattern: Pattern, label: int, policy: Policy = "longest") -> int:
        """Add a part that accepts with a label, and return the state at which it is entered."""
        entry = self._state()
        self._parts.append(Part(entry, policy, "lookaround" in pattern.facts.features))
        self._work.append((pattern, entry, self._state(Accept(label))))
        while self._work:
            pattern, state, then = self._work.pop()
            self._nodes[state] = self._wire(pattern, then)
        while self._empty_loops:  # Inner ones first.
            fork, body, end, after = self._empty_loops.pop()
            self._nodes[fork] = _redirected(self._nodes[fork], {body: self._copy(body, end, after)})
        return entry

    def without_empty(self, entry: int) -> int:
        """Another entry to the part just added, from which an empty match is no match."""
        ordered = self._parts[-1].policy != "longest"
        return self._copy(entry, entry + 1, self._state(Accept(UNOFFERED) if ordered else _UNWIRED))

    def finish(self, entries: Iterable[Iterable[int]], labels: int = 0) -> Nfa:
        """Add the bodies of the lookarounds, whose labels count from `labels`."""
        bodies: list[Body] = []
        while len(bodies) < len(self._lookarounds):  # They grow in number if they nest.
            for pattern, behind in list(self._lookarounds)[len(bodies) :]:
                features = pattern.facts.features
                # Its captures are those of the preferred match, so all of that must be read.
                policy: Policy = "preferred" if "capture" in features else "any"
                entry = self.add(pattern, labels + len(bodies), policy)
                first = None if behind or not pattern.facts.shortest else self._first_symbols(entry)
                size = len(self._nodes) - entry
                bodies.append(Body(entry, behind, size, "lookaround" in features, first))
        return Nfa(
            tuple(self._nodes),
            tuple(map(tuple, entries)),
            self._alphabet.size,
            tuple(self._parts),
            tuple(map(self._condition, self._boundaries)),
            tuple(self._boundaries),
            tuple(bodies),
            labels,
        )

    def _front(self, entry: int, end: int = -1) -> list[int]:
        """The states before `end` that an entry leads to while nothing is consumed."""

        def onward(state: int) -> tuple[int, ...]:
            node = self._nodes[state]
            return () if state == end or isinstance(node, Step) else successors(node)

        return sorted(reachable_from([entry], onward) - {end})

    def _first_symbols(self, entry: int) -> frozenset[int]:
        nodes = (self._nodes[state] for state in self._front(entry))
        return frozenset(s for node in nodes if isinstance(node, Step) for s in node.symbols)

    def _copy(self, entry: int, end: int, instead: int) -> int:
        """An entry like another, that leads to `instead` and not `end` if nothing is consumed."""
        front = [state for state in self._front(entry, end) if type(self._nodes[state]) is not Step]
        copies = {state: self._state() for state in front} | {end: instead}
        for state in front:
            self._nodes[copies[state]] = _redirected(self._nodes[state], copies)
        return copies.get(entry, entry)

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
                return Look(number, then)
            case tree.Lookaround():
                key = pattern.body, pattern.behind
                number = self._lookarounds.setdefault(key, len(self._lookarounds))
                return Probe(number, not pattern.negated, then)
            case tree.Capture() if pattern.name in self._slots:
                slot = self._slots[pattern.name]
                return Save(slot, self._later(pattern.body, self._state(Save(slot + 1, then))))
            case tree.Capture():
                return Fork((self._later(pattern.body, then),))
            case tree.Combination() if self._slots:
                for operand in pattern.wanted:
                    if "capture" in operand.facts.features:
                        return self._product(operand, self._solved[pattern], then)
        return self._embed(self._solved[pattern], then)

    def _repeat(self, repeat: tree.Repeat, then: int) -> int:
        body, least, most = repeat.body, repeat.least, repeat.most
        if not body.facts.longest:  # Asking twice at one place tells nothing new.
            least, most = min(least, 1), int(most != 0)
        entry = then
        if most is None:
            loop = self._state()
            again = self._iteration(repeat, loop, loop, then)
            entry, least = (again, least - 1) if least else (loop, 0)
        else:
            for _ in range(most - least):  # Nested, as (x(x)?)?, which keeps the subsets small.
                end, entry = entry, self._state()
                self._iteration(repeat, entry, end, then)
        for _ in range(least):
            entry = self._later(body, entry)
        return entry

    def _iteration(self, repeat: tree.Repeat, fork: int, end: int, after: int) -> int:
        """Make `fork` choose between one more iteration, up to `end`, and what comes `after`.

        In `re`, an optional iteration that takes nothing is the last. That also leaves no cycle
        that consumes nothing, in which a lookaround would be tried for ever.
        """
        body, facts = self._later(repeat.body, end), repeat.body.facts
        self._nodes[fork] = Fork((after, body) if repeat.lazy else (body, after))
        ordered = self._parts[-1].policy in ("preferred", "first") or self._slots
        if not facts.shortest and end != after and (ordered or "lookaround" in facts.features):
            self._empty_loops.append((fork, body, end, after))
        return body

    def _embed(self, dfa: Dfa[bool], then: int) -> Fork:
        states = [self._state() for _ in dfa.moves]
        for state, row, accepts in zip(states, dfa.moves, dfa.labels, strict=True):
            steps = [
                self._state(Step(tuple(symbols), states[target]))
                for target, symbols in by_target(row).items()
            ]
            self._nodes[state] = Fork((*steps, then) if accepts else tuple(steps))
        return Fork(() if dfa.starts[0] == DEAD else (states[dfa.starts[0]],))

    def _product(self, operand: Pattern, dfa: Dfa[bool], then: int) -> Fork:
        """The paths of an operand, with their captures, on the texts that a DFA accepts."""
        inner = NfaBuilder(self._alphabet, self._solved, list(self._slots))
        entry, pairs = inner.add(operand, 0), []

        @cache
        def paired(state: int, row: int) -> int:
            pairs.append((state, row))
            return self._state()

        first = paired(entry, dfa.starts[0])
        for state, row in pairs:  # It grows.
            node = inner._nodes[state]
            if isinstance(node, Step):
                groups = by_target(dfa.move(row, symbol) for symbol in node.symbols).items()
                steps = (
                    Step(tuple(node.symbols[n] for n in ns), paired(node.target, to))
                    for to, ns in groups
                )
                node = Fork(tuple(map(self._state, steps)))
            elif isinstance(node, Accept):
                node = Fork((then,) if dfa.label(row) else ())
            else:
                node = _redirected(node, {to: paired(to, row) for to in successors(node)})
            self._nodes[paired(state, row)] = node
        return Fork((first,))

    def _condition(self, boundary: Boundary) -> tuple[frozenset[int], ...]:
        allowed: dict[int, frozenset[int]] = {}
        for before, after in boundary.cases:
            allowed |= dict.fromkeys(self._symbols(before), frozenset(self._symbols(after)))
        return tuple(allowed[symbol] for symbol in range(self._alphabet.size))
