"""Finds the code that may steer a lexer of PLY, though it is no rule's function."""

import ast
import inspect
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from types import ModuleType

_CHANGING = r"add|append|clear|discard|extend|insert|pop|remove|setdefault|update"


def _steers(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr="begin" | "push_state"), [_]):
            return True
        case ast.Call(ast.Attribute(attr="pop_state"), []):
            return True
        case ast.Attribute(attr="token" | "lexpos" | "lexignore" | "lexdata", ctx=ast.Store()):
            return "lex" in ast.unparse(node.value).lower()
        case ast.FunctionDef("token"):
            return not _passes_on(node.body)
        case ast.FunctionDef("input"):
            return bool(re.search(r"\.input\((?!\w+\))", ast.unparse(node)))  # Another text.
        case ast.FunctionDef():
            return _filters(ast.unparse(node))
    return False


def _passes_on(body: list[ast.stmt]) -> bool:
    """Whether a `token` method only returns what another gives."""
    match body:
        case [ast.Expr(ast.Constant()), *rest]:
            return _passes_on(rest)
        case [ast.Return(ast.Call(ast.Attribute(attr="token"), []))]:
            return True
        case [ast.Assign([target], ast.Call(ast.Attribute(attr="token"), [])), ast.Return(value)]:
            return value is not None and ast.unparse(value) == ast.unparse(target)
    return False


def _filters(function: str) -> bool:
    """Whether it takes tokens, tests or sets their types, and hands something on."""
    signs = r"\.token\b|\bin [\w.]*lex", r"\.type (?:[=!]?=|(?:not )?in\b)", r"\b(?:return|yield) "
    return all(re.search(sign, function) for sign in signs)


def _changes_table(statement: ast.stmt, tables: Collection[str]) -> bool:
    """What runs before the lexer is built has already been done to the table."""
    if not isinstance(statement, ast.FunctionDef) or statement.name in ("__init__", "build"):
        return False
    ways = rf"\[[^\n]*\] = |\.(?:{_CHANGING})\(| \|?= "
    return any(re.search(rf"\b{name}(?:{ways})", ast.unparse(statement)) for name in tables)


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.ClassDef):
            yield from _statements(statement.body)
        else:
            yield statement


def outside_code(module: ModuleType | None, names: Mapping[str, object]) -> str:
    """`names` are those from which PLY takes its rules. Their classes' modules count too."""
    rules = [
        rule for name, rule in names.items() if name.startswith("t_") and inspect.isroutine(rule)
    ]
    read = (
        (name, names.get(name, getattr(rule, "__globals__", {}).get(name)))
        for rule in rules
        for name in getattr(getattr(rule, "__code__", None), "co_names", ())
    )
    tables = {name for name, value in read if isinstance(value, dict | set | list)}
    known, found = {rule.__name__ for rule in rules}, []
    owners: Iterable[object] = [*rules, *getattr(names.get("__class__"), "__mro__", ())]
    for source in filter(None, dict.fromkeys([module, *map(inspect.getmodule, owners)])):
        with suppress(OSError, TypeError):  # It has no source.
            for statement in _statements(ast.parse(inspect.getsource(source)).body):
                if getattr(statement, "name", None) not in known and (
                    any(map(_steers, ast.walk(statement))) or _changes_table(statement, tables)
                ):
                    found.append(ast.unparse(statement))
    return "\n".join(found)
