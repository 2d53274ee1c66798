"""What the function of a rule in PLY or SLY does, as far as a spec can say it."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lexgen.importers.code import Reach
from lexgen.importers.python.reserved import reserved_words, spellings
from lexgen.importers.regex_text import RegexText
from lexgen.importers.spec_text import code_lines
from lexgen.patterns.rules import Action, Change
from lexgen.text.charset import CharSet

_CHANGES = {"begin": "goto", "push_state": "push", "pop_state": "pop"}
_LOCATION = r"(?i)line|col|offset|start"
_TEXT_METHODS = {*dir(str), *dir(bytes), "group", "groups", "groupdict", "get", "match", "sub"}
_DO = "Do what this function does. The rule does none of it."


@dataclass
class Behaviour:
    kind: str
    skip: bool = False
    changes: list[tuple[str, str | None]] = field(default_factory=list)
    keywords: dict[str, str] = field(default_factory=dict)  # The kinds of reserved words.
    error: str | None = None
    rest: list[str] = field(default_factory=list)  # The statements that are not carried over,
    reach: Reach = Reach.VALUE  # and what they may do.
    code: str = ""  # All of the function.


@dataclass
class Context:
    """`owner` is what a method gets as `self`, and `kinds` are the lexer's `tokens`."""

    owner: object
    kinds: Iterable[str]
    is_sly: bool = False  # There `self` is the lexer.


def _is_pure(function: object) -> bool:
    """Whether it is the standard library's, and so knows nothing of the lexer."""
    module = getattr(function, "__module__", None) or ""
    is_standard = module.partition(".")[0] in sys.stdlib_module_names
    return is_standard and function not in (setattr, delattr, eval, exec, next, exit, sys.exit)


def _reach(statement: ast.stmt, token: str, names: dict[str, Any]) -> Reach:
    found = Reach.VALUE
    for node in ast.walk(statement):
        match node:
            case ast.Return() | ast.Raise() | ast.Yield() | ast.YieldFrom() | ast.Assert():
                return Reach.CONTROL
            case ast.Name(name, ast.Store()) if name == token:
                return Reach.CONTROL
            case ast.Global() | ast.Nonlocal():
                found = max(found, Reach.STATE)
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store()):
                place = ast.unparse(node)
                if (
                    re.search(r"\.(type|index|text|lex(?!er\b)\w*|ignore)\b", place)
                    and place != f"{token}.lexpos"
                ):
                    return Reach.CONTROL
                is_value = re.fullmatch(rf"{token}\.\w+", place) or re.search(_LOCATION, place)
                found = max(found, Reach.VALUE if is_value else Reach.STATE)
            case ast.Call(function, arguments):
                if not _is_harmless_call(function, names) or token in map(ast.unparse, arguments):
                    return Reach.CONTROL
    return found


def _is_harmless_call(function: ast.expr, names: dict[str, Any]) -> bool:
    root, *path = ast.unparse(function).split(".")
    value = names.get(root, vars(sys.modules["builtins"]).get(root))
    for name in path:
        value = inspect.getattr_static(value, name, None) if inspect.ismodule(value) else None
    is_method = isinstance(function, ast.Attribute) and function.attr in _TEXT_METHODS
    return _is_pure(value) if callable(value) else is_method and root != "self"


def _definition(function: Any) -> tuple[ast.FunctionDef, str]:
    source = inspect.getsource(function)
    # Under `if`, a method parses whatever its strings do to its margin.
    [outer] = ast.parse(f"if 1:\n{textwrap.indent(source, ' ')}").body
    return next(node for node in ast.walk(outer) if isinstance(node, ast.FunctionDef)), source


def behaviour_of(function: Any, kind: str, context: Context) -> Behaviour:
    try:
        definition, source = _definition(function)
        token, plain = definition.args.args[-1].arg, inspect.unwrap(function)
        names = {**plain.__globals__, **inspect.getclosurevars(plain).nonlocals}
    except (OSError, TypeError, ValueError, SyntaxError, StopIteration, IndexError):
        return Behaviour(kind, reach=Reach.CONTROL, code="(The source is not available.)")
    found = Behaviour(kind, skip=True, code=textwrap.dedent(source))
    if hasattr(function, "__wrapped__") or definition.name != function.__name__:
        found.reach = Reach.CONTROL  # A decorator may do anything.
    names["self"], value_is_text = context.owner, True
    lexers = (f"{token}.lexer", "self" if context.is_sly else "self.lexer")
    for statement in definition.body:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Return(None | ast.Constant(None)):
                break
            case ast.Return(ast.Name(name)) if name == token:
                found.skip = False
                break
            case ast.Raise():
                found.error = ast.unparse(statement)
                break
            case ast.Assign([ast.Attribute(ast.Name(name), "type")], ast.Constant(str(new))) if (
                name == token
            ):
                found.kind, found.keywords = new, {}
            case ast.Expr(ast.Call(ast.Attribute(lexer, word), [] | [_] as given, [])) if (
                word in _CHANGES
                and ast.unparse(lexer) in lexers
                and bool(given) != (word == "pop_state")
            ):
                is_named = not given or isinstance(
                    given[0], ast.Name if context.is_sly else ast.Constant
                )
                found.reach = found.reach if is_named else Reach.CONTROL
                found.changes.append(
                    (_CHANGES[word], ast.unparse(given[0]).strip("'") if given else None)
                )
            case _ if (
                value_is_text
                and not found.keywords
                and (words := reserved_words(statement, names, token, found.kind, context.kinds))
            ):
                found.kind, found.keywords = words
            case _:
                found.rest.append(ast.unparse(statement))
                found.reach = max(found.reach, _reach(statement, token, names))
                value_is_text &= not re.search(rf"{token}\.value\b[^\n=]*=(?!=)", found.rest[-1])
    return found


def _letters(word: str, is_caseless: bool) -> list[CharSet]:
    forms = ({char, char.lower(), char.upper()} if is_caseless else {char} for char in word)
    return [CharSet.of(form for form in own if len(form) == 1) for own in forms]


def _keyword_rules(
    text: RegexText, regex: str, words: dict[str, str]
) -> list[tuple[str, str]] | None:
    """Each kind with a pattern, or None if some word has no exact one."""
    found: list[tuple[str, str]] = []
    left = dict(words)
    while left:
        word, kind = next(iter(left.items()))
        forms = set(spellings(word))
        is_caseless = len(forms) > 1 and all(left.get(form) == kind for form in forms)
        if (patterns := text.keyword(_letters(word, is_caseless), regex)) is None:
            return None
        found += ((kind, pattern) for pattern in patterns)
        for form in forms if is_caseless else [word]:
            del left[form]
    return found


def needs_hook(does: Behaviour, modes: Mapping[str, str]) -> bool:
    return does.reach > Reach.STATE or any(
        state and state not in modes for _, state in does.changes
    )


def write_rule(
    text: RegexText,
    name: str,
    regex: str,
    does: Behaviour,
    modes: Mapping[str, str],
    has_hooks: bool,
) -> None:
    """`modes` gives the spec's name for each state. A variable matters if the lexer `has_hooks`."""
    keywords = _keyword_rules(text, regex, does.keywords)
    if needs_hook(does, modes) or keywords is None or (has_hooks and does.reach == Reach.STATE):
        hook = text.hook(f"on_{name.removeprefix('t_')}", name, _DO, does.code)
        skip = does.skip and not re.search(r"\b(return|yield) +(?!None)\w", does.code)
        text.declare(map(text.identifier, does.keywords.values()))
        text.rule(regex, Action(does.kind, skip, call=hook), name, code_lines(does.code))
        return
    changes = tuple(Change(word, modes[state] if state else "") for word, state in does.changes)
    action = Action(does.kind, does.skip and does.error is None, changes, error=does.error)
    for kind, pattern in keywords:
        text.write_rule(name, pattern, replace(action, kind=text.identifier(kind)), ())
    text.rule(regex, action, name, code_lines("\n".join(does.rest)))
