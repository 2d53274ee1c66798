"""The names that a spec defines and what belongs to which mode, before any pattern is read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any

from lark import Token

from lexgen.diagnostics import Problem, Report
from lexgen.patterns.rules import MAIN
from lexgen.syntax.expressions import naming
from lexgen.syntax.statements import Statement, offset_of, read_statements
from lexgen.text.quoting import clip, quote


@dataclass
class Outline:
    """A broken statement still defines its name, so that its users are not blamed as well."""

    members: list[tuple[str, Statement]] = field(default_factory=list)  # Rules and includes.
    fragments: dict[str, Statement] = field(default_factory=dict)
    modes: dict[str, int] = field(default_factory=lambda: {MAIN: 0})
    settings: dict[str, Statement] = field(default_factory=dict)
    kinds: set[str] = field(default_factory=set)
    listing: list[str] = field(default_factory=list)


def parts_of(statement: Statement) -> list[Any]:
    return statement.tree.children if statement.tree else []


def check_name(name: Token) -> str:
    if not name.isascii():
        message = f"the name {quote(clip(name))} is not ASCII"
        raise Problem("bad-name", message, offset_of(name), "use letters A to Z, digits and _")
    return str(name)


def read_outline(report: Report) -> Outline:
    outline = Outline()
    opened: list[Statement] = []
    for statement in read_statements(report.source.text):
        if statement.problem:
            report.add(naming(statement.subject or "this statement", statement.problem))
        closes = statement.tokens[0].type == "RBRACE"
        margin = "    " if len(opened) > closes else ""
        outline.listing += [margin + line for line in statement.spelling().split("\n")]
        with report.collecting():
            _place(statement, outline, opened)
    for statement in opened:
        if statement.tree:
            message = f"the mode {statement.subject} is never closed"
            report.add(Problem("unclosed", message, statement.offset, "end it with }"))
    return outline


def _place(statement: Statement, outline: Outline, opened: list[Statement]) -> None:
    word, name, offset = statement.tokens[0].type, statement.subject or "", statement.offset
    home = (opened[-1].subject if opened else None) or MAIN
    if word == "RBRACE":
        if not opened:
            raise Problem("syntax", "this } closes no mode", offset, 'write "}" for the character')
        opened.pop()
    elif word == "MODE":
        opened.append(statement)
        if name != MAIN and outline.modes.setdefault(name, offset) != offset:
            raise _duplicate(f"the mode {name}", offset)
        if len(opened) > 1:
            message = "a mode cannot stand inside another"
            raise Problem("syntax", message, offset, f"close the mode {home} with }} first")
    elif word == "LET":
        if outline.fragments.setdefault(name, statement) is not statement:
            raise _duplicate(f"the fragment {name}", offset)
    elif word in ("RECOGNIZER", "BYTES", "INDENT", "ORDER"):
        if statement.tree and opened:
            message = f"{word.lower()} holds for the whole spec"
            raise Problem("syntax", message, offset, "move it out of the mode")
        if statement.tree and outline.settings.setdefault(word, statement) is not statement:
            raise _duplicate(word.lower(), offset)
    else:
        if word in ("NAME", "SKIP"):
            outline.kinds.add(name)
        if statement.tree:
            outline.members.append((home, statement))
    if word in ("MODE", "LET") and statement.tree:
        check_name(statement.tokens[1])


def _duplicate(what: str, offset: int) -> Problem:
    return Problem("duplicate-name", f"{what} is given twice", offset, "rename or remove one")


def in_dependency_order(
    needs: Mapping[str, Iterable[str]], offsets: Mapping[str, int], verb: str, report: Report
) -> Iterator[str]:
    """Each name after those that it needs. A cycle is reported, and then cut."""
    graph = {name: [other for other in others if other in needs] for name, others in needs.items()}
    while True:
        try:
            return iter(list(TopologicalSorter(graph).static_order()))
        except CycleError as error:
            cycle: list[str] = error.args[1][:0:-1]
        first = cycle.index(min(cycle, key=offsets.__getitem__))
        cycle = cycle[first:] + cycle[: first + 1]
        message = f"{cycle[0]} {verb} itself: {clip(' -> '.join(cycle), 100)}"
        hint = "for text that nests, use a mode with push and pop"
        report.add(Problem("cycle", message, offsets[cycle[0]], hint))
        graph[cycle[0]] = [other for other in graph[cycle[0]] if other != cycle[1]]
