"""What the function of a rule in PLY or SLY does, as far as a spec can say it."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from lexgen.importers.regex_text import RegexText
from lexgen.text.quoting import clip

_CHANGES = {"begin": "goto", "push_state": "push", "pop_state": "pop"}
_HARMLESS = ("get", "upper", "lower", "casefold", "keys", "values")
_NO_WORD = "\0"


@dataclass
class Behaviour:
    kind: str
    skip: bool = False
    changes: list[tuple[str, str | None]] = field(default_factory=list)
    keywords: dict[str, str] = field(default_factory=dict)  # The kinds of reserved words.
    rest: list[str] = field(default_factory=list)  # The statements that are not carried over.


@dataclass
class Context:
    """`owner` is what a method gets as `self`, and `kinds` are the lexer's `tokens`."""

    owner: object
    kinds: Iterable[str]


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


def _reserved_words(
    statement: ast.stmt, names: dict[str, Any], token: str, found: Behaviour, kinds: Iterable[str]
) -> bool:
    """Run a statement that sets the type, on every word that it might know. False if that fails."""
    code = compile(ast.Module([statement], []), "<rule>", "exec")

    def kind_of(word: str) -> Any:
        names[token] = SimpleNamespace(value=word, type=found.kind)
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
                    return False  # It depends on some state.
        usual = found.kind if usual == _NO_WORD else usual
        forms = (f for w in [*words, *kinds] if isinstance(w, str) and w for f in spellings(w))
        chosen = {form: kind_of(form) for form in forms}
    except Exception:  # It is the user's code, which may need what only a real scan gives it.
        return False
    if not isinstance(usual, str) or usual not in (*kinds, found.kind):
        return False
    found.keywords = {
        word: kind for word, kind in chosen.items() if kind != usual and kind in kinds
    }
    found.kind = usual
    return True


def spellings(word: str) -> list[str]:
    return [word, word.lower(), word.upper(), word.capitalize(), word.capitalize().swapcase()]


def behaviour_of(function: Any, kind: str, context: Context) -> Behaviour:
    try:
        # Under `if`, a method parses whatever its strings do to its margin.
        source = textwrap.indent(inspect.getsource(function), " ")
        [outer] = ast.parse(f"if 1:\n{source}").body
        definition = next(node for node in ast.walk(outer) if isinstance(node, ast.FunctionDef))
        token = definition.args.args[-1].arg
        plain = inspect.unwrap(function)
        names = {
            **plain.__globals__,
            **inspect.getclosurevars(plain).nonlocals,
            "self": context.owner,
        }
    except (OSError, TypeError, ValueError, SyntaxError, StopIteration, IndexError):
        return Behaviour(kind, rest=["(its source is not available)"])
    returns = (node.value for node in ast.walk(definition) if isinstance(node, ast.Return))
    found = Behaviour(kind, all(value is None or ast.unparse(value) == "None" for value in returns))
    if hasattr(function, "__wrapped__"):
        found.rest.append("(its decorator)")
    for statement in definition.body:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
                pass
            case ast.Return(ast.Name(name)) if name == token:
                pass
            case ast.AugAssign(ast.Attribute(attr="lineno")):  # Every token has its line anyway.
                pass
            case ast.Assign([ast.Attribute(ast.Name(name), "type")], ast.Constant(str(new))) if (
                name == token
            ):
                found.kind = new
            case ast.Expr(ast.Call(ast.Attribute(attr=word), [] | [_] as given)) if (
                word in _CHANGES
            ):
                state = ast.unparse(given[0]).strip("'") if given else None
                found.changes.append((_CHANGES[word], state))
            case _ if (
                _only_sets_type(statement, token)
                and not found.keywords
                and _reserved_words(statement, names, token, found, context.kinds)
            ):
                pass
            case _:
                found.rest.append(" ".join(ast.unparse(statement).split()))
    return found


def write_rule(
    text: RegexText, name: str, regex: str, does: Behaviour, modes: Mapping[str, str]
) -> None:
    """`modes` gives the spec's name for each state."""
    valid = [(word, state) for word, state in does.changes if state is None or state in modes]
    rest = [*does.rest, *(f"{w} {state}" for w, state in does.changes if (w, state) not in valid)]
    if rest:
        text.note(name, f"this code is not carried over: {clip('; '.join(rest), 160)}")
    actions = ", ".join(f"{word} {modes[state]}" if state else word for word, state in valid)
    words = {word: kind for word, kind in does.keywords.items() if text.matches(regex, word)}
    while words:
        word, kind = next(iter(words.items()))
        forms = set(spellings(word))
        is_caseless = len(forms) > 2 and all(words.get(form) == kind for form in forms)
        spelling = (
            f"(?i:{re.escape(word.lower())})" if is_caseless else text.exactly(re.escape(word))
        )
        text.keyword(kind, word, spelling, regex, does.skip, actions)
        for form in forms if is_caseless else [word]:
            del words[form]
    text.rule(does.kind, regex, does.skip, actions)
