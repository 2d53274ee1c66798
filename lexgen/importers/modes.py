"""What ANTLR's modes and flex's start conditions have in common."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from lexgen.automata.dfa import reachable_from
from lexgen.importers import expressions as ex
from lexgen.importers.spec_text import Rule, SpecText
from lexgen.patterns.rules import MAIN, Action, Change
from lexgen.patterns.tree import Chars, Pattern
from lexgen.text.charset import CharSet

Modes = dict[str, list[Rule]]
POP = Change("pop")
FINISHED = "scan_is_over"  # The mode in which the rest of the input is dropped.


def targets(rules: Iterable[Rule], word: str | None = None) -> list[str]:
    """The modes that some rules enter, or enter by one action."""
    changes = (change for rule in rules for change in rule.action.changes)
    return [change.mode for change in changes if change.mode and word in (None, change.word)]


def above_others(modes: Mapping[str, Sequence[Rule]]) -> set[str]:
    """At least the modes that can have another below them."""
    pushed = (mode for rules in modes.values() for mode in targets(rules, "push"))
    return reachable_from(pushed, lambda mode: targets(modes.get(mode, ())))


def at_the_bottom(modes: Mapping[str, Sequence[Rule]]) -> set[str]:
    """At least the modes that can have none below them."""
    return _by_goto(MAIN, modes)


def modes_after(rule: Rule, mode: str, modes: Mapping[str, Sequence[Rule]]) -> set[str]:
    """At least those in which the next match may be made."""
    changes = rule.action.changes
    if not changes or changes[-1].mode:
        return {changes[-1].mode if changes else mode}

    if changes != (POP,):
        return set(modes)
    below = set()
    for name, other in ((name, other) for name, rules in modes.items() for other in rules):
        current = {name}
        for word, target in other.action.changes:
            if word == "push" and mode in _by_goto(target, modes):
                below |= current
            current = {target} if target else set(modes)
    return below


def _by_goto(start: str, modes: Mapping[str, Sequence[Rule]]) -> set[str]:
    return reachable_from([start], lambda mode: targets(modes.get(mode, ()), "goto"))


def closer(*changes: Change) -> Rule:
    """The tools let the input end in any mode, and a spec must first leave those that it pushed."""
    return Rule("", ex.END, Action("END_OF_INPUT", skip=True, changes=(POP, *changes)))


def anything(universe: CharSet, least: int = 0) -> Pattern:
    return ex.repeat(Chars(universe), least, None)


def with_finished(modes: Modes, universe: CharSet) -> Modes:
    if not any(FINISHED in targets(rules) for rules in modes.values()):
        return modes
    rest = Rule("", anything(universe, 1), Action("REST_OF_INPUT", skip=True))
    return modes | {FINISHED: [rest, closer(Change("goto", FINISHED))]}


def needs_joining(modes: Modes) -> bool:
    """A rule cannot both call a hook and join its text to the next token."""
    return any(rule.action.more and rule.action.call for rules in modes.values() for rule in rules)


def with_hook_everywhere(modes: Modes, text: SpecText, source: str, code: str) -> Modes:
    """For code that may touch any token. If a hook must join texts, it must join them all."""
    joins = needs_joining(modes)
    task = "Do what this code does to each token." if code else ""
    task += " Join each skipped piece that a comment marks to the token after it." * joins
    hook = text.hook("on_token", source, task.strip(), code)

    def hooked(rule: Rule) -> Rule:
        action, comments = rule.action, rule.comments
        if action.more and joins:
            action = replace(action, more=False, skip=True)
            comments += ("This is a piece of the next token.",)
        if rule.source and not action.more and action.error is None:
            action = replace(action, call=action.call or hook)
        return rule._replace(action=action, comments=comments)

    return {mode: list(map(hooked, rules)) for mode, rules in modes.items()}
