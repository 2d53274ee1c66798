"""One mode's NFA or DFA as a diagram."""

from collections import defaultdict

from lexgen.automata.dfa import DEAD, Dfa, by_target, reachable_from
from lexgen.automata.labels import Accepts, AcceptsByNext, Lookaround, StateLabel
from lexgen.automata.lexer import Automaton
from lexgen.automata.nfa import UNOFFERED, Accept, Look, Node, Probe, Step, successors
from lexgen.draw.diagrams import Diagram, Edge, Shape
from lexgen.patterns.rules import START, Action, RuleSet
from lexgen.patterns.spelling import spell_boundary, spell_set
from lexgen.text.quoting import clip

_AT_END = "at the end of the input"


class Stages:
    """The lookarounds that a mode uses are drawn beside it, each with an entry of its own."""

    def __init__(self, automaton: Automaton, mode: int) -> None:
        self._automaton, self._mode, self._spec = automaton, mode, automaton.spec
        self._entries: dict[int, list[str]] = {}  # Each with the lines of its arrow.
        for entry in self._spec.entries_of(self._spec.modes[mode].name):
            self._entries[entry] = lines = self._context(self._spec.rule_sets[entry])
            self._entries[self._spec.end_entry(entry)] = [*lines, _AT_END]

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

    def nfa_states(self) -> list[int]:
        nfa = self._automaton.nfa

        def neighbours(state: int) -> list[int]:
            node = nfa.nodes[state]
            asked = [nfa.lookarounds[node.lookaround].entry] if isinstance(node, Probe) else []
            return [*asked, *successors(node)]

        starts = (state for entry in self._entries for state in nfa.entries[entry])
        return sorted(reachable_from(starts, neighbours))

    def nfa(self) -> Diagram:
        nfa, diagram = self._automaton.nfa, Diagram()
        numbers = {state: number for number, state in enumerate(self.nfa_states())}
        for state, number in numbers.items():
            node = nfa.nodes[state]
            if isinstance(node, Accept) and node.label != UNOFFERED:
                diagram.add(
                    "accepting", self._kinds((node.label,)) if node.label < nfa.labels else "yes"
                )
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

    def dfa_states(self, dfa: Dfa[StateLabel]) -> list[int]:
        def neighbours(state: int) -> list[int]:
            label = dfa.label(state)
            asked = self._starts(dfa, label.entry) if isinstance(label, Lookaround) else ()
            return [*asked, *(dfa.moves[state] if state != DEAD else ())]

        starts = (state for entry in self._entries for state in self._starts(dfa, entry))
        return sorted(reachable_from(starts, neighbours) - {DEAD})

    def dfa(self, dfa: Dfa[StateLabel]) -> Diagram:
        diagram = Diagram()
        entries = dict(self._entries)
        numbers = {state: number for number, state in enumerate(self.dfa_states(dfa))}
        for state, number in numbers.items():
            label, row = dfa.labels[state], dfa.moves[state]
            shape, lines = self._dfa_node(label)
            diagram.add(shape, *(lines if isinstance(label, Lookaround) else [str(number), *lines]))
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
