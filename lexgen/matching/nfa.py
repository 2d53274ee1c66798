"""From patterns of `re` to one NFA."""

from collections.abc import Sequence
from typing import NamedTuple

from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import TooLarge
from lexgen.automata.nfa import Nfa
from lexgen.matching.parsing import ANYWHERE, TOO_LARGE, parse
from lexgen.matching.regexes import Dialect, Modes, Regex, remainders
from lexgen.patterns.rules import Spec


class Rules(NamedTuple):
    alphabet: Alphabet
    nfa: Nfa
    left_out: dict[int, str]  # By index, why a regex is only approximated.


def build_rules(regexes: Sequence[Regex], modes: Modes, dialect: Dialect) -> Rules:
    """The entries are the modes, and then their `remainders`."""
    parsed = [parse(regex.text, regex.flags, dialect) for regex in regexes]
    patterns = [pattern for pattern, _ in parsed]
    left_out = {index: reason for index, (_, reason) in enumerate(parsed) if reason}
    while True:
        entries = [*modes, *remainders(modes, left_out).values()]
        spec = Spec.of_patterns(patterns, entries, first=True, binary=dialect.binary)
        alphabet = Alphabet.of(spec.patterns, spec.universe)
        try:
            return Rules(alphabet, lexer.build_nfa(spec, alphabet, {}), left_out)
        except TooLarge:
            largest = lexer.largest_rule(spec)
            if patterns[largest] is ANYWHERE:
                raise
            patterns[largest], left_out[largest] = ANYWHERE, TOO_LARGE
