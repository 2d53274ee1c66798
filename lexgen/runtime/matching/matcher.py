"""The longest match, with backing up and lookaround, in linear time."""

from __future__ import annotations

from collections.abc import Generator

from lexgen.runtime.tables.dfa import _ACCEPTS, _ACCEPTS_BY_NEXT, _MOVES, _STARTS
from lexgen.runtime.tables.spec import _END, _LOOKAROUNDS
from lexgen.runtime.tables.text_str import _classify
from lexgen.runtime.text.buffer import _Buffer

_STRIDE = 64  # The memo has entries at the multiples of this.
_LOOKS_BEHIND = any(len(set(row)) > 1 for row in _STARTS)
_Match = tuple[int, int, int, int]  # The rule or 0, its end, and the offset and state that died.


class _Memo(dict[int, _Match]):
    """How earlier attempts to match ended, by a state that they were in and its offset.

    A DFA that is in the same state at the same offset will end in the same way. So a later attempt
    that meets an entry stops and takes its result, no text is read again and again, and time stays
    linear (Reps, "Maximal-munch" tokenization in linear time, 1998). To keep the memo small, only
    every 64th offset gets entries. A key is `offset * number of states + state`.
    """

    end = 0  # The highest offset with an entry. The fast paths have no memo, and wait until then.
    room = 1024  # How many entries there may be before the old ones are dropped.


class _Matcher:
    """With `keeps_memo`, no entry is dropped, since scanning may go back."""

    def __init__(
        self, buffer: _Buffer, memo: _Memo | None = None, keeps_memo: bool = False
    ) -> None:
        self.buffer, self.keeps_memo = buffer, keeps_memo
        self.memo = _Memo() if memo is None else memo

    def first_state(self, entry: int, at: int) -> int:
        before = _classify(self.buffer.read(at - 1, at))[0] if _LOOKS_BEHIND and at else _END
        return _STARTS[entry][before]

    def match(self, entry: int, at: int, depth: int = 0) -> Generator[None, None, _Match]:
        """Run the DFA from one of its entries, inside so many lookarounds."""
        buffer, state, rule, end, passed = self.buffer, self.first_state(entry, at), 0, at, []
        mark = at if depth > 1 else at - at % _STRIDE + _STRIDE  # Or nesting would multiply work.
        while True:
            if at == mark:
                if earlier := self.memo.get(key := at * len(_MOVES) + state):
                    rule, end = earlier[:2] if earlier[0] and earlier[1] >= at else (rule, end)
                    at, state = earlier[2:]
                    break
                passed.append(key)
                mark += _STRIDE - at % _STRIDE
            # More input cannot change an accept that has no moves after it.
            if at == buffer.size and (any(_MOVES[state]) or not _ACCEPTS[state]):
                yield from buffer.refill(at)
            for code in _classify(buffer.read(at, mark)) or [_END]:
                if state in _LOOKAROUNDS:
                    state = yield from self.look_around(state, at, depth)
                by_next = _ACCEPTS_BY_NEXT.get(state)
                if accept := by_next[code] if by_next else _ACCEPTS[state]:
                    rule, end = accept, at
                if (target := _MOVES[state][code]) < 2:
                    break
                state = target
                at += 1
            else:
                continue
            break
        buffer.check_limit(at)
        if passed:
            self.memoize(passed, (rule, end, at, state))
        return rule, end, at, state

    def match_now(self, entry: int, at: int) -> _Match:
        """`match`, where all the input has arrived."""
        try:
            next(self.match(entry, at))
        except StopIteration as done:
            found: _Match = done.value
            return found
        raise AssertionError("a match has asked for more input")

    def look_around(self, state: int, at: int, depth: int) -> Generator[None, None, int]:
        """The state that the lookarounds of a state lead to."""
        while state in _LOOKAROUNDS:
            entry, behind, targets = _LOOKAROUNDS[state]
            found = (yield from self.match(entry, at - behind, depth + 1)) if at >= behind else (0,)
            state = targets[found[0]]
        return state

    def memoize(self, keys: list[int], match: _Match) -> None:
        memo = self.memo
        if len(memo) > memo.room and not self.keeps_memo:
            for key in [key for key in memo if key < self.buffer.start * len(_MOVES)]:
                del memo[key]
            memo.room = 2 * len(memo) + 1024
        memo.update(dict.fromkeys(keys, match))
        memo.end = max(memo.end, keys[-1] // len(_MOVES))
