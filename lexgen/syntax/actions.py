"""Lowers what follows a rule's arrow."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from lark import Token

from lexgen import limits
from lexgen.diagnostics import Problem, suggest
from lexgen.patterns import tree
from lexgen.patterns.rules import Action, Change, Until
from lexgen.patterns.tree import Pattern
from lexgen.syntax.expressions import BROKEN
from lexgen.syntax.statements import literal_of, offset_of, regex_of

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
    pattern: Pattern,
    binary: bool,
    modes: Collection[str],
) -> Action:
    """Add to a rule's plain action each clause, which is a word and its arguments."""
    _check_clauses(clauses)
    for word, *arguments in clauses:
        if word == "more":
            action = replace(action, more=True)
        elif word == "error":
            action = replace(action, error=_plain_text(arguments[0], binary=False))
        elif word == "until":
            action = replace(action, until=_until(arguments, pattern, binary))
        else:
            change = Change(str(word), *(check_mode(name, modes) for name in arguments))
            action = replace(action, changes=(*action.changes, change))
    return action


def _check_clauses(clauses: list[list[Token]]) -> None:
    for (one, *_), (other, *_) in pairwise(clauses):
        if (one, other) == ("push", "pop"):
            hint = "actions run from left to right; to replace the current mode, write goto"
            raise Problem("bad-action", "this pop only undoes the push", offset_of(other), hint)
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
        if word in seen and word not in ("push", "pop", "goto"):
            raise Problem("bad-action", f"a rule takes {word} only once", offset, "remove one")
        seen.add(word)
        if seen >= {"error", "more"}:
            message = "an error is always a token, and cannot be joined to the next by more"
            raise Problem("bad-action", message, offset, "remove one of the two")


def _plain_text(literal: Token, binary: bool) -> str:
    if literal[-1] != literal[0]:
        message = "the literal of an action takes no flags"
        raise Problem("unknown-flag", message, offset_of(literal), "it is taken exactly as written")
    return literal_of(literal, binary)[0]


def _until(arguments: list[Token], pattern: Pattern, binary: bool) -> Until:
    """The fixed part runs from the first label to the last, and takes in the literals beside it."""
    types = [argument.type for argument in arguments]
    first = last = types.index("NAME") if "NAME" in types else 0
    while first and types[first - 1] != "REGEX":
        first -= 1
    while last < len(types) and types[last] != "REGEX":
        last += 1
    if "NAME" in types[last:]:
        place = offset_of(arguments[last])
        message = "a regex cannot stand between two labels"
        raise Problem("bad-label", message, place, "put it before the first or after the last")
    texts, labels = [""], []
    for argument in arguments[first:last]:
        if argument.type == "LITERAL":
            texts[-1] += _plain_text(argument, binary)
        else:
            labels.append(_check_label(argument, pattern))
            texts.append("")
    sides = [_joined(side, binary) for side in (arguments[:first], arguments[last:])]
    places = (_place(label, pattern) for label in labels)
    identity = (*texts, *places, *(side and tree.digest(side) for side in sides))
    return Until(identity, " ".join(arguments), tuple(texts), tuple(labels), *sides)


def _joined(arguments: list[Token], binary: bool) -> Pattern | None:
    parts = [
        regex_of(a, binary) if a.type == "REGEX" else literal_of(a, binary)[1] for a in arguments
    ]
    return tree.sequence(parts) if parts else None


def _check_label(name: Token, pattern: Pattern) -> str:
    if name not in tree.capture_names(pattern) and BROKEN not in tree.walk([pattern]):
        hint = f"put {name}: before the part of the pattern that the closing text repeats"
        message = f"no part of this rule is labelled {name}"
        raise Problem("bad-label", message, offset_of(name), hint)
    return str(name)


def _place(label: str, pattern: Pattern) -> tuple[int, int] | str:
    """For `diff`, which part of a match a label takes: if they are fixed, the lengths around it."""
    parts, stack = [], [pattern]
    while stack and pattern.facts.size <= limits.NFA_STATES:
        if isinstance(node := stack.pop(), tree.Sequence):
            stack += reversed(node.parts)
        else:
            parts.append(node)
    for index, part in enumerate(parts):
        if isinstance(part, tree.Capture) and part.name == label:
            before, after = (tree.sequence(side) for side in (parts[:index], parts[index + 1 :]))
            is_fixed = all(side.facts.shortest == side.facts.longest for side in (before, after))
            if is_fixed and label not in tree.capture_names(after):
                return before.facts.shortest, after.facts.shortest
    return tree.digest(pattern, label)
