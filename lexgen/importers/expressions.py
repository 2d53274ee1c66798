"""Builds patterns as an importer needs them: simplified, and with the names that they had."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from lexgen.patterns import boundary, tree
from lexgen.patterns.tree import Assertion, Chars, Choice, Facts, Pattern, Repeat, Sequence
from lexgen.text.charset import NOTHING, CharSet

EMPTY, NEVER = Sequence(()), Chars(NOTHING)
END, LINE_START = Assertion(boundary.TEXT_END, 0), Assertion(boundary.AFTER_LF, 0)


@dataclass(frozen=True, eq=False)
class Named(Pattern):
    """A use of a definition, which becomes a fragment."""

    name: str
    body: Pattern = NEVER  # Until the name has been resolved.

    def children(self) -> tuple[Pattern, ...]:
        return (self.body,)

    def _measure(self) -> Facts:
        return self.body.facts


def series(parts: Iterable[Pattern]) -> Pattern:
    flat = [inner for part in parts for inner in parts_of(part)]
    return NEVER if NEVER in flat else tree.sequence(flat) if flat else EMPTY


def choice(options: Iterable[Pattern]) -> Pattern:
    flat = [inner for option in options for inner in options_of(option)]
    return tree.choice(flat) if flat else NEVER


def repeat(body: Pattern, least: int, most: int | None, lazy: bool = False) -> Pattern:
    if body in (NEVER, EMPTY):
        return body if least else EMPTY
    return Repeat(body, least, most, 0, lazy)


def literal(text: str) -> Pattern:
    return series(Chars(CharSet.of(char)) for char in text)


def parts_of(node: Pattern) -> tuple[Pattern, ...]:
    return node.parts if isinstance(node, Sequence) else (node,)


def options_of(node: Pattern) -> tuple[Pattern, ...]:
    return node.options if isinstance(node, Choice) else () if node is NEVER else (node,)


def unnamed(node: Pattern) -> Pattern:
    while isinstance(node, Named):
        node = node.body
    return node


def names_in(node: Pattern) -> list[str]:
    return [inner.name for inner in tree.walk([node]) if isinstance(inner, Named)]


def substitute(node: Pattern, meaning: Callable[[Pattern], Pattern]) -> Pattern:
    """With the `meaning` of each part that is no sequence, choice or repeat."""
    match node:
        case Sequence():
            return series(substitute(part, meaning) for part in node.parts)
        case Choice():
            return choice(substitute(option, meaning) for option in node.options)
        case Repeat():
            return repeat(substitute(node.body, meaning), node.least, node.most, node.lazy)
    return meaning(node)


def without_empty(node: Pattern) -> Pattern:
    """The same texts but for the empty one."""
    match node:
        case _ if node.facts.shortest:
            return node
        case Named():
            return without_empty(node.body)
        case Choice():
            return choice(map(without_empty, node.options))
        case Repeat() if node.most != 0 and (body := without_empty(node.body)) is not NEVER:
            return body if node.most == 1 else replace(node, body=body, least=1)
        case Sequence(parts=(first, *rest)):
            tests = [] if first.facts.longest else [first]
            taking = series([without_empty(first), *rest])
            return choice([taking, series([*tests, without_empty(series(rest))])])
    return NEVER


def single_characters(node: Pattern) -> CharSet:
    """Some of the characters that a pattern matches on their own."""
    match node:
        case Chars():
            return node.chars
        case Named() | Repeat(least=0 | 1, most=None | 1) | Choice():
            return CharSet.union(map(single_characters, node.children()))
        case Sequence(parts=(first, *rest)) if all(getattr(p, "least", 1) == 0 for p in rest):
            return single_characters(first)
    return NOTHING
