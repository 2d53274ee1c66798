"""Finds the reserved words for which a rule's function changes the token's type."""

import ast
import re
from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

_HARMLESS = ("get", "upper", "lower", "casefold", "keys", "values")
_NO_WORD = "\0"


def _only_sets_type(statement: ast.stmt, token: str) -> bool:
    """Whether it does nothing but choose the token's type, and that by its value alone."""
    nodes = list(ast.walk(statement))
    statements = {type(node) for node in nodes if isinstance(node, ast.stmt)}
    stored = {ast.unparse(n) for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)}
    calls = (getattr(node.func, "attr", "") for node in nodes if isinstance(node, ast.Call))
    read = {ast.unparse(n) for n in nodes if isinstance(n, ast.Attribute)}
    return (
        statements <= {ast.If, ast.Assign, ast.Pass}
        and stored == {f"{token}.type"}
        and f"{token}.lexer" not in read
        and all(name in _HARMLESS for name in calls)
        and _only_looks_up(statement, f"{token}.value")
    )


def _only_looks_up(statement: ast.stmt, value: str) -> bool:
    """Whether the value, in any case, is only compared whole with words that can be listed."""

    def is_word(node: ast.AST) -> bool:
        return bool(re.fullmatch(rf"{value}(\.(upper|lower|casefold)\(\))*", ast.unparse(node)))

    uses = lookups = 0
    for node in ast.walk(statement):
        uses += isinstance(node, ast.Attribute) and ast.unparse(node) == value
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                lookups += is_word(left) != is_word(right)
            case ast.Compare(key, [ast.In() | ast.NotIn()], [table]):
                lookups += is_word(key) and not isinstance(table, ast.Constant)
            case ast.Call(ast.Attribute(attr="get"), keys):
                lookups += sum(map(is_word, keys))
            case ast.Subscript(slice=key) | ast.Assign(value=key):
                lookups += is_word(key)
            case ast.IfExp(body=one, orelse=other):
                lookups += is_word(one) + is_word(other)
    return uses == lookups


def reserved_words(
    statement: ast.stmt, names: dict[str, Any], token: str, kind: str, kinds: Iterable[str]
) -> tuple[str, dict[str, str]] | None:
    """The usual kind and that of each reserved word, from a statement that sets the type.

    It is run on every word that it might know. None if that is not sure to tell all.
    """
    if not _only_sets_type(statement, token):
        return None
    code = compile(ast.Module([statement], []), "<rule>", "exec")

    def kind_of(word: str) -> Any:
        names[token] = SimpleNamespace(value=word, type=kind)
        exec(code, names)
        return names[token].type

    kinds = list(kinds)
    words: list[object] = []
    try:
        usual = kind_of(_NO_WORD)
        for node in ast.walk(statement):
            if (
                isinstance(node, ast.Name | ast.Attribute | ast.Constant)
                and ast.unparse(node).partition(".")[0] != token
            ):
                value = eval(ast.unparse(node), names)
                if isinstance(value, Mapping | list | tuple | set | frozenset):
                    words += sorted(value, key=str) if isinstance(value, set | frozenset) else value
                elif isinstance(node, ast.Constant):
                    words.append(value)
                elif not (
                    callable(value) or (isinstance(node, ast.Name) and value is names.get("self"))
                ):
                    return None  # It depends on some state.
        usual = kind if usual == _NO_WORD else usual
        forms = (f for w in [*words, *kinds] if isinstance(w, str) and w for f in spellings(w))
        chosen = {form: kind_of(form) for form in forms}
    except Exception:  # It is the user's code, which may need what only a real scan gives it.
        return None
    if not isinstance(usual, str) or usual not in (*kinds, kind):
        return None
    return usual, {word: own for word, own in chosen.items() if own != usual and own in kinds}


def spellings(word: str) -> list[str]:
    return [word, word.lower(), word.upper(), word.capitalize(), word.capitalize().swapcase()]
