"""The whole DFA of some regexes, from which an importer learns how they overlap."""

from collections.abc import Sequence

from lexgen import limits
from lexgen.automata import lexer
from lexgen.automata.dfa import TooLarge
from lexgen.automata.subset import Budget, determinize
from lexgen.matching.nfa import build_rules, parse_all
from lexgen.matching.regexes import Dialect, Regex


def build_automaton(
    regexes: Sequence[Regex], first: bool
) -> tuple[lexer.Automaton, dict[int, str]]:
    """The automaton, and by index the reason for each regex that it had to leave out."""
    parsed = parse_all(regexes, Dialect())
    while True:
        spec, alphabet, nfa, left_out = build_rules(parsed, [range(len(parsed))], False, first)
        try:
            dfa = determinize(nfa, Budget(steps_per_state=limits.WORK_FOR_IMPORTS))
        except TooLarge as error:
            culprit = lexer.rule_at(spec, nfa, error.culprit or 0)
            culprit = culprit if culprit not in left_out else lexer.largest_rule(spec)
            parsed[culprit] = "its DFA would be too large"
        else:
            return lexer.Automaton(spec, alphabet, {}, nfa, dfa, dfa), left_out
