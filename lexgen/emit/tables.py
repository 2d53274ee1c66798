"""The numbers that a generated lexer or recognizer runs on.

Here states and rules count from 1, so that 0 can be the dead state and "no rule". State 1 is DOUBT:
as dead as 0, but it tells a fast loop that the verdict of the state before does not hold. Symbols
that the minimal DFA treats alike share one code, and the last code is the end of the input.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby

from lexgen.automata.dfa import DEAD, Dfa
from lexgen.automata.lexer import Automaton
from lexgen.automata.verdicts import FAILS, HOLDS, Depends, Offers, Question, Verdict, offers
from lexgen.emit.expectations import expectations
from lexgen.patterns.charset import CharSet

DOUBT = 1
_FIRST = 2
_PRINTABLE = CharSet.spanning(" ~")


@dataclass(frozen=True)
class Tables:
    ranges: list[tuple[int, int]]  # (first character, code), ascending.
    width: int
    moves: list[list[int]]
    verdicts: list[int]  # The rule that has matched; where that depends, the usual one.
    depends: dict[int, list[int]]
    questions: dict[int, tuple[int, int, int]]  # (entry to try, state if it matches, state if not)
    starts: list[list[int]]  # By entry, then by the previous code.
    whole_start: int
    runs: dict[int, int]  # States worth leaving with one `find`, and after how many steps.
    phrases: list[str]
    awaited: list[int]  # What a scanner needed next, if it dies in a state.
    continuations: list[int]  # What may come next in a text that `accepts`; 0 if nothing can.

    @property
    def looks_behind(self) -> bool:
        return any(len(set(row)) > 1 for row in self.starts)


def _rule(found: Offers) -> int:
    return found[0] + 1 if found else 0


def _state(state: int) -> int:
    return 0 if state == DEAD else state + _FIRST


def build_tables(automaton: Automaton, whole: Dfa[Verdict] | None) -> Tables:
    """`whole` judges whole texts, where the minimal DFA cannot do so as it is."""
    spec, alphabet = automaton.spec, automaton.alphabet
    dfa, whole_start = _joined(automaton, whole)
    size = alphabet.size
    starts = [dfa.starts[at : at + size] for at in range(0, len(dfa.starts), size)]
    codes = _merge_columns(dfa, starts, size)
    symbols = list(dict(zip(codes, range(size), strict=True)).values())  # One for each code.

    moves, verdicts = [[0] * len(symbols) for _ in range(_FIRST)], [0] * _FIRST
    depends, questions = {}, {}
    for state, (full_row, label) in enumerate(zip(dfa.moves, dfa.labels, strict=True), _FIRST):
        row = [_state(full_row[symbol]) for symbol in symbols]
        verdict = _rule(offers(label, 0))
        if isinstance(label, Depends):
            depends[state] = [_rule(label.by_symbol[symbol]) for symbol in symbols]
            verdict = _mark_doubts(row, depends[state])
        elif isinstance(label, Question):
            entry = len(spec.modes) + label.lookahead
            questions[state] = (entry, _state(full_row[HOLDS]), _state(full_row[FAILS]))
        moves.append(row)
        verdicts.append(verdict)

    phrases, awaited, continuations = expectations(automaton, dfa)
    owners = zip(alphabet.bounds, (codes[owner] for owner in alphabet.owners), strict=False)
    return Tables(
        ranges=[next(same) for _, same in groupby(owners, key=lambda pair: pair[1])],
        width=len(symbols),
        moves=moves,
        verdicts=verdicts,
        depends=depends,
        questions=questions,
        starts=[[_state(row[symbol]) for symbol in symbols] for row in starts],
        whole_start=_state(whole_start),
        runs=_runs(automaton, dfa),
        phrases=phrases,
        awaited=[0] * _FIRST + awaited,
        continuations=[0] * _FIRST + continuations,
    )


def _joined(automaton: Automaton, whole: Dfa[Verdict] | None) -> tuple[Dfa[Verdict], int]:
    """One DFA with all that the module needs, and the state in which a whole text starts."""
    dfa = automaton.minimal
    if whole is None:
        return dfa, automaton.start(0, automaton.alphabet.end)
    if automaton.spec.recognizer:
        return Dfa(whole.moves, whole.labels, ()), whole.starts[0]

    def shifted(state: int) -> int:
        return DEAD if state == DEAD else state + len(dfa)

    moves = tuple((*map(shifted, row), DEAD, DEAD) for row in whole.moves)
    return Dfa(dfa.moves + moves, dfa.labels + whole.labels, dfa.starts), shifted(whole.starts[0])


def _merge_columns(dfa: Dfa[Verdict], starts: list[tuple[int, ...]], size: int) -> list[int]:
    """The code of each symbol."""
    rows: list[Iterable[Hashable]] = [[False] * (size - 1) + [True], *dfa.moves, *starts]
    rows += (label.by_symbol for label in dfa.labels if isinstance(label, Depends))
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(column, len(numbers)) for column in zip(*rows, strict=False)]


def _mark_doubts(row: list[int], verdicts: list[int]) -> int:
    """Choose the verdict that most dead ends have, and send the others to DOUBT."""
    dead_ends = [code for code, target in enumerate(row) if not target]
    [(usual, _)] = Counter(verdicts[code] for code in dead_ends).most_common(1)
    for code in dead_ends:
        if verdicts[code] != usual:
            row[code] = DOUBT
    return usual


def _runs(automaton: Automaton, dfa: Dfa[Verdict]) -> dict[int, int]:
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
