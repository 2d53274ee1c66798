"""Lowers what follows a rule's arrow."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from lark import Token

from lexgen.errors.diagnostics import Problem, suggest
from lexgen.patterns import tree
from lexgen.patterns.keep import Keep, keep_count, keep_label
from lexgen.patterns.rules import Action, Change, Until
from lexgen.patterns.tree import Pattern
from lexgen.syntax.expressions import BROKEN, Lowering
from lexgen.syntax.guards import check_hook
from lexgen.syntax.statements import literal_of, offset_of, regex_of
from lexgen.text.quoting import clip

# The types that each action's arguments may have, and an example. Only `until` takes several.
_SHAPES = {
    "push": ({"NAME"}, "push string"),
    "goto": ({"NAME"}, "goto string"),
    "pop": (set(), "pop"),
    "more": (set(), "more"),
    "error": ({"LITERAL"}, 'error "what is wrong"'),
    "until": ({"NAME", "LITERAL", "REGEX"}, 'until "]" level "]"'),
    "keep": ({"NAME", "NUMBER"}, "keep digits"),
    "call": ({"NAME"}, "call on_name"),
}
_CLASHES = {
    ("error", "more"): "an error is always a token, and cannot be joined to the next by more",
    ("keep", "until"): "keep and until both say where the token ends",
    ("call", "more"): "a hook gets a whole token, and more only begins one",
    ("call", "error"): "an error calls no hook; the hook can raise token.error(...)",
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
    lowering: Lowering,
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
            action = replace(action, until=_until(arguments, pattern, lowering))
        elif word == "keep":
            action = replace(action, keep=_keep(arguments[0], pattern))
        elif word == "call":
            action = replace(action, call=check_hook(arguments[0]))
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
        types, example = _SHAPES[word]
        is_counted = arguments if word == "until" else len(arguments) == bool(types)
        if not (is_counted and types.issuperset(token.type for token in arguments)):
            hint = f"write it as in `-> {example}`, with commas between actions"
            raise Problem("bad-action", f"{word} has the wrong arguments", offset, hint)
        if word in seen and word not in ("push", "pop", "goto"):
            raise Problem("bad-action", f"a rule takes {word} only once", offset, "remove one")
        seen.add(word)
        for pair, message in _CLASHES.items():
            if seen.issuperset(pair):
                raise Problem("bad-action", message, offset, "remove one of the two")


def _plain_text(literal: Token, binary: bool) -> str:
    if literal[-1] != literal[0]:
        message = "the literal of an action takes no flags"
        raise Problem("unknown-flag", message, offset_of(literal), "it is taken exactly as written")
    return literal_of(literal, binary)[0]


def _keep(argument: Token, pattern: Pattern) -> Keep | None:
    offset = offset_of(argument)
    if BROKEN in tree.walk([pattern]):
        return None
    if argument.type == "NUMBER":
        if len(argument) > 9 or int(argument) > pattern.facts.longest:
            message = f"no match of this rule has {clip(argument)} characters to keep"
            raise Problem("bad-action", message, offset, "keep fewer")
        return keep_count(pattern, int(argument))
    if argument not in tree.capture_names(pattern):
        hint = f"put {argument}: before the last part of the pattern that is to be kept"
        raise Problem("bad-label", f"no part of this rule is labelled {argument}", offset, hint)
    if not (keep := keep_label(pattern, str(argument))):
        hint = "label a part that every match passes through, and not in lookaround"
        raise Problem("bad-label", f"{argument} may take no part in a match", offset, hint)
    return keep


def _until(arguments: list[Token], pattern: Pattern, lowering: Lowering) -> Until:
    """The fixed part runs from the first label to the last, and takes in the texts beside it."""
    parts = [_closer_part(argument, pattern, lowering) for argument in arguments]
    marked = [index for index, part in enumerate(parts) if part.label]
    first = last = marked[0] if marked else 0
    while first and parts[first - 1].text is not None:
        first -= 1
    while last < len(parts) and parts[last].text is not None:
        last += 1
    if marked and marked[-1] > last:
        what = "a regex" if arguments[last].type == "REGEX" else "a fragment of several texts"
        message = f"{what} cannot stand between two labels"
        hint = "put it before the first or after the last"
        raise Problem("bad-label", message, offset_of(arguments[last]), hint)
    texts, labels = [""], []
    for part in parts[first:last]:
        if part.label:
            labels.append(part.label)
            texts.append("")
        texts[-1] += part.text or ""
    prefix, suffix = (
        tree.sequence(part.pattern for part in side) if side else None
        for side in (parts[:first], parts[last:])
    )
    places = (_place(label, pattern) for label in labels)
    identity = (*texts, *places, *(side and tree.digest(side) for side in (prefix, suffix)))
    names = tuple(str(a) for a in arguments if a.type == "NAME" and a not in labels)
    return Until(identity, " ".join(arguments), tuple(texts), tuple(labels), prefix, suffix, names)


class _CloserPart(NamedTuple):
    """`text` is None if the part matches several texts, and empty for a label."""

    pattern: Pattern
    text: str | None
    label: str = ""


def _closer_part(argument: Token, rule: Pattern, lowering: Lowering) -> _CloserPart:
    """A name is a label of the rule, or else a fragment."""
    if argument.type == "REGEX":
        return _CloserPart(regex_of(argument, lowering.binary), None)
    if argument.type == "LITERAL":
        pattern = literal_of(argument, lowering.binary)[1]
        return _CloserPart(pattern, _plain_text(argument, lowering.binary))
    is_label = argument in tree.capture_names(rule)
    if not is_label and (fragment := lowering.fragments.get(argument)):
        return _CloserPart(fragment, tree.only_text(fragment))
    if not is_label and BROKEN not in tree.walk([rule]):
        hint = f"put {argument}: before the part of the pattern that the closing text repeats"
        message = f"no part of this rule is labelled {argument}, and no fragment is named so"
        raise Problem("bad-label", message, offset_of(argument), hint)
    return _CloserPart(BROKEN, "", str(argument))


def _place(label: str, pattern: Pattern) -> tuple[int, int] | str:
    """For `diff`, which part of a match a label takes: if they are fixed, the lengths around it."""
    parts = tree.flattened(pattern)
    for index, part in enumerate(parts):
        if isinstance(part, tree.Capture) and part.name == label:
            before, after = (tree.sequence(side) for side in (parts[:index], parts[index + 1 :]))
            is_fixed = all(side.facts.shortest == side.facts.longest for side in (before, after))
            if is_fixed and label not in tree.capture_names(after):
                return before.facts.shortest, after.facts.shortest
    return tree.digest(pattern, label)
