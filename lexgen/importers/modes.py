"""What ANTLR's modes and flex's start conditions have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexgen.automata.dfa import reachable_from
from lexgen.importers.expressions import EMPTY, END, NEVER, Expression, Facts
from lexgen.patterns.rules import MAIN, Action, Change


class Rule(NamedTuple):
    """`source` is its name there, for the notes."""

    source: str
    pattern: Expression
    action: Action
    notes: tuple[str, ...] = ()


def net_changes(changes: Sequence[Change]) -> tuple[Change, ...]:
    """Without a push that is popped at once, which a spec refuses."""
    kept: list[Change] = []
    for change in changes:
        if change.word == "pop" and kept and kept[-1].word == "push":
            kept.pop()
        else:
            kept.append(change)
    return tuple(kept)


def _only_goes(action: Action) -> bool:
    return {change.word for change in action.changes} == {"goto"} and not action.more


def as_spec_needs(modes: Mapping[str, list[Rule]], facts: Facts) -> dict[str, list[Rule]]:
    """A rule takes nothing only where that leads on, and the input may end in any mode."""

    def empty_steps(mode: str) -> list[str]:
        gotos = (r for r in modes[mode] if _only_goes(r.action) and facts.may_be_empty(r.pattern))
        return [rule.action.changes[-1].mode for rule in gotos]

    def mended(rule: Rule, mode: str) -> Rule:
        action = rule.action
        if rule.pattern == END or action.leaves or not facts.may_be_empty(rule.pattern):
            return rule
        if _only_goes(action) and mode not in reachable_from(
            [action.changes[-1].mode], empty_steps
        ):
            return rule
        pattern, notes = facts.without_empty(rule.pattern), rule.notes
        if action.changes or pattern == NEVER:
            notes += ("its empty match is not carried over, since the scanner might never move on",)
        return rule._replace(pattern=pattern, notes=notes)

    def targets(mode: str, word: str | None = None) -> list[str]:
        changes = (change for rule in modes[mode] for change in rule.action.changes)
        return [change.mode for change in changes if change.mode and word in (None, change.word)]

    found = {mode: [mended(rule, mode) for rule in rules] for mode, rules in modes.items()}
    closer = Rule("", END, Action("END_OF_INPUT", skip=True, changes=(Change("pop"),)))
    pushed = {to for mode in modes for to in targets(mode, "push")}
    only_pushed = pushed - {MAIN, *(to for mode in modes for to in targets(mode, "goto"))}
    # Where every rule joins or pops, the input can end only in the middle of a token.
    ending = {mode: [r.action for r in rules if not r.action.more] for mode, rules in modes.items()}
    entered = {change.mode for actions in ending.values() for a in actions for change in a.changes}
    between_tokens = entered | {m for m in modes if any(not a.leaves for a in ending[m])}
    for mode in reachable_from(pushed, targets):
        ends = [at for at, rule in enumerate(found[mode]) if rule.pattern in (END, EMPTY)]
        if not ends and mode in between_tokens:
            found[mode].append(closer)
        elif ends and mode in only_pushed and not (rule := found[mode][ends[0]]).action.changes:
            action = replace(rule.action, changes=closer.action.changes)
            found[mode][ends[0]] = rule._replace(action=action)
    return found
