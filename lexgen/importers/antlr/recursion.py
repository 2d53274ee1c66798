"""What can be made of ANTLR's rules that name themselves."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from lexgen.automata.dfa import reachable_from
from lexgen.importers import expressions as ex
from lexgen.importers.expressions import Definitions, Expression, Facts, Name, Repeat

_DEEPEST, _LARGEST = 8, 400  # How far recursion is followed, and to what size of pattern.


class Nest(NamedTuple):
    """`opener (something like itself | filler)* closer`."""

    opener: Expression
    inner_opener: Expression
    filler: Expression
    closer: Expression


def as_loop(name: str, pattern: Expression) -> Expression:
    """`A: x A | y` as `x* y`, where the rule names itself only last."""
    again, last = [], []
    for option in ex.options_of(pattern):
        *start, end = ex.parts_of(option) or (ex.EMPTY,)
        if end in (Name(name), Repeat(Name(name), 0, 1)):
            again.append(ex.series(start))
        if end != Name(name):
            last.append(ex.series(start) if end == Repeat(Name(name), 0, 1) else option)
    loop = ex.series([ex.repeat(ex.choice(again), 0, None), ex.choice(last)])
    return loop if again and name not in ex.names_in(loop) else pattern


def cycles(definitions: Definitions) -> dict[str, list[str]]:
    """For each recursive rule, those in a cycle with it."""
    named = {name: ex.names_in(pattern) for name, pattern in definitions.items()}
    below = {name: reachable_from(named[name], named.__getitem__) for name in named}
    recursive = [name for name in named if name in below[name]]
    return {n: [o for o in recursive if o in below[n] and n in below[o]] for n in recursive}


class Nests:
    """Finds the rules that nest as comments do. They must not have been unrolled yet."""

    def __init__(self, definitions: Definitions, recursive: Collection[str]) -> None:
        self._definitions, self._recursive = definitions, recursive

    def options(self, name: str) -> list[Expression | Nest]:
        """A rule's options, if some of them nest, and otherwise none."""
        found = [self._nest(option) or option for option in self._options(Name(name))]
        return found if any(isinstance(option, Nest) for option in found) else []

    def _options(self, node: Expression, seen: frozenset[str] = frozenset()) -> list[Expression]:
        """With each name that merely leads to recursive rules replaced by those."""
        if isinstance(node, Name) and node.name not in seen:
            own = ex.options_of(self._definitions[node.name])
            is_list = all(isinstance(option, Name) for option in own) or own[1:]
            inner = [
                o for option in own if is_list for o in self._options(option, seen | {node.name})
            ]
            if any(map(self._recurses, inner)):
                return inner
        return [node]

    def _recurses(self, node: Expression) -> bool:
        return any(name in self._recursive for name in ex.names_in(node))

    def _split(self, node: Expression) -> tuple[Expression, list[Expression], Expression] | None:
        """What comes before a loop that recurses, the options in that, and what comes after it."""
        parts = ex.parts_of(self._definitions[node.name] if isinstance(node, Name) else node)
        for at, part in enumerate(parts):
            if isinstance(part, Repeat) and (part.least, part.most) == (0, None):
                ends = ex.series(parts[:at]), ex.series(parts[at + 1 :])
                inner = [o for option in ex.options_of(part.body) for o in self._options(option)]
                if self._recurses(part) and not any(
                    self._recurses(e) or e == ex.EMPTY for e in ends
                ):
                    return ends[0], inner, ends[1]
        return None

    def _nest(self, node: Expression) -> Nest | None:
        if not (outer := self._split(node)):
            return None
        opener, options, closer = outer
        inner = [self._split(option) for option in options if self._recurses(option)]
        if not all(split and split[1:] == outer[1:] for split in inner):
            return None
        filler = ex.choice(option for option in options if not self._recurses(option))
        return Nest(opener, ex.choice(split[0] for split in inner if split), filler, closer)


def unroll(
    members: Iterable[str], definitions: dict[str, Expression]
) -> tuple[int, dict[str, list[str]]]:
    """Replace a cycle by copies that each name the next. Gives their number, and their names.

    The cycles that this one names must have been unrolled before.
    """
    order = {name: place for place, name in enumerate(members)}
    original = {name: definitions[name] for name in order}

    def copy_name(name: str, level: int) -> str:
        found = f"{name}_{level}" if level > 1 else name
        while found in taken and level > 1:
            found += "_"
        return found

    def copies(depth: int) -> dict[str, Expression]:
        def copy(name: str, level: int) -> Expression:
            def inner(used: Name) -> Expression:
                if used.name not in order:
                    return used
                deeper = level + (order[used.name] <= order[name])  # Only a way back goes down.
                target = copy_name(used.name, deeper)
                return Name(target) if found.get(target, ex.NEVER) != ex.NEVER else ex.NEVER

            return ex.substitute(original[name], inner)

        found: dict[str, Expression] = {}
        for level in range(depth, 0, -1):
            for name in reversed(order):
                found[copy_name(name, level)] = copy(name, level)
        return found

    # In a lazy loop, each level multiplies the states of the DFA.
    loops = (
        n for p in original.values() for n in ex.walk(p) if isinstance(n, Repeat) and not n.most
    )
    is_lazy = [loop.is_lazy for loop in loops if not order.keys().isdisjoint(ex.names_in(loop))]
    taken, depth = set(definitions), 2
    while depth < _DEEPEST and not any(is_lazy):
        facts = Facts(definitions | copies(depth + 1))
        if max(facts.size(Name(name)) for name in order) > _LARGEST:
            break
        depth += 1
    definitions |= copies(depth)
    return depth, {name: [copy_name(name, n) for n in range(2, depth + 1)] for name in order}
