"""The minimal form of a module: plain tables and the textbook's loop."""

from collections.abc import Iterator
from dataclasses import fields

from lexgen import limits
from lexgen.emit.rendering import bracket, literal, long_literal, render
from lexgen.emit.tables import Tables
from lexgen.errors.diagnostics import Problem
from lexgen.patterns.rules import Rule, Spec
from lexgen.text import unicode

_UNUSED_STATE = 1  # Only lookahead leads there, so the states after it move down.
_KNOWN_ACTIONS = {"kind", "skip", "changes", "error"}  # Any other field of an Action is refused.
_WORDS = {"call": "a hook", "asks": "a hook"}


def refusals(spec: Spec) -> Iterator[Problem]:
    hint = "generate the full module, without --minimal"
    for rule in spec.rules:
        if feature := _unsupported_feature(rule, spec):
            message = f"{rule.kind} uses {feature}, which a minimal module does not support"
            yield Problem("not-minimal", message, rule.offset, hint)


def _unsupported_feature(rule: Rule, spec: Spec) -> str | None:
    action = rule.action
    uses = {
        "indent": rule.kind == spec.newline,
        **{
            _WORDS.get(field.name, field.name): getattr(action, field.name) != field.default
            for field in fields(action)
            if field.name not in _KNOWN_ACTIONS
        },
        "after": rule.after,
        "lookaround or an anchor": "assertion" in rule.pattern.facts.features,
        "an empty match": not (rule.pattern.facts.shortest or spec.recognizer),
    }
    return next((feature for feature, is_used in uses.items() if is_used), None)


def _renumbered(state: int) -> int:
    return state - (state > _UNUSED_STATE)


def _row(numbers: list[int]) -> str:
    return bracket(map(str, numbers), "()", 90, margin=4)


def _rule(rule: Rule, spec: Spec) -> str:
    action = rule.action
    parts = [literal(action.kind), *["skip=True"] * action.skip]
    if action.error is not None:
        parts.append(f"error={long_literal(action.error, 20)}")
    if action.changes:
        changes = (literal((word, spec.mode_numbers.get(mode, 0))) for word, mode in action.changes)
        parts.append(f"changes={bracket(changes, '()', 60)}")
    return f"_Rule({', '.join(parts)})".replace("\n", "\n    ")


def emit_minimal(spec: Spec, tables: Tables, file_name: str) -> str:
    states = [state for state in range(len(tables.moves)) if state != _UNUSED_STATE]
    actions = [rule.action for rule in spec.rules]
    return render(
        "minimal.py.jinja",
        file_name=file_name,
        flags=" --minimal",
        unicode_version=unicode.version(),
        listing=spec.listing,
        product="minimal recognizer" if spec.recognizer else "lexer",
        spec=spec,
        text="bytes" if spec.binary else "str",
        bounds=[hex(first) for first, _ in tables.ranges],
        classes=[str(code) for _, code in tables.ranges],
        moves=[_row(list(map(_renumbered, tables.moves[state][:-1]))) for state in states],
        accepts=[str(tables.accepts[state]) for state in states],
        starts=[str(_renumbered(row[0])) for row in tables.starts[: len(spec.modes)]],
        whole_start=_renumbered(tables.whole_start or 0),
        verdicts=[literal(action.kind if action.error is None else None) for action in actions],
        rules=[_rule(rule, spec) for rule in spec.rules],
        has_errors=any(action.error is not None for action in actions),
        has_modes=any(action.changes for action in actions),
        max_depth=f"{limits.MODE_DEPTH:_}",
    )
