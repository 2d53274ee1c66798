"""Finds the code that may steer a lexer of PLY, though it is no rule's function."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import ModuleType

_STEERING = ("begin", "push_state", "pop_state")


def _steers(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr=name)):
            return name in _STEERING
        case ast.Attribute(attr=name, ctx=ast.Store()):
            return name in ("type", "token", "lexpos")
        case ast.FunctionDef("token"):
            return not _passes_on(node.body)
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


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield from (
            _statements(statement.body) if isinstance(statement, ast.ClassDef) else [statement]
        )


def outside_code(modules: Iterable[ModuleType | None], rules: Iterable[object]) -> str:
    """`rules` are the functions whose own code is looked at elsewhere."""
    known = {getattr(rule, "__name__", "") for rule in rules}
    found = []
    for module in filter(None, dict.fromkeys(modules)):
        with suppress(OSError, TypeError):  # It has no source.
            for statement in _statements(ast.parse(inspect.getsource(module)).body):
                name = getattr(statement, "name", "")
                is_rule = name and (name in known or name.startswith("t_"))
                if not is_rule and any(map(_steers, ast.walk(statement))):
                    found.append(ast.unparse(statement))
    return "\n".join(found)
