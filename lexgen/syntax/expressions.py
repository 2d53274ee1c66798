"""Lowers the pattern of one statement, and refuses what no automaton can do."""

from collections.abc import Mapping
from typing import Any

from lark import Token, Tree

from lexgen.errors.diagnostics import Problem, Report, suggest
from lexgen.patterns import tree
from lexgen.patterns.tree import Chars, Combination, Pattern, Repeat
from lexgen.syntax.escapes import read_bounds
from lexgen.syntax.statements import Statement, literal_of, offset_of, regex_of
from lexgen.text.charset import NOTHING

# Stands in for a pattern whose error is already reported. It causes no further ones.
BROKEN = Chars(NOTHING)


def references(statement: Statement) -> dict[str, int]:
    """The fragments that a statement's pattern names, each with its first offset."""
    nodes = statement.tree.find_data("reference") if statement.tree else ()
    names: list[Any] = [node.children[0] for node in nodes]
    return {str(name): offset_of(name) for name in sorted(names, key=offset_of, reverse=True)}


def naming(subject: str, problem: Problem) -> Problem:
    """A refusal for size says which rule is to blame."""
    if problem.code != "limit":
        return problem
    return Problem(problem.code, f"in {subject}, {problem.message}", problem.place, problem.hint)


class Lowering:
    """Turns expressions into patterns, given the fragments that they may name."""

    def __init__(
        self, fragments: Mapping[str, Pattern], kinds: set[str], binary: bool, report: Report
    ) -> None:
        self.fragments, self.binary = fragments, binary
        self._kinds, self._report = kinds, report

    def lower(self, subject: str, expression: Tree[Token]) -> Pattern:
        lowered: dict[int, Pattern] = {}
        for node in expression.iter_subtrees():  # Children come first.
            children = [lowered[id(c)] if isinstance(c, Tree) else c for c in node.children]
            try:
                lowered[id(node)] = self._lower_node(node.data, children)
            except Problem as problem:
                self._report.add(naming(subject, problem))
                lowered[id(node)] = BROKEN
        return lowered[id(expression)]

    def _lower_node(self, form: str, children: list[Any]) -> Pattern:
        first = children[0]
        match form:
            case "literal":
                return literal_of(first, self.binary)[1]
            case "regex":
                return regex_of(first, self.binary)
            case "reference":
                return self._fragment(first)
            case "sequence":
                return tree.sequence(children)
            case "choice":
                return tree.choice(children)
            case "repeat":
                offset = offset_of(children[1])
                return Repeat(first, *read_bounds(children[1], offset), offset)
            case "label":
                return tree.Capture(children[1], str(first), offset_of(first))
            case "complement":
                return _combine([], [(first, children[1])])
        operands = list(zip(children[1::2], children[2::2], strict=True))
        wanted = [first, *(operand for sign, operand in operands if sign == "&")]
        return _combine(wanted, [pair for pair in operands if pair[0] == "-"])

    def _fragment(self, name: Token) -> Pattern:
        if name in self.fragments:
            return self.fragments[name]
        file = self._report.source.file_at(offset_of(name))
        text, offset = file.text, offset_of(name) - file.base
        if name == "r" and text.startswith(("'", '"'), offset + 1):
            hint = "a regex stands between slashes, as in /[0-9]+/"
        elif " // " in text[max(0, offset - 200) : offset].rpartition("\n")[2]:
            hint = "a comment starts with #"
        elif name in self._kinds:
            hint = f"{name} is a rule; move its pattern to a `let` fragment and name that in both"
        else:
            hint = suggest(name, self.fragments) or f'define it with `let`, or write "{name}"'
        raise Problem("unknown-fragment", f"no fragment is named {name}", offset_of(name), hint)


def _combine(wanted: list[Pattern], removed: list[tuple[Token, Pattern]]) -> Pattern:
    unwanted = [operand for _, operand in removed]
    for operand in wanted + unwanted:
        features = operand.facts.features
        if "assertion" in features:
            message = "an assertion cannot stand under ~, & or -"
            hint = "move it out, before or after the parenthesised operation"
            raise Problem("unsupported", message, features["assertion"], hint)
        if "lazy" in features:
            message = "a lazy repeat cannot stand under ~, & or -"
            hint = 'say what may not occur instead, as in ~(/.*/s "*/" /.*/s)'
            raise Problem("unsupported", message, features["lazy"], hint)
    offsets = tuple(offset_of(sign) for sign, _ in removed)
    return Combination(tuple(wanted), tuple(unwanted), offsets)
