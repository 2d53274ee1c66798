"""The commands after a rule's arrow, and what they mean across `more`."""

from collections.abc import Mapping
from dataclasses import replace

from lexgen.automata.dfa import reachable_from
from lexgen.errors.diagnostics import suggest
from lexgen.importers.antlr.syntax import LexerRule
from lexgen.importers.modes import FINISHED, Modes, modes_after
from lexgen.importers.names import spec_name
from lexgen.importers.spec_text import CannotImport
from lexgen.patterns.rules import MAIN, Action, Change

# A mode, and what is pending there: None for no text, and else whether that is hidden.
Pending = tuple[str, bool | None]
_CHANGES = {"pushMode": "push", "mode": "goto"}


def read_commands(
    rule: LexerRule, kinds: Mapping[str, str], modes: Mapping[str, str]
) -> tuple[Action, bool | None]:
    """The rule's action, and whether its channel is hidden, if it sets one."""
    action, changes, is_hidden = Action(kinds[rule.name]), [], None
    for token, argument in rule.commands:
        word = token[0].lower() + token[1:]
        if word in ("skip", "more") and not argument:
            action = replace(action, skip=word == "skip", more=word == "more")
        elif word == "type" and argument == "EOF":
            action = Action(action.kind, skip=True, changes=(Change("goto", FINISHED),))
        elif word == "type" and argument and argument.type == "NUMBER":
            raise rule.refusal("unknown-kind", f"{argument} is no name", argument, "name the type")
        elif word == "type" and argument:
            action = Action(kinds.get(argument) or spec_name(argument, {"ERROR"}, kinds))
        elif word == "channel" and argument:
            is_hidden = argument.lstrip("0") not in ("", "DEFAULT_TOKEN_CHANNEL")
        elif word == "popMode" and not argument:
            changes.append(Change("pop"))
        elif word in _CHANGES and argument and argument in modes:
            changes.append(Change(_CHANGES[word], modes[argument]))
        elif word in _CHANGES and argument:
            hint = suggest(argument, modes) or f"define it with `mode {argument};`"
            raise rule.refusal("unknown-mode", f"no mode is named {argument}", argument, hint)
        else:
            hint = "the commands are skip, more, popMode, type, channel, mode and pushMode"
            raise rule.refusal("bad-action", f"{word} is no command of this form", token, hint)
    skip = action.skip or bool(is_hidden and not action.more)
    return replace(action, skip=skip, changes=(*changes, *action.changes)), is_hidden


def pending_text(modes: Modes, hidden: Mapping[str, bool | None]) -> set[Pending]:
    """`hidden` has the rules that set a channel. A token is on the last one set for it."""

    def following(place: Pending) -> set[Pending]:
        mode, pending = place
        found = set()
        for rule in modes.get(mode, ()):
            own = hidden.get(rule.source)
            left = (bool(pending) if own is None else own) if rule.action.more else None
            found |= {(after, left) for after in modes_after(rule, mode, modes)}
        return found

    is_moved_by_hooks = any(rule.action.call for rules in modes.values() for rule in rules)
    start: Pending = MAIN, None
    known = reachable_from([start], following)
    others: list[Pending] = [
        (mode, None) for mode in modes if is_moved_by_hooks and mode not in dict(known)
    ]
    return known | reachable_from(others, following)


def with_carried_channels(
    modes: Modes, hidden: Mapping[str, bool | None], pending: set[Pending]
) -> Modes:
    """A rule that ends a hidden token is skipped."""
    found = {mode: list(rules) for mode, rules in modes.items()}
    for mode in (mode for mode in modes if (mode, True) in pending):
        for at, rule in enumerate(modes[mode]):
            if rule.action.skip or rule.action.more or hidden.get(rule.source) is not None:
                continue
            if pending & {(mode, None), (mode, False)}:
                message = "ends both tokens that an earlier piece has hidden and others"
                raise CannotImport(f"{rule.source} {message}; give each sort a mode of its own")
            found[mode][at] = rule._replace(action=replace(rule.action, skip=True))
    return found
