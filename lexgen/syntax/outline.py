"""The names that a spec defines and what belongs to which mode, before any pattern is read."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from lark import Token

from lexgen import limits
from lexgen.errors.diagnostics import Problem, Report, Source
from lexgen.patterns.rules import MAIN
from lexgen.syntax.escapes import check_nesting
from lexgen.syntax.expressions import naming
from lexgen.syntax.includes import included_name, path_of, read_included
from lexgen.syntax.statements import Statement, check_token_count, offset_of, read_statements
from lexgen.text.quoting import clip, quote


@dataclass
class Outline:
    """A broken statement still defines its name, so that its users are not blamed as well."""

    members: list[tuple[str, Statement]] = field(default_factory=list)  # Rules and includes.
    fragments: dict[str, Statement] = field(default_factory=dict)
    modes: dict[str, int] = field(default_factory=lambda: {MAIN: 0})
    settings: dict[str, Statement] = field(default_factory=dict)
    kinds: set[str] = field(default_factory=set)
    declared: list[Token] = field(default_factory=list)  # By `kinds`.
    guards: dict[int, list[Statement]] = field(default_factory=dict)  # By the offset of a rule.
    listing: list[str] = field(default_factory=list)


def parts_of(statement: Statement) -> list[Any]:
    return statement.tree.children if statement.tree else []


def check_name(name: Token) -> str:
    if not name.isascii():
        message = f"the name {quote(clip(name))} is not ASCII"
        raise Problem("bad-name", message, offset_of(name), "use letters A to Z, digits and _")
    return str(name)


def _is_mode(block: Statement) -> bool:
    return block.tokens[0].type == "MODE"


def _block_name(block: Statement) -> str:
    return (
        f"the mode {block.subject or MAIN}" if _is_mode(block) else f"the {block.tokens[0]} block"
    )


@dataclass(eq=False)
class _File:
    """What one file gives to the place that includes it."""

    start: int
    is_read: bool = False
    including: int = 0  # The offset of its latest include.
    members: list["Statement | _File"] = field(default_factory=list)  # Outside modes.
    homes: set[str] = field(default_factory=set)  # The modes that have been given these.
    settings: dict[str, Statement] = field(default_factory=dict)
    first_rule: Statement | None = None


def read_outline(report: Report, reads_files: bool) -> Outline:
    reader = _Reader(report, reads_files)
    reader.read(report.source, MAIN, 0)
    for word in ("BYTES", "ORDER", "INDENT"):
        with report.collecting():
            reader.agree_on(word)
    return reader.outline


class _Reader:
    def __init__(self, report: Report, reads_files: bool) -> None:
        self.outline, self._report, self._reads_files = Outline(), report, reads_files
        self._files: dict[str, _File] = {}  # By real path.
        self._token_count = 0

    def read(self, source: Source, home: str, depth: int) -> _File:
        """The file's rules outside modes go to `home`."""
        key = os.path.realpath(source.name) if self._reads_files or depth else ""
        file = self._files[key] = _File(source.base, homes={home})
        opened: list[Statement] = []
        for statement in read_statements(source):
            self._token_count += len(statement.tokens)
            check_token_count(self._token_count - 1, statement.offset)
            if statement.problem:
                self._report.add(naming(statement.subject or "this statement", statement.problem))
            closes = statement.tokens[0].type == "RBRACE"
            margin = "    " * (depth + min(len(opened) - closes, 8))
            self.outline.listing += [margin + line for line in statement.spelling().split("\n")]
            with self._report.collecting():
                mode = opened[0].subject if opened and _is_mode(opened[0]) else None
                mode = None if mode == MAIN else mode
                for member in self._members(statement, file, opened, mode or home, depth):
                    self._add(mode or home, member)
                    file.members += [] if mode else [member]
        for statement in (statement for statement in opened if statement.tree):
            message = f"{_block_name(statement)} is never closed"
            self._report.add(Problem("unclosed", message, statement.offset, "end it with }"))
        file.is_read = True
        return file

    def _add(self, home: str, member: Statement | _File) -> None:
        """A file counts only the first time that a mode is given it."""
        pending = [member]
        while pending:
            if isinstance(member := pending.pop(), Statement):
                self.outline.members.append((home, member))
                check_token_count(len(self.outline.members), member.offset)
            elif home not in member.homes:
                member.homes.add(home)
                pending += reversed(member.members)

    def _members(
        self, statement: Statement, file: _File, opened: list[Statement], home: str, depth: int
    ) -> Iterable[Statement | _File]:
        """The rule, or the included mode or file, that a statement gives. All else is noted."""
        word, name, offset = statement.tokens[0].type, statement.subject or "", statement.offset
        guards = [block for block in opened[: limits.NESTING] if not _is_mode(block)]
        if guards and word == "INCLUDE":
            hint = "put the block around the rules themselves"
            raise Problem(
                "syntax", f"include cannot stand in {_block_name(guards[-1])}", offset, hint
            )
        if literal := included_name(statement):
            return [self._include(literal, file, home, depth)]
        if word == "RBRACE":
            if not opened:
                raise Problem(
                    "syntax", "this } closes no mode", offset, 'write "}" for the character'
                )
            opened.pop()
        elif word == "MODE":
            self._open_mode(statement, opened)
        elif word == "GUARD":
            opened.append(statement)
            check_nesting(len(opened), offset)
        elif word == "KINDS":
            self.outline.declared += parts_of(statement)[1:]
        elif word == "LET":
            first = self.outline.fragments.setdefault(name, statement)
            self._check_once(f"the fragment {name}", first.offset, offset)
        elif word in ("RECOGNIZER", "BYTES", "INDENT", "ORDER"):
            self._set(statement, file, is_nested=bool(opened), is_included=bool(depth))
        elif statement.tree or word in ("NAME", "SKIP"):
            self.outline.kinds |= {name} if word in ("NAME", "SKIP") else set()
            self.outline.guards[offset] = [guard for guard in guards if guard.tree]
            file.first_rule = file.first_rule or (None if word == "INCLUDE" else statement)
            return [statement] if statement.tree else []
        if word in ("MODE", "LET") and statement.tree:
            check_name(statement.tokens[1])
        return []

    def _include(self, literal: Token, including: _File, home: str, depth: int) -> _File:
        root, offset = self._report.source, offset_of(literal)
        including.including = offset
        path = path_of(literal, root.file_at(offset).name, self._reads_files)
        real_path = os.path.realpath(path)
        if (file := self._files.get(real_path)) is None:
            if depth == limits.INCLUDE_DEPTH:
                message = f"includes nest deeper than the limit of {limits.INCLUDE_DEPTH}"
                raise Problem("limit", message, offset, "include these files side by side")
            file = self.read(read_included(path, literal, root), home, depth + 1)
        if not file.is_read:
            inner = [other for other in self._files.values() if not other.is_read]
            names = [root.file_at(other.start).name for other in inner[inner.index(file) :]]
            message = f"{names[0]} includes itself: {clip(' -> '.join([*names, names[0]]), 300)}"
            hint = (
                f"the cycle starts at {root.cite(file.including)}; move what they share to "
                "another file"
            )
            raise Problem("cycle", message, offset, hint)
        root.routes[path] = real_path, root.file_at(file.start).text
        return file

    def _open_mode(self, statement: Statement, opened: list[Statement]) -> None:
        name, offset = statement.subject or "", statement.offset
        opened.append(statement)
        if name != MAIN:
            self._check_once(
                f"the mode {name}", self.outline.modes.setdefault(name, offset), offset
            )
        if len(opened) > 1:
            hint = f"close {_block_name(opened[-2])} with }} first"
            where = "another" if _is_mode(opened[-2]) else "a guard"
            raise Problem("syntax", f"a mode cannot stand inside {where}", offset, hint)

    def _set(self, statement: Statement, file: _File, is_nested: bool, is_included: bool) -> None:
        word, offset = statement.tokens[0].type, statement.offset
        if statement.tree and is_nested:
            message = f"{word.lower()} holds for the whole spec"
            raise Problem("syntax", message, offset, "move it out of the block")
        if statement.tree:
            self._check_once(word.lower(), file.settings.setdefault(word, statement).offset, offset)
            if not (is_included and word == "RECOGNIZER"):  # Its rules serve a lexer as well.
                self.outline.settings.setdefault(word, statement)

    def _check_once(self, what: str, first: int, offset: int) -> None:
        if first != offset:
            message = f"{what} is given twice, here and at {self._report.source.cite(first)}"
            raise Problem("duplicate-name", message, offset, "rename or remove one")

    def agree_on(self, word: str) -> None:
        """The rules of a file that is silent were written for the default, if there is one."""
        default = {"BYTES": "text", "ORDER": "order longest"}.get(word)
        views: dict[str, int] = {}
        for file in self._files.values():
            if said := file.settings.get(word):
                views.setdefault(" ".join(said.tokens), said.offset)
            elif default and file.first_rule:
                views.setdefault(default, file.first_rule.offset)
        if len(views) > 1:
            (one, first), (other, offset), *_ = views.items()
            place = self._report.source.cite(first)
            message = f"this file is written for {other}, and that of {place} for {one}"
            raise Problem("bad-include", message, offset, f"they must agree on {word.lower()}")
