"""Where a pattern counts bytes, which a spec over text cannot do."""

from lexgen.automata.dfa import DEAD
from lexgen.importers import expressions as ex
from lexgen.importers import pattern_dfa
from lexgen.importers.expressions import EMPTY, NEVER
from lexgen.patterns import tree
from lexgen.patterns.tree import Chars, Pattern
from lexgen.text.charset import ASCII, MAX_CHAR, UNICODE

WIDE = UNICODE - ASCII


def takes_wide(pattern: Pattern) -> bool:
    return any(isinstance(node, Chars) and node.chars & WIDE for node in tree.walk([pattern]))


def miscounted(pattern: Pattern) -> tuple[Pattern, bool]:
    """The texts that end in a character beyond ASCII for which one step differs from several.

    The flag says whether they are only single characters, with which the match ends.
    """
    if not takes_wide(pattern):
        return NEVER, False
    alphabet = pattern_dfa.alphabet_of(pattern, Chars(WIDE))
    dfa, wide = pattern_dfa.dfa_of(pattern, "none", alphabet), alphabet.symbol(MAX_CHAR)

    def counts(state: int) -> bool:
        once = dfa.move(state, wide)
        return once != DEAD and dfa.move(once, wide) != once

    before = pattern_dfa.pattern_of(dfa, alphabet, counts)
    is_single = before is EMPTY and not any(dfa.edges(dfa.move(dfa.starts[0], wide)))
    return ex.series([before, Chars(WIDE)]), is_single
