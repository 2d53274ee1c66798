"""Every pass from a file to the tables of its module, in order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from lexgen import limits
from lexgen.automata import circles, keeping, lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.captures import build_captures
from lexgen.automata.dfa import TooLarge
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget, determinize
from lexgen.automata.whole import whole_text_dfa
from lexgen.builds import Build, MachineBuild, SpecBuild
from lexgen.emit.tables import build_tables
from lexgen.errors.diagnostics import Problem, Source, reporting
from lexgen.machines import formats
from lexgen.machines.machine import parse_machine
from lexgen.patterns.rules import Spec
from lexgen.storage import files
from lexgen.syntax.lower import read_spec


def build_file(
    name: str, data: bytes, max_states: int = limits.DFA_STATES, reads_files: bool = False
) -> Build:
    """Build a spec or a machine, whichever the file holds. Raises SpecError."""
    if formats.is_machine(name, data):
        return MachineBuild(parse_machine(name, data, max_states))
    source = files.decode(name, data)
    return build(source, read_spec(source, reads_files), max_states)


def build(source: Source, spec: Spec, max_states: int = limits.DFA_STATES) -> SpecBuild:
    automaton, whole = build_automaton(source, spec, alphabet_of(spec), max_states), None
    with reporting(source) as report:
        for problem in (*keeping.refusals(automaton), *circles.refusals(automaton)):
            report.add(problem)
    if automaton.nfa.lookarounds or (spec.recognizer and automaton.nfa.conditions):
        with suppress(TooLarge):  # The module then recognizes a whole text by scanning it.
            whole = whole_text_dfa(automaton, Budget(max_states, limits.WORK_FOR_WHOLE_TEXTS))
    with _refusing(source, spec, lambda _: lexer.largest_rule(spec)):
        captures = build_captures(automaton)
    return SpecBuild(source, automaton, build_tables(automaton, whole, captures), max_states)


def alphabet_of(*specs: Spec) -> Alphabet:
    return Alphabet.of((pattern for spec in specs for pattern in spec.patterns), specs[0].universe)


def build_automaton(source: Source, spec: Spec, alphabet: Alphabet, max_states: int) -> Automaton:
    budget = Budget(max_states)
    with _refusing(source, spec, lambda rule: rule):
        solved = lexer.solve_combinations(spec, alphabet, budget)
        nfa = lexer.build_nfa(spec, alphabet, solved)
    with _refusing(source, spec, lambda state: lexer.rule_at(spec, nfa, state)):
        dfa = determinize(nfa, budget)
    return Automaton(spec, alphabet, solved, nfa, dfa, lexer.keep_winners(dfa))


@contextmanager
def _refusing(source: Source, spec: Spec, blame: Callable[[int], int]) -> Iterator[None]:
    """Turn a passed limit into a SpecError. `blame` finds the rule behind its culprit."""
    with reporting(source):
        try:
            yield
        except TooLarge as error:
            if error.culprit is None and len(spec.rules) > 1 and "NFA" not in error.limit:
                count = f"{len(spec.rules):,} rules"
                message = f"together, these {count} need more than the limit of {error.limit}"
                hint = "no one rule is to blame; merge rules, or raise the limit with --max-states"
                raise Problem("limit", message, spec.rules[-1].offset, hint) from None
            rule = spec.rules[blame(error.culprit or 0)]
            hint = "large counts multiply the states, above all after a loop, and so do many rules"
            hint += "; --max-states raises the limit" if "NFA" not in error.limit else ""
            message = f"with {rule.kind}, the spec needs more than the limit of {error.limit}"
            raise Problem("limit", message, rule.offset, hint) from None
