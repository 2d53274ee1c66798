"""What the function of a rule in PLY or SLY does, as far as a spec can say it."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lexgen.importers.python.reserved import reserved_words, spellings
from lexgen.importers.regex_text import RegexText, keyword_patterns
from lexgen.importers.spec_text import code_lines
from lexgen.importers.spelling import PatternWriter
from lexgen.patterns.rules import Action, Change
from lexgen.patterns.tree import Pattern
from lexgen.text.charset import CharSet

_CHANGES = {"begin": "goto", "push_state": "push", "pop_state": "pop"}
_PLACE = r"(?i)(?!\w*inline)\w*(?:line|col(?:umn|no|num)?(?![a-z])|offset)\w*"
_TEXT_METHODS = {*dir(str), *dir(bytes), "group", "groups", "groupdict", "get", "match", "sub"}
_IMPURE = r"(?:set|del)(?:attr|item)|i(?:or|add)|eval|exec|next|exit"
_DO = "Do what this function does. The rule does none of it."


@dataclass
class Behaviour:
    kind: str
    skip: bool = False
    changes: list[tuple[str, str | None]] = field(default_factory=list)
    keywords: dict[str, str] = field(default_factory=dict)  # The kinds of reserved words.
    error: str | None = None
    rest: list[str] = field(default_factory=list)  # The statements that are not carried over,
    steers: bool = False  # and whether they may change any token.
    sets_value: bool = False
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
    return (
        is_standard
        and function is not exit
        and not re.fullmatch(_IMPURE, getattr(function, "__name__", ""))
    )


def _is_harmless(statement: ast.stmt, token: str, names: dict[str, Any]) -> bool:
    """Whether it writes only to its own variables, and to the token's value and place."""
    for node in ast.walk(statement):
        match node:
            case ast.Return() | ast.Raise() | ast.Yield() | ast.YieldFrom() | ast.Assert():
                return False
            case ast.Name(name, ast.Store()) if name == token:
                return False
            case ast.Global(shared) | ast.Nonlocal(shared):
                if not all(re.fullmatch(_PLACE, name) for name in shared):
                    return False
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.AugAssign(op=ast.BitOr()):
                return False
            case ast.Attribute(owner, name, ast.Store() | ast.Del()):
                is_own = ast.unparse(owner) == token and name not in ("type", "lexer")
                if not (is_own or re.fullmatch(_PLACE, name)):
                    return False
            case ast.Call(function, arguments):
                if not _is_harmless_call(function, names) or token in map(ast.unparse, arguments):
                    return False
    return True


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
        return Behaviour(kind, steers=True, code="(The source is not available.)")
    found = Behaviour(kind, skip=True, code=textwrap.dedent(source))
    if hasattr(function, "__wrapped__") or definition.name != function.__name__:
        found.steers = True  # A decorator may do anything.
    names["self"] = context.owner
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
                found.steers |= not is_named
                found.changes.append(
                    (_CHANGES[word], ast.unparse(given[0]).strip("'") if given else None)
                )
            case _ if (
                not found.sets_value
                and not found.keywords
                and (words := reserved_words(statement, names, token, found.kind, context.kinds))
            ):
                found.kind, found.keywords = words
            case _:
                found.rest.append(ast.unparse(statement))
                found.steers |= not _is_harmless(statement, token, names)
                found.sets_value |= bool(
                    re.search(rf"{token}\.value\b[^\n=]*=(?!=)", found.rest[-1])
                )
    return found


def recovers(function: Any) -> bool:
    """Whether a function for bad input may go on scanning."""
    return behaviour_of(function, "ERROR", Context(None, ())).error is None


def _letters(word: str, is_caseless: bool) -> list[CharSet]:
    forms = ({char, char.lower(), char.upper()} if is_caseless else {char} for char in word)
    return [CharSet.of(form for form in own if len(form) == 1) for own in forms]


def _keyword_rules(pattern: Pattern, words: dict[str, str]) -> list[tuple[str, str]] | None:
    """Each kind with a pattern, or None if some word has no exact one."""
    found: list[tuple[str, str]] = []
    left = dict(words)
    while left:
        word, kind = next(iter(left.items()))
        forms = set(spellings(word))
        is_caseless = len(forms) > 1 and all(left.get(form) == kind for form in forms)
        if (patterns := keyword_patterns(_letters(word, is_caseless), pattern)) is None:
            return None
        found += ((kind, PatternWriter().pattern(own)) for own in patterns)
        for form in forms if is_caseless else [word]:
            del left[form]
    return found


def needs_hook(does: Behaviour, modes: Mapping[str, str]) -> bool:
    return does.steers or any(state and state not in modes for _, state in does.changes)


def write_rule(
    text: RegexText,
    name: str,
    regex: str,
    does: Behaviour,
    modes: Mapping[str, str],
) -> None:
    """`modes` gives the spec's name for each state."""
    keywords = _keyword_rules(text.pattern(regex, name), does.keywords)
    if needs_hook(does, modes) or keywords is None:
        hook = text.hook(f"on_{name.removeprefix('t_')}", name, _DO, does.code)
        skip = does.skip and not re.search(r"\b(return|yield) +(?!None)\w", does.code)
        text.declare(map(text.identifier, does.keywords.values()))
        text.rule(regex, Action(does.kind, skip, call=hook), name, code_lines(does.code))
        return
    changes = tuple(Change(word, modes[state] if state else "") for word, state in does.changes)
    action = Action(does.kind, does.skip and does.error is None, changes, error=does.error)
    if does.sets_value and not action.skip:
        text.left_behind[text.identifier(does.kind)] = None
    for kind, pattern in keywords:
        text.write_rule(name, pattern, replace(action, kind=text.identifier(kind)), ())
    text.rule(regex, action, name, code_lines("\n".join(does.rest)))
