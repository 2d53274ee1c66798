"""What can be made of ANTLR's rules that name other rules, and so perhaps themselves."""

from collections.abc import Mapping
from functools import cache
from math import inf
from typing import NamedTuple

from lexgen.automata.dfa import reachable_from
from lexgen.importers import expressions as ex
from lexgen.importers.expressions import EMPTY, NEVER, Named
from lexgen.importers.names import spec_name
from lexgen.importers.pattern_dfa import TOO_DEEP
from lexgen.patterns import tree
from lexgen.patterns.tree import Choice, Pattern, Repeat, Sequence


class Nest(NamedTuple):
    """`opener (something like itself | filler)* closer`, where each sign has only one reading."""

    opener: Pattern
    inner_opener: Pattern
    filler: Pattern
    closer: Pattern


def _as_loop(name: str, pattern: Pattern) -> Pattern:
    """`A: x A | y` as `x* y`, where the rule names itself only last."""

    def is_own(node: Pattern) -> bool:
        return isinstance(node, Named) and node.name == name

    again, last = [], []
    for option in ex.options_of(pattern):
        *start, end = ex.parts_of(option) or (EMPTY,)
        is_optional = isinstance(end, Repeat) and end.most == 1 and is_own(end.body)
        again += [ex.series(start)] if is_optional or is_own(end) else []
        last += [] if is_own(end) else [ex.series(start) if is_optional else option]
    loop = ex.series([ex.repeat(ex.choice(again), 0, None), ex.choice(last)])
    is_plain = name not in ex.names_in(loop) and "lazy" not in pattern.facts.features
    return loop if again and is_plain else pattern


class Definitions:
    """`written` has each rule's pattern, with names that are not yet resolved."""

    def __init__(self, written: Mapping[str, Pattern]) -> None:
        self.written = {name: _as_loop(name, pattern) for name, pattern in written.items()}
        named = {name: ex.names_in(pattern) for name, pattern in self.written.items()}
        self._below = {name: reachable_from(named[name], named.__getitem__) for name in named}
        cyclic = {name for name in named if name in self._below[name]}
        self._recursing = {name for name in named if cyclic & {name, *self._below[name]}}
        self._order = {name: place for place, name in enumerate(named)}
        self.origins: dict[str, str] = {}  # By the name of each fragment, its rule.
        self._named, self._unfinished = cache(self._named_at), cache(self._unfinished_at)

    def recurses(self, node: Pattern) -> bool:
        return not self._recursing.isdisjoint(ex.names_in(node))

    def fragment(self, rule: str, suffix: str, body: Pattern) -> Pattern:
        name = spec_name(rule + suffix, {"ERROR", *(self.written if suffix else ())}, self.written)
        self.origins[name] = rule
        return NEVER if body is NEVER else Named(name, body)

    def _depth_in(self, name: str, user: str, depth: int) -> int:
        """Only a way back in a cycle goes a level down."""
        if name not in self._recursing:
            return 1
        return depth - (user in self._below[name] and self._order[name] <= self._order[user])

    def resolved(
        self, node: Pattern, user: str = "", depth: int = 1, marked: bool = False
    ) -> Pattern:
        """Recursion is followed so deep. Then it fails, or if `marked` leads to TOO_DEEP."""

        def meaning(part: Pattern) -> Pattern:
            if not isinstance(part, Named):
                return part
            left = self._depth_in(part.name, user, depth)
            return self._named(part.name, left, marked and part.name in self._recursing)

        return ex.substitute(node, meaning)

    def _named_at(self, name: str, depth: int, marked: bool) -> Pattern:
        if not depth:
            return ex.series([self._opening(self.written[name]), TOO_DEEP]) if marked else NEVER
        body = self.resolved(self.written[name], name, depth, marked)
        return self.fragment(name, f"_{depth}" * (name in self._recursing), body)

    def _opening(self, node: Pattern) -> Pattern:
        """A start that all of its texts have."""
        if isinstance(node, Choice):
            return ex.choice(map(self._opening, node.options))
        parts: list[Pattern] = []
        for part in ex.parts_of(node):
            if self.recurses(part) or (resolved := self.resolved(part)).facts.longest == inf:
                break
            parts.append(resolved)
        return ex.series(parts)

    def unfinished(self, node: Pattern, user: str, depth: int) -> Pattern:
        """The texts that lead to where recursion is no longer followed."""
        match node:
            case _ if not self.recurses(node):
                return NEVER
            case Named():
                return self._unfinished(node.name, self._depth_in(node.name, user, depth))
            case Sequence():
                return ex.choice(
                    ex.series([*(self.resolved(p, user, depth) for p in node.parts[:at]), rest])
                    for at, part in enumerate(node.parts)
                    if (rest := self.unfinished(part, user, depth)) is not NEVER
                )
            case Repeat(most=None):
                loop = self.resolved(ex.repeat(node.body, 0, None), user, depth)
                return ex.series([loop, self.unfinished(node.body, user, depth)])
        return ex.choice(self.unfinished(part, user, depth) for part in node.children())

    def _unfinished_at(self, name: str, depth: int) -> Pattern:
        if not depth:
            return self._opening(self.written[name])
        return self.fragment(
            name, f"_{depth}_OPEN", self.unfinished(self.written[name], name, depth)
        )

    def options(self, node: Pattern, seen: frozenset[str] = frozenset()) -> list[Pattern]:
        """With each name that merely leads to recursive rules replaced by those."""
        if isinstance(node, Named) and node.name not in seen and self.recurses(node):
            own = ex.options_of(self.written[node.name])
            if own[1:] or all(isinstance(option, Named) for option in own):
                return [o for option in own for o in self.options(option, seen | {node.name})]
        return [node]

    def _split(self, node: Pattern) -> tuple[Pattern, Repeat, Pattern] | None:
        """What comes before a loop that recurses, that loop, and what comes after it."""
        parts = ex.parts_of(self.written[node.name] if isinstance(node, Named) else node)
        for at, part in enumerate(parts):
            if isinstance(part, Repeat) and (part.least, part.most) == (0, None):
                ends = ex.series(parts[:at]), ex.series(parts[at + 1 :])
                if self.recurses(part) and not any(map(self.recurses, ends)):
                    return self.resolved(ends[0]), part, self.resolved(ends[1])
        return None

    def _shape(self, loop: Repeat, closer: Pattern) -> object:
        options = [o for option in ex.options_of(loop.body) for o in self.options(option)]
        digests = [(ex.names_in(option), tree.digest(option)) for option in options]
        return loop.lazy, digests, tree.digest(closer)

    def nest(self, node: Pattern) -> Nest | None:
        """Only if counting openers and closers from left to right gives ANTLR's match, or none."""
        if not (outer := self._split(node)):
            return None
        opener, loop, closer = outer
        options = [o for option in ex.options_of(loop.body) for o in self.options(option)]
        nested = list(filter(self.recurses, options))
        splits = [split for split in map(self._split, nested) if split]
        if [self._shape(*split[1:]) for split in splits] != [self._shape(loop, closer)] * len(
            nested
        ):
            return None
        inner = ex.choice(split[0] for split in splits)
        filler = self.resolved(ex.choice(o for o in options if o not in nested))
        signs = [opener, *ex.options_of(inner), closer]
        if any(not s.facts.shortest or s.facts.shortest != s.facts.longest for s in signs):
            return None
        firsts = [tree.first_characters(part) for part in (inner, filler, closer)]
        if loop.lazy:  # The preferred thread closes if it can, and else nests if it can.
            is_sure = options[: len(nested)] == nested or not firsts[0] & firsts[1]
            is_sure &= filler.facts.shortest == filler.facts.longest == 1
        else:
            is_sure = not firsts[1] & (firsts[0] | firsts[2]) and _is_unambiguous(filler)
        is_sure &= not firsts[0] & firsts[2] and inner.facts.shortest == inner.facts.longest
        return Nest(opener, inner, filler, closer) if is_sure else None


def _is_unambiguous(filler: Pattern) -> bool:
    """Whether its first character tells each option, and that its length."""
    options = ex.options_of(ex.unnamed(filler))
    firsts = [tree.first_characters(option) for option in options]
    is_fixed = all(option.facts.shortest == option.facts.longest for option in options)
    return is_fixed and sum(map(len, firsts)) == len(tree.first_characters(filler))
