"""One mode's NFA, DFA or minimal DFA as a diagram. Each names the states of the one before."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from lexgen.automata.dfa import DEAD, Dfa, by_target, reachable_from
from lexgen.automata.labels import Accepts, AcceptsByNext, Lookaround, StateLabel
from lexgen.automata.lexer import Automaton
from lexgen.automata.nfa import UNOFFERED, Accept, Look, Node, Probe, Step, successors
from lexgen.automata.subset import Budget, subsets_of
from lexgen.diagrams.diagram import Diagram, Edge, Shape, set_label
from lexgen.patterns.rules import START, Action, RuleSet
from lexgen.patterns.spelling import spell_boundary, spell_set
from lexgen.text.quoting import clip

_AT_END = "at the end of the input"


class Stages:
    """The lookarounds that a mode uses are drawn beside it, each with an entry of its own."""

    def __init__(self, automaton: Automaton, mode: int, max_states: int) -> None:
        self._max_states = max_states
        self._automaton, self._mode, self._spec = automaton, mode, automaton.spec
        self._entries: dict[int, list[str]] = {}  # Each with the lines of its arrow.
        for entry in self._spec.entries_of(self._spec.modes[mode].name):
            self._entries[entry] = lines = self._context(self._spec.rule_sets[entry])
            self._entries[self._spec.end_entry(entry)] = [*lines, _AT_END]

    def size(self, stage: str | None) -> int:
        """The number of states, which is known much sooner than their labels."""
        dfa = self._automaton.dfa if stage == "dfa" else self._automaton.minimal
        return len(self._nfa_numbers if stage == "nfa" else self._dfa_numbers(dfa))

    def draw(self, stage: str | None) -> Diagram:
        """With no stage, it is the minimal DFA without the states that each merges."""
        if stage == "nfa":
            return self._nfa()
        if stage == "dfa":
            caption = "Each set holds states of the NFA, less those that have only ε moves."
            return self._dfa(self._automaton.dfa, self._subsets(), caption)
        if stage == "minimal":
            caption = "Each set holds the states of the DFA that are merged."
            return self._dfa(self._automaton.minimal, self._merged(), caption)
        return self._dfa(self._automaton.minimal, {}, "")

    def _subsets(self) -> dict[int, list[int]]:
        subsets = subsets_of(self._automaton.nfa, Budget(self._max_states))
        states = self._dfa_numbers(self._automaton.dfa)
        return {
            state: sorted(map(self._nfa_numbers.__getitem__, subsets[state])) for state in states
        }

    def _merged(self) -> dict[int, list[int]]:
        """A text leads the two DFAs to states of which the second stands for the first."""
        dfa, minimal = self._automaton.dfa, self._automaton.minimal

        def following(pair: tuple[int, int]) -> Iterable[tuple[int, int]]:
            return (
                () if DEAD in pair else zip(dfa.moves[pair[0]], minimal.moves[pair[1]], strict=True)
            )

        image = dict(reachable_from(zip(dfa.starts, minimal.starts, strict=True), following))
        merged = defaultdict(list)
        for state, number in self._dfa_numbers(dfa).items():
            merged[image.get(state, DEAD)].append(number)
        return merged

    def _context(self, rule_set: RuleSet) -> list[str]:
        lines = [] if rule_set.asks else ["if the hooks refuse"]
        if START not in rule_set.after:
            return [f"last token {clip(', '.join(rule_set.after), 60)}", *lines]
        return ["first, or any other last token", *lines] if self._spec.after_classes[1:] else lines

    def _set(self, symbols: list[int] | tuple[int, ...]) -> str:
        return spell_set(self._automaton.alphabet.chars(symbols), self._spec.universe)

    def _kinds(self, found: Accepts) -> str:
        rules = self._spec.rules
        return ", ".join(
            _name(rules[label].action)
            if label < len(rules)
            else f"outcome {label - len(rules) + 1}"
            for label in found
        )

    def _test_name(self, entry: int) -> str:
        return f"lookaround {entry - len(self._automaton.nfa.entries) + 1}"

    @cached_property
    def _nfa_numbers(self) -> dict[int, int]:
        """In the order in which the patterns are read, which is a reversed postorder."""
        nfa = self._automaton.nfa

        def neighbours(state: int) -> list[int]:
            node = nfa.nodes[state]
            asked = [nfa.lookarounds[node.lookaround].entry] if isinstance(node, Probe) else []
            # What follows a loop is made before it, and a lazy loop lists that first.
            return [*asked, *sorted(successors(node), key=lambda target: target < state)]

        starts = sorted({state for entry in self._entries for state in nfa.entries[entry]})
        finished, seen, stack = [], set(), [(state, False) for state in starts]
        while stack:
            state, is_finished = stack.pop()
            if is_finished:
                finished.append(state)
            elif state not in seen:
                seen.add(state)
                stack += [(state, True), *((target, False) for target in neighbours(state))]
        return {state: number for number, state in enumerate(reversed(finished))}

    def _nfa(self) -> Diagram:
        nfa, diagram, numbers = self._automaton.nfa, Diagram(), self._nfa_numbers
        for state, number in numbers.items():
            node = nfa.nodes[state]
            if isinstance(node, Accept) and node.label != UNOFFERED:
                name = self._kinds((node.label,)) if node.label < nfa.labels else "yes"
                diagram.add("accepting", str(number), name)
            else:
                diagram.add("state", str(number))
            diagram.edges += (
                Edge(number, numbers[target], [self._nfa_label(node)], not isinstance(node, Step))
                for target in dict.fromkeys(successors(node))
            )
        entered: dict[int, list[list[str]]] = defaultdict(list)
        for entry, lines in self._entries.items():
            for state in nfa.entries[entry]:
                entered[state].append(lines)
        for state, arrows in entered.items():
            is_unguarded = 2 * len(arrows) == len(self._entries) and _AT_END not in arrows[0]
            for lines in [[]] if is_unguarded else arrows:
                diagram.enter(numbers[state], *lines)
        for number, body in enumerate(nfa.lookarounds, 1):
            if body.entry in numbers:
                diagram.enter(numbers[body.entry], f"lookaround {number}", *_back(body.behind))
        return diagram

    def _nfa_label(self, node: Node) -> str:
        if isinstance(node, Look):
            return spell_boundary(
                self._automaton.nfa.boundaries[node.condition], self._spec.universe
            )
        if isinstance(node, Probe):
            return f"{'' if node.wanted else 'not '}lookaround {node.lookaround + 1}"
        return self._set(node.symbols) if isinstance(node, Step) else "ε"

    def _starts(self, dfa: Dfa[StateLabel], entry: int) -> tuple[int, ...]:
        size = self._automaton.alphabet.size
        starts = dfa.starts[entry * size : (entry + 1) * size]
        return starts[-1:] if self._spec.recognizer and entry == self._mode else starts

    def _dfa_numbers(self, dfa: Dfa[StateLabel]) -> dict[int, int]:
        def neighbours(state: int) -> list[int]:
            label = dfa.label(state)
            asked = self._starts(dfa, label.entry) if isinstance(label, Lookaround) else ()
            return [*asked, *(dfa.moves[state] if state != DEAD else ())]

        starts = (state for entry in self._entries for state in self._starts(dfa, entry))
        states = sorted(reachable_from(starts, neighbours) - {DEAD})
        return {state: number for number, state in enumerate(states)}

    def _dfa(self, dfa: Dfa[StateLabel], sets: Mapping[int, list[int]], caption: str) -> Diagram:
        diagram, entries, numbers = Diagram(caption), dict(self._entries), self._dfa_numbers(dfa)
        for state, number in numbers.items():
            label, row = dfa.labels[state], dfa.moves[state]
            shape, lines = self._dfa_node(label)
            if sets:
                diagram.add(shape, str(number), set_label(sets[state]), *lines)
            else:
                diagram.add(shape, *(lines if shape == "lookaround" else [str(number), *lines]))
            for target, columns in by_target(row).items():
                if isinstance(label, Lookaround):
                    outcomes = [o for o, other in label.branches(row) if other == target]
                    names = ", ".join(self._kinds(outcome) or "no match" for outcome in outcomes)
                    diagram.edges.append(Edge(number, numbers[target], [names], True))
                    entries[label.entry] = [self._test_name(label.entry), *_back(label.behind)]
                else:
                    diagram.edges.append(Edge(number, numbers[target], [self._set(columns)]))
        for entry, lines in entries.items():
            starts = self._starts(dfa, entry)
            for state, befores in by_target(starts).items():
                after = [f"after {self._set(befores)}"] if len(befores) < len(starts) else []
                diagram.enter(numbers[state], *lines, *after)
        return diagram

    def _dfa_node(self, label: StateLabel) -> tuple[Shape, list[str]]:
        if isinstance(label, Lookaround):
            return "lookaround", [self._test_name(label.entry) + "?"]
        if not isinstance(label, AcceptsByNext):
            return ("accepting", [self._kinds(label)]) if label else ("state", [])
        followers = defaultdict(list)
        for symbol, found in enumerate(label.by_symbol):
            if found:
                followers[found].append(symbol)
        return "accepting", [
            f"{self._kinds(f)} before {self._set(s)}" for f, s in followers.items()
        ]


def _name(action: Action) -> str:
    """A kind, with what makes the match other than the token."""
    remarks = [ask.spelling() for ask in action.asks]
    remarks += [f"keep {action.keep.spelling}"] if action.keep else []
    remarks += [f"call {action.call}"] if action.call else []
    return f"{action.kind} ({', '.join(remarks)})" if remarks else action.kind


def _back(behind: int) -> list[str]:
    return [f"from {behind} back"] if behind else []
