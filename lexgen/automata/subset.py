"""Subset construction.

A DFA state is a list of threads: the NFA states that cannot be passed without knowing more. They
are sorted, except that those of a "preferred" part keep their order of preference. Guards wait for
the next symbol, so a state with one also remembers the previous symbol. A Probe makes the state a
Question, whose two moves are the answers.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from lexgen import limits
from lexgen.automata.dfa import Dfa, TooLarge, explore
from lexgen.automata.nfa import Accept, Fork, Guard, Nfa, Probe, Step
from lexgen.automata.verdicts import FAILS, HOLDS, Offers, Question, Verdict, depending

Threads = tuple[int, ...]
Answers = tuple[tuple[int, bool], ...]

# A state offers only this many rules with lookahead, or k of them would make 2**k states. Only
# the first can win, and the next is enough for a warning to say who beats whom.
_RUNNERS_UP = 2


class Budget:
    """What one spec may spend on all of its automata together."""

    def __init__(self, max_states: int = limits.DFA_STATES) -> None:
        self.max_states = max_states
        self._allowed = max(max_states, limits.DFA_STATES) * limits.WORK_PER_DFA_STATE
        self._spent = 0

    def spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent > self._allowed:
            raise TooLarge(f"{self._allowed:,} steps to build its DFA")


class _Subset(NamedTuple):
    threads: Threads
    before: int = 0
    answers: Answers = ()


def determinize(nfa: Nfa, budget: Budget) -> Dfa[Verdict]:
    """The start for an entry after some symbol is `starts[entry * nfa.symbols + symbol]`."""
    return _Construction(nfa, budget).run()


def _representatives(signatures: Iterable[Hashable]) -> list[int]:
    """For each position, the first one with the same signature."""
    first: dict[Hashable, int] = {}
    return [first.setdefault(signature, at) for at, signature in enumerate(signatures)]


def contexts(nfa: Nfa) -> list[int]:
    """For each symbol, the first that no guard tells from it when it is the previous one."""
    return _representatives(
        tuple(condition[symbol] for condition in nfa.conditions) for symbol in range(nfa.symbols)
    )


class _Construction:
    def __init__(self, nfa: Nfa, budget: Budget) -> None:
        self._nfa, self._nodes, self._budget = nfa, nfa.nodes, budget
        self._firsts = [part.first for part in nfa.parts]
        self._probing = any(part.probes for part in nfa.parts)
        self._plain = all(part.policy == "longest" and not part.probes for part in nfa.parts)
        self._width = nfa.symbols + 2 * self._probing
        self._contexts = contexts(nfa)
        followers = list({allowed for condition in nfa.conditions for allowed in condition})
        self._alike = _representatives(
            tuple(symbol in allowed for allowed in followers) for symbol in range(nfa.symbols)
        )
        # Interning lets `explore` see small numbers, which are much cheaper to hash.
        self._subsets: list[_Subset] = []
        self._numbers: dict[_Subset, int] = {}
        self._entered: dict[tuple[Threads, int], int | None] = {}

    def run(self) -> Dfa[Verdict]:
        try:
            self._budget.spend(len(self._nfa.entries) * self._width)
            starts = [
                self._enter(entry, context)
                for entry in self._nfa.entries
                for context in self._contexts
            ]
            return explore(starts, self._expand, self._budget.max_states)[0]
        except TooLarge as error:
            raise TooLarge(error.limit, self._culprit()) from None

    def _expand(self, number: int) -> tuple[Verdict, Sequence[int | None]]:
        threads, before, answers = self._subsets[number]
        self._budget.spend(self._width)
        row: list[int | None] = [None] * self._width
        if self._probing and (lookahead := self._open_question(threads, answers)) is not None:
            for column, holds in ((HOLDS, True), (FAILS, False)):
                known = tuple(sorted((*answers, (lookahead, holds))))
                row[column] = self._intern(self._close(threads, known), before, known)
            return Question(lookahead), row
        if not self._guarded(threads):
            return self._consume(threads, row), row
        by_symbol = {
            like: self._consume(self._close(threads, answers, (before, like)), row, like)
            for like in dict.fromkeys(self._alike)
        }
        return depending(tuple(by_symbol[like] for like in self._alike)), row

    def _consume(self, threads: Threads, row: list[int | None], like: int | None = None) -> Offers:
        """Fill in the moves, or only those on symbols like `like`, and tell what matches."""
        targets: dict[int, list[int]] = defaultdict(list)
        offers, steps = [], 0
        for thread in threads:
            node = self._nodes[thread]
            if type(node) is Step:
                steps += len(node.symbols)
                for symbol in node.symbols:
                    targets[symbol].append(node.target)
            elif type(node) is Accept:
                offers.append(node.label)
        self._budget.spend(steps)
        for symbol, reached in targets.items():
            if like is None or self._alike[symbol] == like:
                row[symbol] = self._enter(tuple(reached), self._contexts[symbol])
        return tuple(offers)

    def _enter(self, states: Threads, before: int) -> int | None:
        key = (states, before)
        if key not in self._entered:
            self._entered[key] = self._intern(self._close(states), before, ())
        return self._entered[key]

    def _intern(self, threads: Threads, before: int, answers: Answers) -> int | None:
        if not threads:
            return None
        subset = _Subset(threads, before, answers) if self._guarded(threads) else _Subset(threads)
        number = self._numbers.setdefault(subset, len(self._subsets))
        if number == len(self._subsets):
            self._subsets.append(subset)
        return number

    def _guarded(self, threads: Threads) -> bool:
        return bool(self._nfa.conditions) and any(type(self._nodes[t]) is Guard for t in threads)

    def _close(
        self, states: Threads, answers: Answers = (), around: tuple[int, int] | None = None
    ) -> Threads:
        """Follow every move that consumes nothing and that can be decided."""
        nodes, known = self._nodes, dict(answers)
        threads, seen, stack = [], set(), list(states[::-1])
        while stack:
            state = stack.pop()
            if state in seen:
                continue
            seen.add(state)
            node = nodes[state]
            if type(node) is Fork:
                stack += node.targets[::-1]
            elif around and type(node) is Guard:
                if around[1] in self._nfa.conditions[node.condition][around[0]]:
                    stack.append(node.target)
            elif known and type(node) is Probe and node.lookahead in known:
                if known[node.lookahead] == node.wanted:
                    stack.append(node.target)
            else:
                threads.append(state)
        self._budget.spend(len(seen))
        return tuple(sorted(threads)) if self._plain else self._apply_policies(threads)

    def _apply_policies(self, threads: list[int]) -> Threads:
        self._budget.spend(2 * len(threads))
        kept: list[int] = []
        matches = 0
        for index, own in sorted(self._by_part(threads).items()):
            part = self._nfa.parts[index]
            accept = next((thread for thread in own if type(self._nodes[thread]) is Accept), None)
            if part.policy != "preferred":
                own.sort()
            if accept is not None:
                if part.policy == "any":
                    own = [accept]
                elif part.policy == "preferred":
                    own = own[: own.index(accept) + 1]
                if matches >= _RUNNERS_UP and part.probes:
                    own.remove(accept)
                matches += part.probes
            kept += own
        return tuple(kept)

    def _by_part(self, threads: Iterable[int]) -> dict[int, list[int]]:
        by_part = defaultdict(list)
        for thread in threads:
            by_part[bisect_right(self._firsts, thread) - 1].append(thread)
        return by_part

    def _open_question(self, threads: Threads, answers: Answers) -> int | None:
        """A lookahead that some thread may reach before it consumes, and that is not yet known."""
        known, seen, stack = dict(answers), set(), list(threads[::-1])
        while stack:
            state = stack.pop()
            node = self._nodes[state]
            if type(node) is Probe and node.lookahead not in known:
                return node.lookahead
            if state not in seen and isinstance(node, Fork | Guard | Probe):
                seen.add(state)
                stack += node.targets[::-1] if isinstance(node, Fork) else [node.target]
        return None

    def _culprit(self) -> int:
        """The first state of the part that varies most among the latest subsets."""
        variants: dict[int, set[Threads]] = defaultdict(set)
        room = 200_000
        for subset in reversed(self._subsets):
            for index, own in self._by_part(subset.threads).items():
                variants[index].add(tuple(own))
            if (room := room - len(subset.threads)) < 0:
                break
        weights = {index: sum(map(len, seen)) for index, seen in sorted(variants.items())}
        return self._firsts[max(weights, key=weights.__getitem__, default=0)]
