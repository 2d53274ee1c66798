"""The DFA of a pattern under a given meaning of its lazy repeats, and the way back to a pattern.

With these an importer proves that a rule of the spec matches what the original one does.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Flag, auto
from functools import cache
from typing import Any, Literal

from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import DEAD, Dfa, TooLarge, by_target, explore
from lexgen.automata.minimize import minimize
from lexgen.automata.search import Search
from lexgen.importers import expressions as ex
from lexgen.importers.expressions import EMPTY, END, NEVER, Named
from lexgen.patterns import tree
from lexgen.patterns.tree import Chars, Choice, Pattern, Repeat
from lexgen.text.charset import UNICODE, CharSet

TOO_DEEP = Named("too deep")  # Stands where recursion has not been followed.
_MOST_STATES, _LARGEST_PATTERN = 3000, 3000

# The threads that a match ends, of those that are less preferred: none, as in the longest match;
# those that have come to a lazy repeat, as in ANTLR; or all, as in `re`.
Cuts = Literal["none", "lazy", "all"]
_Thread = tuple[Any, bool]  # What is left to match, as a linked list, and whether it is lazy.


class Outcome(Flag):
    MATCH = auto()
    MATCH_WITH_END = auto()  # One that has met `\Z`.
    TOO_DEEP = auto()


def cuts_in_spec(pattern: Pattern) -> Cuts:
    return "all" if "lazy" in pattern.facts.features else "none"


@cache
def _after_one(repeat: Repeat) -> Pattern:
    if repeat.most is None and not repeat.least:
        return repeat
    most = None if repeat.most is None else repeat.most - 1
    return Repeat(repeat.body, max(repeat.least - 1, 0), most, 0, repeat.lazy)


def _closure(threads: Iterable[_Thread], cuts: Cuts) -> tuple[_Thread, ...]:
    """In the order of preference. Lookaround is taken to hold."""
    stack, found, seen, has_matched = list(threads)[::-1], [], set(), False
    while stack:
        rest, is_lazy = thread = stack.pop()
        if thread in seen or (has_matched and (cuts == "all" or is_lazy)):
            continue
        seen.add(thread)
        node, after = rest or (None, None)
        if node is None or node in (END, TOO_DEEP) or isinstance(node, Chars):
            found.append(thread)
            has_matched |= node is None and cuts != "none"
        elif isinstance(node, Choice):
            stack += (((option, after), is_lazy) for option in reversed(node.options))
        elif isinstance(node, Repeat):
            ways: list[Any] = [(node.body, (_after_one(node), after))] * (node.most != 0)
            ways += [after] * (not node.least)
            is_lazy |= cuts == "lazy" and node.lazy and not node.least
            stack += ((way, is_lazy) for way in (ways if node.lazy else reversed(ways)))
        else:
            for part in () if isinstance(node, tree.Lookaround) else reversed(node.children()):
                after = part, after
            stack.append((after, is_lazy))
    return tuple(sorted(found, key=hash) if cuts == "none" else found)


def dfa_of(pattern: Pattern, cuts: Cuts, alphabet: Alphabet) -> Dfa[Outcome]:
    """The minimal one. It has no moves from where recursion goes too deep."""
    symbols = cache(alphabet.symbols)

    def at_end(threads: tuple[_Thread, ...]) -> bool:
        while waiting := [(rest[1], lazy) for rest, lazy in threads if rest and rest[0] is END]:
            if (following := _closure(waiting, cuts)) == threads:
                break
            threads = following
            if any(rest is None for rest, _ in threads):
                return True
        return False

    def expand(threads: tuple[_Thread, ...]) -> tuple[Outcome, list[tuple[_Thread, ...] | None]]:
        onward: list[list[_Thread]] = [[] for _ in range(alphabet.end)]
        outcome = Outcome.MATCH_WITH_END if at_end(threads) else Outcome(0)
        for rest, is_lazy in threads:
            if rest is None:
                outcome |= Outcome.MATCH
            elif rest[0] is TOO_DEEP:
                return Outcome.TOO_DEEP, [None] * alphabet.end
            elif isinstance(rest[0], Chars):
                for symbol in symbols(rest[0].chars):
                    onward[symbol].append((rest[1], is_lazy))
        targets = {moved: _closure(moved, cuts) or None for moved in set(map(tuple, onward))}
        return outcome, [targets[tuple(moved)] for moved in onward]

    start = _closure([((pattern, None), False)], cuts)
    return minimize(explore([start], expand, _MOST_STATES)[0])


def together(dfas: list[Dfa[Outcome]], width: int) -> Iterator[tuple[int, ...]]:
    """The states that some DFAs can be in after one text, unless the first goes too deep."""

    def edges(states: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
        for symbol in range(width if dfas[0].label(states[0]) != Outcome.TOO_DEEP else 0):
            yield (
                symbol,
                tuple(d.move(state, symbol) for d, state in zip(dfas, states, strict=True)),
            )

    return iter(Search([tuple(dfa.starts[0] for dfa in dfas)], edges, (), 20 * _MOST_STATES))


def relation(one: Pattern, other: Pattern) -> Literal["equal", "within"] | None:
    """Whether, as rules of a spec, the second matches wherever the first does, or just there."""
    alphabet = alphabet_of(one, other)
    dfas = [dfa_of(pattern, cuts_in_spec(pattern), alphabet) for pattern in (one, other)]
    outcomes = {
        (dfas[0].label(left) or Outcome(0), dfas[1].label(right) or Outcome(0))
        for left, right in together(dfas, alphabet.end)
    }
    looks = any(isinstance(node, tree.Lookaround) for node in tree.walk([other]))
    if looks or any(left not in right for left, right in outcomes):
        return None
    return "equal" if all(left == right for left, right in outcomes) else "within"


def alphabet_of(*patterns: Pattern, universe: CharSet = UNICODE) -> Alphabet:
    return Alphabet.of(patterns, universe)


def pattern_of(dfa: Dfa[Any], alphabet: Alphabet, wanted: Callable[[int], object]) -> Pattern:
    """The texts that lead to a wanted state, found by eliminating the states one by one."""
    labels = tuple(bool(wanted(state)) for state in range(len(dfa)))
    small, first, last = minimize(Dfa(dfa.moves, labels, dfa.starts)), -2, -3
    if small.starts[0] == DEAD:
        return NEVER
    ways: dict[int, dict[int, Pattern]] = defaultdict(dict, {first: {small.starts[0]: EMPTY}})
    for state, row in enumerate(small.moves):
        ways[state] = {to: Chars(alphabet.chars(s)) for to, s in by_target(row).items()}
        ways[state] |= {last: EMPTY} if small.labels[state] else {}

    def growth(state: int) -> int:
        before = [own[state] for source, own in ways.items() if state in own and source != state]
        after = [way for target, way in ways[state].items() if target != state]
        loop = ways[state].get(state, EMPTY).facts.size * (len(before) * len(after) - 1)
        sides = [(before, len(after) - 1), (after, len(before) - 1)]
        return loop + sum(way.facts.size * copies for side, copies in sides for way in side)

    if len(small) > _MOST_STATES // 10:
        raise TooLarge(f"{_MOST_STATES // 10} states in a pattern")
    while len(ways) > 1:
        state = min(ways.keys() - {first}, key=lambda state: (growth(state), -state))
        onward = ways.pop(state)
        loop = ex.repeat(onward.pop(state, NEVER), 0, None)
        for own in (own for own in ways.values() if state in own):
            before = _followed_by(own.pop(state), loop)
            for target, after in onward.items():
                own[target] = _either(own.get(target, NEVER), ex.series([before, after]))
                if own[target].facts.size > _LARGEST_PATTERN:
                    raise TooLarge(f"{_LARGEST_PATTERN:,} characters in a pattern")
    return ways[first][last]


def _followed_by(before: Pattern, loop: Pattern) -> Pattern:
    *start, end = ex.parts_of(before) or (EMPTY,)
    if isinstance(loop, Repeat) and tree.digest(end) == tree.digest(loop.body):
        return ex.series([*start, ex.repeat(end, 1, None)])
    return ex.series([before, loop])


def _either(one: Pattern, other: Pattern) -> Pattern:
    """A choice, with the start that its options share in front of it."""
    ones, others = ex.parts_of(one), ex.parts_of(other)
    pairs = enumerate(zip(ones, others, strict=False))
    shared = next((at for at, (a, b) in pairs if a is not b), min(len(ones), len(others)))
    one, other = ex.series(ones[shared:]), ex.series(others[shared:])
    if EMPTY in (one, other):
        return ex.series([*ones[:shared], ex.repeat(other if one is EMPTY else one, 0, 1)])
    return ex.series([*ones[:shared], ex.choice([one, other])])
