"""The whole DFA of some regexes, from which an importer learns how they overlap."""

from collections.abc import Sequence

from lexgen import limits
from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import TooLarge
from lexgen.automata.subset import Budget, determinize
from lexgen.errors.diagnostics import Problem
from lexgen.matching.regexes import Regex
from lexgen.patterns import tree
from lexgen.patterns.rules import MAIN, Action, Mode, Rule, Spec
from lexgen.syntax.classes import EXACTLY_RE
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex import parse_regex
from lexgen.syntax.regex_tokens import RegexScanner, flag_letters
from lexgen.text.charset import NOTHING


def parse(text: str, flags: int) -> tree.Pattern | str:
    """A pattern of `re`, or why a spec cannot hold it."""
    letters = frozenset([*flag_letters(flags), EXACTLY_RE])
    try:
        pattern = parse_regex(RegexScanner(Reader(text, 0, False), letters))
    except Problem as problem:
        return problem.message
    return pattern if pattern.facts.size <= limits.NFA_STATES else "its counts are too large"


def build_automaton(
    regexes: Sequence[Regex], first: bool
) -> tuple[lexer.Automaton, dict[int, str]]:
    """The automaton, and by index the reason for each regex that it had to leave out."""
    parsed = [parse(regex.text, regex.flags) for regex in regexes]
    while True:
        left_out = {index: why for index, why in enumerate(parsed) if isinstance(why, str)}
        patterns = (tree.Chars(NOTHING) if isinstance(p, str) else p for p in parsed)
        rules = tuple(Rule(pattern, Action("K"), 0) for pattern in patterns)
        mode = Mode(MAIN, tuple(range(len(rules))))
        spec = Spec(rules, (mode,), (), {}, recognizer=True, first=first)
        alphabet, nfa = Alphabet.of(spec.patterns, spec.universe), None
        try:
            nfa = lexer.build_nfa(spec, alphabet, {})
            dfa = determinize(nfa, Budget(steps_per_state=limits.WORK_FOR_IMPORTS))
        except TooLarge as error:
            culprit = lexer.rule_at(spec, nfa, error.culprit or 0) if nfa else None
            if culprit is None or culprit in left_out:
                culprit = lexer.largest_rule(spec)
            parsed[culprit] = "its DFA would be too large"
        else:
            return lexer.Automaton(spec, alphabet, {}, nfa, dfa, dfa), left_out
