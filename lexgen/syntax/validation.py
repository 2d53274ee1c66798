"""The conditions that a finished rule must meet, however it was written."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from lexgen import limits
from lexgen.errors.diagnostics import Problem
from lexgen.patterns.rules import START, Action, Rule, Spec
from lexgen.text.quoting import clip


def no_rules() -> Problem:
    return Problem("no-rules", "the spec has no rules", 0, "add one, such as WORD = /[a-z]+/")


def not_in_recognizer(what: str, offset: int) -> Problem:
    hint = "a recognizer only recognizes whole texts; remove `recognizer` to get a tokenizer"
    return Problem("not-in-recognizer", f"a recognizer cannot have {what}", offset, hint)


def check_rule(rule: Rule, spec: Spec) -> None:
    _check_action(rule, spec)
    facts, action = rule.pattern.facts, rule.action
    closers = (action.until.prefix, action.until.suffix) if action.until else ()
    if max(p.facts.size for p in (rule.pattern, *closers) if p) > limits.NFA_STATES:
        message = f"{rule.kind} needs more than the limit of {limits.NFA_STATES:,} NFA states"
        raise Problem("limit", message, rule.offset, "counts multiply when they nest; use * or +")
    if action.asks and not facts.shortest:
        message = f"{rule.kind} can match the empty text, and a hook guards it"
        raise Problem("empty-match", message, rule.offset, "make it take at least one character")
    keeps_nothing = action.keep and not action.keep.kept.shortest
    if keeps_nothing and rule.stays and not _ends_its_guard(rule, spec):
        message = f"{rule.kind} can keep nothing, so the scanner would never move on"
        hint = "keep a character, change the mode, or add an `after` that its own token makes false"
        raise Problem("empty-match", message, rule.offset, hint)
    if not (facts.shortest or spec.recognizer or rule.may_take_nothing or rule.is_end_rule):
        message = f"{rule.kind} can match the empty text, so the scanner would never move on"
        hint = "make it take at least one character, as with + for *"
        hint = hint if facts.longest else r"for a token at the end of the input, write /\Z/"
        raise Problem("empty-match", message, rule.offset, hint)


def _ends_its_guard(rule: Rule, spec: Spec) -> bool:
    """A NEWLINE is skipped where no line has begun, and then `after` does not see it."""
    kind = rule.action.last_kind
    may_be_skipped = kind == spec.newline and rule.may_follow(START)
    return not (kind is None or rule.may_follow(kind) or may_be_skipped)


def check_empty_gotos(spec: Spec) -> None:
    """An empty match that pops makes the stack lower. One that only goes must lead to no cycle."""
    gotos = {
        mode.name: [rule for rule in map(spec.rules.__getitem__, mode.rules) if rule.is_empty_goto]
        for mode in spec.modes
    }
    graph = {name: [rule.action.changes[-1].mode for rule in own] for name, own in gotos.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        steps = list(pairwise(reversed(error.args[1])))
        rules = (r for name, to in steps for r in gotos[name] if r.action.changes[-1].mode == to)
        rule = min(rules, key=lambda rule: rule.offset)
        way = clip(" -> ".join(reversed(error.args[1])), 100)
        message = f"{rule.kind} can match the empty text, and so go round for ever: {way}"
        hint = "make one of these rules take at least one character"
        raise Problem("empty-match", message, rule.offset, hint) from None


def _check_action(rule: Rule, spec: Spec) -> None:
    action = rule.action
    if rule.kind == "ERROR" or (spec.newline and rule.kind in ("INDENT", "DEDENT")):
        hint = "choose another kind"
        hint += '; to make a match an error, add -> error "why"' if rule.kind == "ERROR" else ""
        message = f"the scanner makes {rule.kind} tokens itself"
        raise Problem("reserved-name", message, rule.offset, hint)
    if spec.recognizer and (rule.after or action.asks):
        raise not_in_recognizer("guards", rule.offset)
    if spec.recognizer and action != Action(action.kind, error=action.error):
        raise not_in_recognizer("skip" if action.skip else "any action but error", rule.offset)
