"""What can be made of ANTLR's rules that name themselves."""

from collections.abc import Iterable
from typing import NamedTuple

from lexgen.automata.dfa import flood
from lexgen.importers import expressions as ex
from lexgen.importers.expressions import Definitions, Expression, Facts, Name, Repeat

_DEEPEST, _LARGEST = 8, 400  # How far recursion is followed, and to what size of pattern.


class Nest(NamedTuple):
    """`opener (itself | filler)* closer`."""

    opener: Expression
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
    below = {name: flood(named[name], named.__getitem__) for name in named}
    recursive = [name for name in named if name in below[name]]
    return {n: [o for o in recursive if o in below[n] and n in below[o]] for n in recursive}


def as_nest(name: str, definitions: Definitions, recursive: dict[str, list[str]]) -> Nest | None:
    """For a rule that has that form, or that only names one that has."""
    while isinstance(alias := definitions[name], Name) and name not in recursive:
        name = alias.name
    others = set(recursive.get(name, ())) - {name}
    pattern = ex.substitute(
        definitions[name], lambda n: definitions[n.name] if n.name in others else n
    )
    parts = ex.parts_of(pattern)
    for at, part in enumerate(parts):
        if isinstance(part, Repeat) and (part.least, part.most) == (0, None):
            inner = ex.options_of(part.body)
            filler = ex.choice(option for option in inner if option != Name(name))
            nest = Nest(ex.series(parts[:at]), filler, ex.series(parts[at + 1 :]))
            is_flat = recursive.keys().isdisjoint(ex.names_in(ex.Series(nest)))
            if Name(name) in inner and is_flat and ex.EMPTY not in nest:
                return nest
    return None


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

    taken, depth = set(definitions), 2
    while depth < _DEEPEST:
        facts = Facts(definitions | copies(depth + 1))
        if max(facts.size(Name(name)) for name in order) > _LARGEST:
            break
        depth += 1
    definitions |= copies(depth)
    return depth, {name: [copy_name(name, n) for n in range(2, depth + 1)] for name in order}
