"""The loop in Python. It builds the states that it lacks, so the one in C falls back on it."""

from collections.abc import Sequence
from typing import Any

from lexgen.matching.lazy import LazyDfa
from lexgen.matching.regexes import ASK, Match
from lexgen.matching.states import OnDemand

_STRIDE = 64  # The memo has entries at the multiples of this.


class Matcher:
    """The matches in one text, up to `stop`.

    A memo of how earlier attempts ended keeps time linear, as in a generated module.
    """

    def __init__(self, dfa: LazyDfa, roles: bytes, text: Any, stop: int, ask: Match) -> None:
        self._dfa, self._roles, self._text, self._stop, self._ask = dfa, roles, text, stop, ask
        self._width = dfa.symbols.end + 1
        self._symbols: Sequence[int] | OnDemand = OnDemand(dfa.symbols, text, stop)
        self._memo: dict[tuple[int, int], tuple[int, int]] = {}  # By offset and state.
        self._memo_states = dfa.states
        self._memo_end = 0  # Before this offset, no attempt may pass over the memo.

    def match(self, mode: int, at: int) -> tuple[int, int, Any]:
        # A matcher may read little of a long text, so it translates all only when that will pay.
        if type(symbols := self._symbols) is OnDemand and 32 * (symbols.reads + 8) > self._stop:
            symbols = self._symbols = self._dfa.symbols.of(self._text[: self._stop])
        rows, starts = (states := self._dfa.states).rows, states.starts.get(mode)
        while True:
            rule, end = 0, at
            if starts and at >= self._memo_end:  # Most matches end where the DFA stops.
                row = rows[starts[symbols[at - 1]]]
                while state := row[symbols[end]]:
                    row = rows[state]
                    end += 1
                rule = row[symbols[end] + self._width]
            if not rule:
                rule, end = self._run(mode, at, 0)
            if (role := self._roles[rule]) == ASK:
                return self._ask(mode, at)
            if not role or end == at:
                return rule, at, self._text[at:end]
            at = end

    def _run(self, entry: int, at: int, depth: int) -> tuple[int, int]:
        """The last accept from an entry and its offset, inside so many lookarounds."""
        dfa, symbols, width = self._dfa, self._symbols, self._width
        states, state = dfa.start(entry, symbols[at - 1])
        rule, end = 0, at
        passed: list[tuple[int, int]] = []
        mark = at if depth > 1 else at - at % _STRIDE + _STRIDE  # Or nesting would multiply work.
        while state:
            if (row := states.rows[state]) is states.unknown:
                old, (states, state) = states, dfa.build(states, state)
                passed = passed if states is old else []
                continue
            if at == mark:
                if states is self._memo_states and (earlier := self._memo.get((at, state))):
                    rule, end = earlier if earlier[0] and earlier[1] >= at else (rule, end)
                    break
                passed.append((at, state))
                mark += _STRIDE - at % _STRIDE
            if row[-1]:
                inner, behind, branches = row[-1]
                state = branches[self._run(inner, at - behind, depth + 1)[0] if at >= behind else 0]
                continue
            if accept := row[symbols[at] + width]:
                rule, end = accept, at
            state = row[symbols[at]]
            at += 1
        if passed := [key for key in passed if depth or key[0] > end]:
            if states is not self._memo_states:
                self._memo = {}
                self._memo_states = states
            self._memo.update(dict.fromkeys(passed, (rule, end)))
            self._memo_end = max(self._memo_end, 0 if depth else passed[-1][0])
        return rule, end
