"""Lowers what follows a rule's arrow."""

from collections.abc import Collection
from dataclasses import replace
from typing import cast

from lark import Token, Tree

from lexgen.diagnostics import Problem, suggest
from lexgen.patterns import tree
from lexgen.patterns.rules import Action, Change, Until
from lexgen.syntax.expressions import Lowering
from lexgen.syntax.statements import literal_of, offset_of

# Each action's arguments (None: one or more of any type), and an example.
_SHAPES = {
    "push": (["NAME"], "push string"),
    "goto": (["NAME"], "goto string"),
    "pop": ([], "pop"),
    "more": ([], "more"),
    "error": (["LITERAL"], 'error "what is wrong"'),
    "until": (None, 'until "]" level "]"'),
}


def check_mode(name: Token, modes: Collection[str]) -> str:
    if name not in modes:
        hint = suggest(name, modes) or f"define it with `mode {name} {{ ... }}`"
        raise Problem("unknown-mode", f"no mode is named {name}", offset_of(name), hint)
    return str(name)


def lower_actions(
    action: Action,
    clauses: list[list[Token]],
    expression: Tree[Token],
    lowering: Lowering,
    modes: Collection[str],
) -> Action:
    """Add to a rule's plain action each clause, which is a word and its arguments."""
    _check_clauses(clauses)
    label = find_label(expression)
    for word, *arguments in clauses:
        if word == "more":
            action = replace(action, more=True)
        elif word == "error":
            action = replace(action, error=_plain_text(arguments[0], binary=False))
        elif word == "until":
            action = replace(action, until=_until(arguments, label, expression, lowering))
        else:
            mode = check_mode(arguments[0], modes) if arguments else None
            action = replace(action, change=cast(Change, str(word)), mode=mode)
    return action


def _check_clauses(clauses: list[list[Token]]) -> None:
    seen: set[str] = set()
    for word, *arguments in clauses:
        offset = offset_of(word)
        if word not in _SHAPES:
            hint = suggest(word, _SHAPES) or f"the actions are {', '.join(_SHAPES)}"
            raise Problem("bad-action", f"no action is named {word}", offset, hint)
        wanted, example = _SHAPES[word]
        if not (arguments if wanted is None else wanted == [token.type for token in arguments]):
            hint = f"write it as in `-> {example}`, with commas between actions"
            raise Problem("bad-action", f"{word} has the wrong arguments", offset, hint)
        group = "push, pop and goto" if word in ("push", "pop", "goto") else str(word)
        if group in seen:
            hint = "goto replaces the current mode, as pop and then push would"
            hint = "remove one" if group == word else hint
            raise Problem("bad-action", f"a rule takes only one of {group}", offset, hint)
        seen.add(group)
        if "error" in seen and len(seen) > 1:
            raise Problem("bad-action", "error stands alone", offset, "remove the other actions")


def _plain_text(literal: Token, binary: bool) -> str:
    if literal[-1] != literal[0]:
        message = "the literal of an action takes no flags"
        raise Problem("unknown-flag", message, offset_of(literal), "it is taken exactly as written")
    return literal_of(literal, binary)[0]


def _name_of(label: Tree[Token]) -> Token:
    return cast(Token, label.children[0])


def find_label(expression: Tree[Token], allowed: int = 1) -> Tree[Token] | None:
    labels = sorted(expression.find_data("label"), key=lambda label: offset_of(_name_of(label)))
    if len(labels) > allowed:
        message = "a rule can have only one label" if allowed else "a fragment cannot have a label"
        hint = "label the one part of the rule that `until` repeats"
        raise Problem("bad-label", message, offset_of(_name_of(labels[allowed])), hint)
    return labels[0] if labels else None


def _until(
    arguments: list[Token], label: Tree[Token] | None, expression: Tree[Token], lowering: Lowering
) -> Until:
    pieces = [""]
    for argument in arguments:
        if argument.type == "LITERAL":
            pieces[-1] += _plain_text(argument, lowering.binary)
        elif label is not None and argument == _name_of(label):
            pieces.append("")
        else:
            hint = f"put {argument}: before the part of the pattern that the closing text repeats"
            message = f"no part of this rule is labelled {argument}"
            raise Problem("bad-label", message, offset_of(argument), hint)
    if label is None or len(pieces) == 1:
        return Until(tuple(pieces))
    return Until(tuple(pieces), *_margins(label, expression, lowering))


def _margins(label: Tree[Token], expression: Tree[Token], lowering: Lowering) -> list[int]:
    """The lengths of what stands before and after the labelled part."""
    parts, stack = [], [expression]
    while stack:
        node = stack.pop()
        if node.data == "sequence":
            stack += reversed(cast(list[Tree[Token]], node.children))
        else:
            parts.append(node)
    offset = offset_of(_name_of(label))
    index = next((index for index, part in enumerate(parts) if part is label), None)
    if index is None:
        message = "the labelled part must occur exactly once in every match"
        hint = "move it out of the choice or repeat, or write a rule for each case"
        raise Problem("bad-label", message, offset, hint)
    sides = [
        tree.sequence(lowering[part] for part in side).facts
        for side in (parts[:index], parts[index + 1 :])
    ]
    if any(side.shortest != side.longest for side in sides):
        message = "what stands before and after the labelled part must have a fixed length"
        raise Problem("bad-label", message, offset, "write a rule for each length")
    return [side.shortest for side in sides]
