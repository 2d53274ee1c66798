"""Which terminals lark's lexer tries, by the terminal that came before."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from lark.parsers.grammar_analysis import calculate_sets
from lark.parsers.lalr_analysis import Shift

from lexgen.automata.dfa import reachable_from
from lexgen.patterns.rules import START

END = "$END"
Context = frozenset[str]  # The terminals that one state of the parser takes, and perhaps END.
Contexts = Mapping[str, set[Context]]


def of_lalr(parser: Any) -> Contexts:
    """The contextual lexer runs in a start state, or in one that a terminal was shifted into."""
    table, rules = parser.parser.parser._parse_table, {rule.origin.name for rule in parser.rules}
    taken = {
        state: frozenset({*row, *parser.ignore_tokens} - rules)
        for state, row in table.states.items()
    }
    after: dict[str, set[Context]] = defaultdict(set)
    after[START].update(map(taken.__getitem__, table.start_states.values()))
    for row in table.states.values():
        for name, (action, target) in row.items():
            if action is Shift and name not in rules:
                after[name].add(taken[target])
    return _as_lexed(after, parser)


def of_earley(parser: Any) -> Contexts:
    """The dynamic lexer tries each terminal that can follow, whatever the others match."""
    first, follow, _ = calculate_sets(parser.rules)
    starts = (first[symbol] for symbol in first if symbol.name in parser.options.start)
    followers = {symbol.name: own for symbol, own in follow.items() if symbol.is_term}
    after = {
        name: {
            frozenset([one, END]) for one in (*(s.name for s in own), *parser.ignore_tokens, END)
        }
        for name, own in (followers | {START: set().union(*starts)}).items()
    }
    return _as_lexed(after, parser)


def _as_lexed(after: Mapping[str, set[Context]], parser: Any) -> Contexts:
    """A terminal that is only declared comes from a postlexer, which a spec knows nothing of.

    An Indenter puts it after a line end, and drops line ends inside brackets. So such a
    line end may stand anywhere, and tells nothing about the next.
    """
    lexed = {terminal.name for terminal in parser.terminals}
    declared = after.keys() - lexed - {START}
    line_ends = {t.name for t in parser.terminals if re.search(r"\n|\\n", t.pattern.value)}
    anywhere = {name for name in line_ends & after.keys() if followers(after[name]) & declared}
    every = {context for own in after.values() for context in own}
    found = {}
    for name in after.keys() - declared:
        passed = reachable_from([name], lambda other: followers(after[other]) & declared)
        own = every if name in anywhere else {c for other in passed for c in after[other]}
        found[name] = {context - declared | anywhere for context in own}
    return found


def followers(contexts: Iterable[Context]) -> Context:
    return frozenset().union(*contexts)
