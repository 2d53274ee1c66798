"""The patterns of ANTLR and flex as they were written, with their names and literals."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from lexgen.text.charset import NOTHING, CharSet


@dataclass(frozen=True)
class Text:
    text: str
    is_caseless: bool = False


@dataclass(frozen=True)
class Class:
    chars: CharSet
    properties: tuple[str, ...] = ()  # More members, such as `\\p{L}`.
    is_negated: bool = False


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Anchor:
    regex: str


@dataclass(frozen=True)
class Series:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Repeat:
    body: "Expression"
    least: int
    most: int | None
    is_lazy: bool = False


@dataclass(frozen=True)
class Ahead:
    body: "Expression"
    is_negated: bool = False


Expression = Text | Class | Name | Anchor | Series | Choice | Repeat | Ahead
Definitions = Mapping[str, Expression]

EMPTY, NEVER, ANY, END = Series(()), Choice(()), Class(NOTHING, is_negated=True), Anchor(r"\Z")


def series(parts: Iterable[Expression]) -> Expression:
    flat = [inner for part in parts for inner in parts_of(part)]
    return NEVER if NEVER in flat else flat[0] if len(flat) == 1 else Series(tuple(flat))


def choice(options: Iterable[Expression]) -> Expression:
    flat = [inner for option in options for inner in options_of(option)]
    return flat[0] if len(flat) == 1 else Choice(tuple(flat))


def repeat(body: Expression, least: int, most: int | None, is_lazy: bool = False) -> Expression:
    if body in (NEVER, EMPTY):
        return body if least else EMPTY
    return Repeat(body, least, most, is_lazy)


def parts_of(node: Expression) -> tuple[Expression, ...]:
    return node.parts if isinstance(node, Series) else (node,)


def options_of(node: Expression) -> tuple[Expression, ...]:
    return node.parts if isinstance(node, Choice) else (node,)


def walk(node: Expression) -> Iterator[Expression]:
    yield node
    if isinstance(node, Series | Choice):
        for part in node.parts:
            yield from walk(part)
    elif isinstance(node, Repeat | Ahead):
        yield from walk(node.body)


def names_in(node: Expression) -> list[str]:
    return [inner.name for inner in walk(node) if isinstance(inner, Name)]


def substitute(node: Expression, meaning: Callable[[Name], Expression]) -> Expression:
    match node:
        case Name():
            return meaning(node)
        case Series(parts):
            return series(substitute(part, meaning) for part in parts)
        case Choice(options):
            return choice(substitute(option, meaning) for option in options)
        case Repeat(body, least, most, is_lazy):
            return repeat(substitute(body, meaning), least, most, is_lazy)
        case Ahead(body):
            return replace(node, body=substitute(body, meaning))
    return node


class Facts:
    """About expressions whose names are defined with no cycle."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._known: dict[tuple[str, str], int] = {}

    def _of(self, name: str, fact: Callable[[Expression], int]) -> int:
        if (key := (name, fact.__name__)) not in self._known:
            self._known[key] = fact(self._definitions[name])
        return self._known[key]

    def size(self, node: Expression) -> int:
        """With every name written out."""
        return sum(self._of(n.name, self.size) if isinstance(n, Name) else 1 for n in walk(node))

    def is_lazy(self, node: Expression) -> bool:
        return any(
            self._of(n.name, self.is_lazy) if isinstance(n, Name) else getattr(n, "is_lazy", False)
            for n in walk(node)
        )

    def may_be_empty(self, node: Expression) -> bool:
        match node:
            case Name(name):
                return bool(self._of(name, self.may_be_empty))
            case Series(parts):
                return all(map(self.may_be_empty, parts))
            case Choice(options):
                return any(map(self.may_be_empty, options))
            case Repeat(body, least):
                return not least or self.may_be_empty(body)
        return isinstance(node, Anchor | Ahead)

    def without_empty(self, node: Expression) -> Expression:
        """The same texts but for the empty one."""
        if not self.may_be_empty(node):
            return node
        match node:
            case Name(name):
                return self.without_empty(self._definitions[name])
            case Choice(options):
                return choice(map(self.without_empty, options))
            case Repeat(body, _, most, is_lazy) if most != 0:
                body = self.without_empty(body)
                return body if most == 1 else repeat(body, 1, most, is_lazy)
            case Series((Anchor() | Ahead() as test, *rest)):
                return series([test, self.without_empty(series(rest))])
            case Series((first, *rest)):
                taking = series([self.without_empty(first), *rest])
                return choice([taking, self.without_empty(series(rest))])
        return NEVER
