"""Every pass from the text of a spec to the source of its module, in order."""

from dataclasses import dataclass

from lexgen import files, limits
from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import TooLarge
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget, determinize
from lexgen.automata.whole import whole_text_dfa
from lexgen.diagnostics import Problem, Source, reporting
from lexgen.emit.lexer import emit_lexer
from lexgen.emit.tables import Tables, build_tables
from lexgen.machines import formats, generation
from lexgen.machines.machine import StateMachine, parse_machine
from lexgen.machines.model import View
from lexgen.patterns.rules import Spec
from lexgen.syntax.lower import read_spec


@dataclass(frozen=True)
class Build:
    source: Source
    automaton: Automaton
    tables: Tables

    def module_source(self, file_name: str) -> str:
        return emit_lexer(self.automaton, self.tables, file_name)


@dataclass(frozen=True)
class MachineBuild:
    machine: StateMachine

    @property
    def source(self) -> Source:
        return View(self.machine).origin.source

    def module_source(self, file_name: str) -> str:
        return generation.module_source(self.machine, file_name)


def build_file(name: str, data: bytes, max_states: int) -> Build | MachineBuild:
    """Build a spec or a machine, whichever the file holds."""
    if formats.is_machine(name, data):
        return MachineBuild(parse_machine(name, data, max_states))
    return build(files.decode(name, data), max_states)


def build(source: Source, max_states: int = limits.DFA_STATES, spec: Spec | None = None) -> Build:
    """Raises SpecError. `spec` is the source's, if it has been read already."""
    spec = spec or read_spec(source)
    alphabet = Alphabet.of((rule.pattern for rule in spec.rules), spec.universe)
    automaton = build_automaton(source, spec, alphabet, max_states)
    whole = None
    if automaton.lookaheads or (spec.recognizer and automaton.nfa.conditions):
        with reporting(source):
            try:
                whole = whole_text_dfa(automaton, Budget(max_states))
            except TooLarge as error:
                raise _refusal(spec, lexer.rule_with_largest_lookahead(spec), error) from None
    return Build(source, automaton, build_tables(automaton, whole))


def build_automaton(source: Source, spec: Spec, alphabet: Alphabet, max_states: int) -> Automaton:
    budget, nfa = Budget(max_states), None
    with reporting(source):
        try:
            solved = lexer.solve_combinations(spec, alphabet, budget)
            nfa = lexer.build_nfa(spec, alphabet, solved)
            dfa = determinize(nfa, budget)
        except TooLarge as error:
            culprit = error.culprit or 0
            raise _refusal(
                spec, lexer.rule_at(spec, nfa, culprit) if nfa else culprit, error
            ) from None
    return Automaton(spec, alphabet, solved, nfa, dfa, lexer.keep_winners(dfa))


def _refusal(spec: Spec, culprit: int, error: TooLarge) -> Problem:
    rule = spec.rules[culprit]
    hint = "simplify it: large counts, above all after a loop, multiply the states"
    hint += "; or raise the limit with --max-states" * ("NFA" not in error.limit)
    message = f"with {rule.kind}, the spec needs more than the limit of {error.limit}"
    return Problem("limit", message, rule.offset, hint)
