"""The numbers that a generated lexer or recognizer runs on.

Here states and rules count from 1, so that 0 can be the dead state and "no rule". State 1 is as
dead as 0, but tells a fast path that the accept of the state before does not hold for this code.
Symbols that the minimal DFA treats alike share one code, and the last code is the end of the input.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby

from lexgen.automata import keeping
from lexgen.automata.captures import Captures
from lexgen.automata.dfa import DEAD, Dfa
from lexgen.automata.labels import Accepts, AcceptsByNext, Lookaround, StateLabel, accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.emit.captures import CaptureTables, capture_tables, distinctions
from lexgen.emit.expectations import expectations
from lexgen.emit.traits import Traits, traits
from lexgen.text.charset import CharSet

_SLOW_PATH = 1
_FIRST = 2
_PRINTABLE = CharSet.spanning(" ~")


@dataclass(frozen=True)
class Tables:
    ranges: list[tuple[int, int]]  # (first character, code), ascending.
    width: int
    moves: list[list[int]]
    accepts: list[int]  # The rule that has matched; where that depends, the usual one.
    accepts_by_next: dict[int, list[int]]
    lookarounds: dict[int, tuple[int, int, dict[int, int]]]  # (entry, behind, state by accept)
    starts: list[list[int]]  # By entry, then by the previous code.
    whole_start: int | None  # None if a whole text has to be scanned, for its lookarounds.
    captures: CaptureTables | None
    traits: list[Traits]  # By the index of a rule.
    lookbehind: int
    runs: dict[int, int]  # States worth leaving with one `find`, and after how many steps.
    phrases: list[str]
    needed: list[int]  # What a scanner needed next, if it dies in a state.
    expected: list[int]  # What may come next in a text that `accepts`; 0 if nothing can.


def _rule(found: Accepts) -> int:
    return found[0] + 1 if found else 0


def _state(state: int) -> int:
    return 0 if state == DEAD else state + _FIRST


def build_tables(
    automaton: Automaton,
    whole: Dfa[StateLabel] | None,
    captures: Captures | None = None,
    worded: bool = True,
) -> Tables:
    """`whole` recognizes whole texts, where the minimal DFA cannot do so as it is.

    Unless the tables are `worded`, they cannot say what was expected.
    """
    spec, alphabet = automaton.spec, automaton.alphabet
    dfa, whole_start = _joined(automaton, whole)
    size = alphabet.size
    starts = [dfa.starts[at : at + size] for at in range(0, len(dfa.starts), size)]
    codes = _merge_columns(dfa, [*starts, *(distinctions(captures) if captures else ())], size)
    symbols = list(dict(zip(codes, range(size), strict=True)).values())  # One for each code.

    moves, accepts = [[0] * len(symbols) for _ in range(_FIRST)], [0] * _FIRST
    by_next, lookarounds = {}, {}
    for state, (full_row, label) in enumerate(zip(dfa.moves, dfa.labels, strict=True), _FIRST):
        row = [_state(full_row[symbol]) for symbol in symbols]
        accept = _rule(accepts_before(label, 0))
        if isinstance(label, AcceptsByNext):
            by_next[state] = [_rule(label.by_symbol[symbol]) for symbol in symbols]
            accept = _usual_accept(row, by_next[state])
        elif isinstance(label, Lookaround):
            targets = {_rule(outcome): _state(to) for outcome, to in label.branches(full_row)}
            lookarounds[state] = (label.entry, label.behind, targets)
            row = [_state(_move_if_ruled_out(dfa, starts, label, full_row, s)) for s in symbols]
        moves.append(row)
        accepts.append(accept)

    phrases, needed, expected = expectations(automaton, dfa) if worded else ([""], [], [])
    owners = zip(alphabet.bounds, (codes[owner] for owner in alphabet.owners), strict=False)
    return Tables(
        ranges=[next(same) for _, same in groupby(owners, key=lambda pair: pair[1])],
        width=len(symbols),
        moves=moves,
        accepts=accepts,
        accepts_by_next=by_next,
        lookarounds=lookarounds,
        starts=[[_state(row[symbol]) for symbol in symbols] for row in starts],
        whole_start=None if automaton.nfa.lookarounds and whole is None else _state(whole_start),
        captures=captures and capture_tables(captures, symbols),
        traits=traits(spec, keeping.methods(automaton)),
        lookbehind=spec.lookbehind,
        runs=_runs(automaton, dfa) if len(symbols) <= 256 else {},
        phrases=phrases,
        needed=[0] * _FIRST + needed,
        expected=[0] * _FIRST + expected,
    )


def _move_if_ruled_out(
    dfa: Dfa[StateLabel],
    starts: list[tuple[int, ...]],
    test: Lookaround,
    row: tuple[int, ...],
    symbol: int,
) -> int:
    """Where a lookahead's state leads on a symbol that it cannot start with, for the fast paths."""
    firsts = set(starts[test.entry])
    if test.behind or any(dfa.label(s) or dfa.move(s, symbol) != DEAD for s in firsts):
        return DEAD
    return dfa.move(row[-len(test.outcomes)], symbol)  # The first outcome is that none matches.


def _joined(automaton: Automaton, whole: Dfa[StateLabel] | None) -> tuple[Dfa[StateLabel], int]:
    """One DFA with all that the module needs, and the state in which a whole text starts."""
    dfa = automaton.minimal
    if whole is None:
        return dfa, automaton.start(0, automaton.alphabet.end)
    if automaton.spec.recognizer:
        return Dfa(whole.moves, whole.labels, ()), whole.starts[0]

    def shifted(state: int) -> int:
        return DEAD if state == DEAD else state + len(dfa)

    moves = tuple(tuple(map(shifted, row)) for row in whole.moves)
    return Dfa(dfa.moves + moves, dfa.labels + whole.labels, dfa.starts), shifted(whole.starts[0])


def _merge_columns(dfa: Dfa[StateLabel], others: list[Iterable[Hashable]], size: int) -> list[int]:
    """The code of each symbol."""
    rows: list[Iterable[Hashable]] = [[False] * (size - 1) + [True], *dfa.moves, *others]
    rows += (label.by_symbol for label in dfa.labels if isinstance(label, AcceptsByNext))
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(column, len(numbers)) for column in zip(*rows, strict=False)]


def _usual_accept(row: list[int], by_next: list[int]) -> int:
    """Choose the accept that most dead ends have, and send the others to the slow path."""
    dead_ends = [code for code, target in enumerate(row) if not target]
    [(usual, _)] = Counter(by_next[code] for code in dead_ends).most_common(1)
    for code in dead_ends:
        if by_next[code] != usual:
            row[code] = _SLOW_PATH
    return usual


def _runs(automaton: Automaton, dfa: Dfa[StateLabel]) -> dict[int, int]:
    """The states that loop on nearly every printable character, or on a space.

    A jump costs as much as a dozen steps, and most runs of blanks end soon after that many.
    """
    symbols = [automaton.alphabet.symbol(point) for point in _PRINTABLE]
    runs = {}
    for state, row in enumerate(dfa.moves):
        if state in row and sum(row[symbol] == state for symbol in symbols) >= 80:
            runs[_state(state)] = 10
        elif row[symbols[0]] == state:
            runs[_state(state)] = 32
    return runs
