"""One mode's NFA or DFA as a diagram."""

from collections import defaultdict

from lexgen.automata.dfa import DEAD, Dfa, by_target, flood
from lexgen.automata.lexer import Automaton
from lexgen.automata.nfa import Accept, Fork, Guard, Node, Probe, Step
from lexgen.automata.verdicts import FAILS, HOLDS, Depends, Offers, Question, Verdict
from lexgen.emit.diagrams import Diagram, Edge, Shape
from lexgen.patterns.spelling import spell_boundary, spell_set


class Stages:
    """The lookaheads that a mode uses are drawn beside it, each with an entry of its own."""

    def __init__(self, automaton: Automaton, mode: int) -> None:
        self._automaton, self._mode, self._spec = automaton, mode, automaton.spec

    def _set(self, symbols: list[int] | tuple[int, ...]) -> str:
        return spell_set(self._automaton.alphabet.chars(symbols), self._spec.universe)

    def _kinds(self, found: Offers) -> str:
        rules = self._spec.rules
        return ", ".join(rules[index].kind if index < len(rules) else "yes" for index in found)

    def _entry_name(self, entry: int) -> list[str]:
        lookahead = entry - len(self._spec.modes)
        return [f"lookahead {lookahead + 1}"] * (lookahead >= 0)

    def nfa_states(self) -> list[int]:
        nfa, modes = self._automaton.nfa, len(self._spec.modes)

        def neighbours(state: int) -> list[int]:
            node = nfa.nodes[state]
            asked = nfa.entries[modes + node.lookahead] if isinstance(node, Probe) else ()
            return [*asked, *_targets(node)]

        return sorted(flood(nfa.entries[self._mode], neighbours))

    def nfa(self) -> Diagram:
        nfa, diagram = self._automaton.nfa, Diagram()
        numbers = {state: number for number, state in enumerate(self.nfa_states())}
        for state, number in numbers.items():
            node = nfa.nodes[state]
            if isinstance(node, Accept):
                diagram.add("accepting", self._kinds((node.label,)))
            else:
                diagram.add("state", str(number))
            diagram.edges += (
                Edge(number, numbers[target], [self._nfa_label(node)], not isinstance(node, Step))
                for target in dict.fromkeys(_targets(node))
            )
        for entry in (self._mode, *range(len(self._spec.modes), len(nfa.entries))):
            for state in (state for state in nfa.entries[entry] if state in numbers):
                diagram.enter(numbers[state], *self._entry_name(entry))
        return diagram

    def _nfa_label(self, node: Node) -> str:
        if isinstance(node, Guard):
            return spell_boundary(
                self._automaton.nfa.boundaries[node.condition], self._spec.universe
            )
        if isinstance(node, Probe):
            return f"{'' if node.wanted else 'not '}lookahead {node.lookahead + 1}"
        return self._set(node.symbols) if isinstance(node, Step) else "ε"

    def _starts(self, dfa: Dfa[Verdict], entry: int) -> tuple[int, ...]:
        size = self._automaton.alphabet.size
        starts = dfa.starts[entry * size : (entry + 1) * size]
        return starts[-1:] if self._spec.recognizer and entry == self._mode else starts

    def dfa_states(self, dfa: Dfa[Verdict]) -> list[int]:
        def neighbours(state: int) -> list[int]:
            label, modes = dfa.label(state), len(self._spec.modes)
            asked = (
                self._starts(dfa, modes + label.lookahead) if isinstance(label, Question) else ()
            )
            return [*asked, *(dfa.moves[state] if state != DEAD else ())]

        return sorted(flood(self._starts(dfa, self._mode), neighbours) - {DEAD})

    def dfa(self, dfa: Dfa[Verdict]) -> Diagram:
        diagram = Diagram()
        numbers = {state: number for number, state in enumerate(self.dfa_states(dfa))}
        for state, number in numbers.items():
            label, row = dfa.labels[state], dfa.moves[state]
            shape, lines = self._dfa_node(label)
            diagram.add(shape, *([str(number)] * (shape != "question")), *lines)
            for target, symbols in by_target(row).items():
                if isinstance(label, Question):
                    answers = ["yes"] * (row[HOLDS] == target) + ["no"] * (row[FAILS] == target)
                    diagram.edges.append(Edge(number, numbers[target], [", ".join(answers)], True))
                else:
                    diagram.edges.append(Edge(number, numbers[target], [self._set(symbols)]))
        for entry in (self._mode, *range(len(self._spec.modes), len(self._automaton.nfa.entries))):
            starts = self._starts(dfa, entry)
            for state, befores in by_target(starts).items():
                after = [f"after {self._set(befores)}"] * (len(befores) < len(starts))
                if state in numbers:
                    diagram.enter(numbers[state], *self._entry_name(entry), *after)
        return diagram

    def _dfa_node(self, label: Verdict) -> tuple[Shape, list[str]]:
        if isinstance(label, Question):
            return "question", [f"lookahead {label.lookahead + 1}?"]
        if not isinstance(label, Depends):
            return ("accepting", [self._kinds(label)]) if label else ("state", [])
        followers = defaultdict(list)
        for symbol, found in enumerate(label.by_symbol):
            if found:
                followers[found].append(symbol)
        return "accepting", [
            f"{self._kinds(f)} before {self._set(s)}" for f, s in followers.items()
        ]


def _targets(node: Node) -> tuple[int, ...]:
    return (
        node.targets
        if isinstance(node, Fork)
        else ()
        if isinstance(node, Accept)
        else (node.target,)
    )
