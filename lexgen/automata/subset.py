"""Subset construction.

A DFA state is a list of threads: the NFA states that cannot be passed without knowing more. They
are sorted, except that those of a "preferred" part keep their order of preference. Looks wait for
the next symbol, so a state with one also remembers the previous symbol.

Probes make the state a Lookaround. It tries many lookarounds with one run of their joint DFA, and
has a move only for each set of them that can hold together. One by one, k of them would make 2**k
states.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lexgen import limits
from lexgen.automata.dfa import Dfa, TooLarge, explore, reachable_from
from lexgen.automata.labels import Accepts, Lookaround, StateLabel, all_accepts, by_next
from lexgen.automata.nfa import UNOFFERED, Accept, Fork, Look, Nfa, Probe, Step, successors

Threads = tuple[int, ...]
_Row = list[int | None]

# A state accepts only this many rules with lookaround, or k independent ones would make 2**k
# states. Only the first can win, and the next is enough for a warning to say who beats whom.
_RUNNERS_UP = 2


class Budget:
    """What one spec may spend on all of its automata together."""

    def __init__(self, max_states: int = limits.DFA_STATES, steps_per_state: int = 0) -> None:
        self.max_states = max_states
        steps_per_state = steps_per_state or limits.WORK_PER_DFA_STATE
        self._allowed = max(max_states, limits.DFA_STATES) * steps_per_state
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._allowed:
            raise TooLarge(f"{self._allowed:,} steps to build its DFA")


class _Answers(NamedTuple):
    """The lookarounds that have been tried at this place, and those of them that hold."""

    tried: frozenset[int] = frozenset()
    holding: frozenset[int] = frozenset()


_NO_ANSWERS = _Answers()


class Subset(NamedTuple):
    threads: Threads
    before: int = 0
    answers: _Answers = _NO_ANSWERS


def determinize(nfa: Nfa, budget: Budget) -> Dfa[StateLabel]:
    """The start for an entry after some symbol is `starts[entry * nfa.symbols + symbol]`.

    The NFA's entries are followed by one for each group of lookarounds.
    """
    return Construction(nfa, budget).run()[0]


def subsets_of(nfa: Nfa, budget: Budget) -> list[Threads]:
    """The threads of each state that `determinize` makes."""
    construction = Construction(nfa, budget)
    return [construction.subsets[number].threads for number in construction.run()[1]]


def representatives(signatures: Iterable[Hashable]) -> list[int]:
    """For each position, the first one with the same signature."""
    first: dict[Hashable, int] = {}
    return [first.setdefault(signature, at) for at, signature in enumerate(signatures)]


def contexts(nfa: Nfa) -> list[int]:
    """For each symbol, the first that no Look tells from it when it is the previous one."""
    return representatives(
        tuple(condition[symbol] for condition in nfa.conditions) for symbol in range(nfa.symbols)
    )


class Construction:
    """Builds all states with `run`, or one at a time with `starts` and `expand`.

    An exception may come between any two steps, as KeyboardInterrupt does. So a number is given out
    only after all that it stands for has been stored.
    """

    def __init__(self, nfa: Nfa, budget: Budget) -> None:
        self._nfa, self._nodes, self.budget = nfa, nfa.nodes, budget
        self._firsts = [part.first for part in nfa.parts]
        self._plain = all(part.policy == "longest" and not part.probes for part in nfa.parts)
        self._contexts = contexts(nfa)
        followers = list({allowed for condition in nfa.conditions for allowed in condition})
        self._alike: dict[int, set[int]] = {}  # Symbols that no Look tells apart, by the first.
        self._likes = representatives(
            tuple(symbol in allowed for allowed in followers) for symbol in range(nfa.symbols)
        )
        for symbol, like in enumerate(self._likes):
            self._alike.setdefault(like, set()).add(symbol)
        self._entries = list(nfa.entries)
        self._tests: dict[tuple[int, ...], Lookaround] = {}  # By the lookarounds that they try.
        # A set of lookarounds that hold is accepted as one label, from `nfa.labels` up.
        self._outcomes: dict[Accepts, Accepts] = {}
        self._holding: dict[Accepts, frozenset[int]] = {(): frozenset()}
        self._start_with([])

    def emptied(self, budget: Budget) -> "Construction":
        """One with no states. Entries and the labels of lookarounds keep their numbers."""
        other = Construction.__new__(Construction)
        other.__setstate__(self.__getstate__() | {"subsets": [], "budget": budget})
        return other

    def _start_with(self, subsets: list[Subset]) -> None:
        # Interning lets `explore` see small numbers, which are much cheaper to hash.
        self.subsets = subsets
        self._numbers = {subset: number for number, subset in enumerate(subsets)}
        self._entered: dict[tuple[Threads, int], int | None] = {}
        self._expanded: dict[int, tuple[StateLabel, _Row]] = {}
        self._meets, self._closure = cache(self._find_ahead), cache(self._close)

    def __getstate__(self) -> dict[str, object]:
        memos = ("_numbers", "_entered", "_expanded", "_meets", "_closure")
        return {name: value for name, value in vars(self).items() if name not in memos}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._start_with(self.subsets)

    def run(self) -> tuple[Dfa[StateLabel], list[int]]:
        """The DFA, and for each of its states the number of its subset."""
        try:
            self.budget.spend(len(self._entries) * self._nfa.symbols)
            while True:  # Each round may find lookarounds, whose entries the next must explore.
                count = len(self._entries)
                explored = self._explore(self._entries[:], self.budget.max_states)
                if count == len(self._entries):
                    return explored
        except TooLarge as error:
            raise TooLarge(error.limit, self._culprit()) from None

    def _explore(
        self, entries: Iterable[Threads], max_states: int
    ) -> tuple[Dfa[StateLabel], list[int]]:
        starts = [state for entry in entries for state in self._starts(entry)]
        expand = self.expand if self._nfa.lookarounds else self._expand
        return explore(starts, expand, max_states)

    def starts(self, entry: int) -> _Row:
        """By the symbol before."""
        return self._starts(self._entries[entry])

    def _starts(self, threads: Threads) -> _Row:
        by_context = {c: self._enter(threads, c) for c in sorted(set(self._contexts))}
        return list(map(by_context.__getitem__, self._contexts))

    def expand(self, number: int) -> tuple[StateLabel, _Row]:
        if number not in self._expanded:
            self._expanded[number] = self._expand(number)
        return self._expanded[number]

    def _expand(self, number: int) -> tuple[StateLabel, _Row]:
        threads, before, answers = subset = self.subsets[number]
        self.budget.spend(self._nfa.symbols)
        row: _Row = [None] * self._nfa.symbols
        if self._nfa.lookarounds and (untried := self._untried(threads, answers.tried)):
            group = self._group(untried)
            return self._tests[group], row + list(self._branches(subset, group))
        if not self._has_look(threads):
            return self._consume(threads, row), row
        by_symbol = {
            like: self._consume(self._close(threads, answers, (before, like)), row, symbols)
            for like, symbols in self._alike.items()
        }
        return by_next(tuple(by_symbol[like] for like in self._likes)), row

    def _consume(self, threads: Threads, row: _Row, only: set[int] | None = None) -> Accepts:
        """Fill in the moves, or `only` those on some symbols, and tell what matches."""
        targets: dict[int, list[int]] = defaultdict(list)
        accepting, labels, steps = [], [], 0
        for thread in threads:
            node = self._nodes[thread]
            if type(node) is Step:
                steps += len(node.symbols)
                for symbol in only.intersection(node.symbols) if only else node.symbols:
                    targets[symbol].append(node.target)
            elif type(node) is Accept:
                accepting.append(thread)
                labels.append(node.label)
        self.budget.spend(steps)
        # A lookaround that has matched stays matched while the others of its group read on.
        sticks = bool(self._nfa.lookarounds and labels and labels[0] >= self._nfa.labels)
        kept = tuple(accepting) if sticks else ()
        for symbol, reached in targets.items():
            row[symbol] = self._enter((*reached, *kept), self._contexts[symbol])
        return self._outcome(tuple(labels)) if sticks else tuple(labels)

    def _enter(self, states: Threads, before: int) -> int | None:
        key = (states, before)
        if key not in self._entered:
            self._entered[key] = self._intern(self._closure(states), before, _NO_ANSWERS)
        return self._entered[key]

    def _intern(self, threads: Threads, before: int, answers: _Answers) -> int | None:
        if not threads:
            return None
        has_look = self._nfa.conditions and any(self._meets(thread, Look) for thread in threads)
        return self.number(Subset(threads, before, answers) if has_look else Subset(threads))

    def number(self, subset: Subset) -> int:
        if (number := self._numbers.get(subset)) is None:
            self.subsets.append(subset)
            number = self._numbers[subset] = len(self.subsets) - 1
        return number

    def _find_ahead(self, state: int, kind: type) -> bool:
        """Whether a state leads to a kind of node while nothing is consumed."""
        nodes = self._nodes
        found = reachable_from(
            [state], lambda s: () if type(nodes[s]) is Step else successors(nodes[s])
        )
        return any(type(nodes[other]) is kind for other in found)

    def _has_look(self, threads: Threads) -> bool:
        return bool(self._nfa.conditions) and any(type(self._nodes[t]) is Look for t in threads)

    def _close(
        self,
        states: Sequence[int],
        answers: _Answers = _NO_ANSWERS,
        around: tuple[int, int] | None = None,
    ) -> Threads:
        """Follow every move that consumes nothing and that can be decided."""
        nodes, (tried, holding) = self._nodes, answers
        threads, seen, stack = [], set(), list(states[::-1])
        while stack:
            state = stack.pop()
            if state in seen:
                continue
            seen.add(state)
            node = nodes[state]
            if type(node) is Fork:
                stack += node.targets[::-1]
            elif around and type(node) is Look:
                if around[1] in self._nfa.conditions[node.condition][around[0]]:
                    stack.append(node.target)
            elif tried and type(node) is Probe and node.lookaround in tried:
                if (node.lookaround in holding) == node.wanted:
                    stack.append(node.target)
            else:
                threads.append(state)
        self.budget.spend(len(seen))
        return tuple(sorted(threads)) if self._plain else self._apply_policies(threads)

    def _apply_policies(self, threads: list[int]) -> Threads:
        self.budget.spend(2 * len(threads))
        kept: list[int] = []
        matches, is_matched = 0, False
        for index, own in sorted(self._by_part(threads).items()):
            part, label = self._nfa.parts[index], None
            if part.policy in ("longest", "any"):
                own.sort()
            if is_matched and part.probes:  # It could only tie, and so need not look around.
                own = [t for t in own if type(self._nodes[t]) is not Probe or self._meets(t, Step)]
            for place, thread in enumerate(own):
                if type(node := self._nodes[thread]) is Accept:
                    label = node.label
                    if part.policy != "longest":
                        own = [thread] if part.policy == "any" else own[: place + 1]
                    if label == UNOFFERED or (part.probes and matches >= _RUNNERS_UP):
                        own.remove(thread)
                    matches += part.probes
                    break
            kept += own
            is_matched |= label not in (None, UNOFFERED)
            if part.policy == "first" and label not in (None, UNOFFERED):
                break
        return tuple(kept)

    def _by_part(self, threads: Iterable[int]) -> dict[int, list[int]]:
        by_part = defaultdict(list)
        for thread in threads:
            by_part[bisect_right(self._firsts, thread) - 1].append(thread)
        return by_part

    # Lookaround

    def _untried(self, threads: Threads, tried: frozenset[int]) -> list[int]:
        """The first lookarounds that the threads may meet before they consume."""
        found: dict[int, None] = {}
        seen, stack = set(), list(threads[::-1])
        while stack:
            state = stack.pop()
            node = self._nodes[state]
            if type(node) is Probe and node.lookaround not in tried:
                found[node.lookaround] = None
            elif state not in seen and type(node) is not Step:
                seen.add(state)
                stack += successors(node)[::-1]
        return list(found)

    def _group(self, untried: list[int]) -> tuple[int, ...]:
        """As many as can be tried at once: those whose joint DFA stays as small as their NFAs."""
        bodies = self._nfa.lookarounds
        group, first = tuple(untried[:1]), bodies[untried[0]]
        outcomes = {(): None, self._outcome((self._nfa.labels + untried[0],)): None}
        alike = [n for n in untried if bodies[n].behind == first.behind and not bodies[n].nests]
        while not first.nests and len(group) < len(alike):
            larger = tuple(alike[: 4 * len(group)])
            room = 2 * sum(bodies[n].size for n in larger)
            try:
                joint, _ = self._explore([tuple(bodies[n].entry for n in larger)], room)
            except TooLarge:
                self.budget.spend(0)  # Unless it was this limit.
                break
            found = (outcome for label in joint.labels for outcome in all_accepts(label))
            group, outcomes = larger, dict.fromkeys([(), *found])
        if group not in self._tests:
            self._entries.append(tuple(bodies[n].entry for n in group))
            self._tests[group] = Lookaround(len(self._entries) - 1, first.behind, tuple(outcomes))
        return group

    def _outcome(self, labels: Accepts) -> Accepts:
        if labels not in self._outcomes:
            outcome = (self._nfa.labels + len(self._outcomes),)
            self._holding[outcome] = frozenset(label - self._nfa.labels for label in labels)
            self._outcomes[labels] = outcome
        return self._outcomes[labels]

    def _branches(self, subset: Subset, group: tuple[int, ...]) -> Iterator[int | None]:
        """The state after each outcome. The work for one grows only with the threads it leaves."""
        tried = subset.answers.tried.union(group)
        waiting, others = defaultdict(list), []
        for place, thread in enumerate(subset.threads):
            node = self._nodes[thread]
            if type(node) is Probe and node.wanted and node.lookaround in tried:
                waiting[node.lookaround].append((place, thread))
            else:
                others.append((place, thread))

        @cache
        def viable(symbols: frozenset[int] | None) -> list[tuple[int, int]]:
            """The others, less those that cannot take what a lookahead has seen to come next."""
            self.budget.spend(len(others))
            nodes = ((pair, self._nodes[pair[1]]) for pair in others)
            return [
                pair
                for pair, node in nodes
                if symbols is None or type(node) is not Step or not symbols.isdisjoint(node.symbols)
            ]

        for outcome in self._tests[group].outcomes:
            holding = self._holding[outcome]
            survivors = viable(self._nfa.lookarounds[min(holding)].first if holding else None)
            survivors = sorted([*survivors, *(pair for n in holding for pair in waiting[n])])
            answers = _Answers(tried, subset.answers.holding | holding)
            threads = self._close([thread for _, thread in survivors], answers)
            yield self._intern(threads, subset.before, answers)

    def _culprit(self) -> int | None:
        """The first state of the part, if any, that varies far most among the latest subsets."""
        variants: dict[int, set[Threads]] = defaultdict(set)
        room = 200_000
        for subset in reversed(self.subsets):
            for index, own in self._by_part(subset.threads).items():
                variants[index].add(tuple(own))
            if (room := room - len(subset.threads)) < 0:
                break
        weights = {index: sum(map(len, seen)) for index, seen in sorted(variants.items())}
        heaviest = max(weights, key=weights.__getitem__, default=0)
        is_one_of_many = 20 * weights.get(heaviest, 0) < sum(weights.values())
        return None if is_one_of_many or not weights else self._firsts[heaviest]
