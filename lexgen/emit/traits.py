"""What each rule does at run time, and which of the paths can do that.

This is decided here alone. The fast paths in Python and in C, the direct walk and `check`
all read it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from lexgen.automata.keeping import Method
from lexgen.patterns.rules import Spec

MOST_CHANGES = 4  # Of mode, in a rule that a fast path takes. As CHANGES in types.h.

RunAction = tuple[str, object]  # A name that `runtime/slow/` knows, and its argument.


class Effort(IntEnum):
    """How much a match asks of a path. The order is that of `EFFORTS` in `interface.h`."""

    PLAIN = 0  # Its kind, or nothing if it is skipped.
    MODAL = 1  # Also changes of mode.
    COMMON = 2  # Both fast paths carry out its actions.
    COMPILED = 3  # Only the one in C does.
    SLOW = 4


_EFFORTS = {
    "skip": Effort.PLAIN,
    **dict.fromkeys(["push", "pop", "goto"], Effort.MODAL),
    **dict.fromkeys(["newline", "capture"], Effort.COMMON),
    **dict.fromkeys(["more", "error", "keep", "give_back", "keep_match"], Effort.COMPILED),
}


class Traits(NamedTuple):
    actions: tuple[RunAction, ...]  # In the order of their effect.

    @property
    def effort(self) -> Effort:
        efforts = [_EFFORTS.get(name, Effort.SLOW) for name, _ in self.actions]
        if efforts.count(Effort.MODAL) > MOST_CHANGES:
            return Effort.SLOW
        return max(efforts, default=Effort.PLAIN)


def traits(spec: Spec, keeps: Mapping[int, Method | None]) -> list[Traits]:
    """By the index of a rule."""
    told = calls_by_kind(spec)
    return [
        Traits(tuple(_actions(spec, index, keeps.get(index), rule.kind in told)))
        for index, rule in enumerate(spec.rules)
    ]


def calls_by_kind(spec: Spec) -> dict[str, str]:
    """The hooks that a token's kind alone tells. Any other token must note its rule, at a cost.

    So must each in a spec with captures, since a hook may give it the kind of a rule that has some.
    """
    if any("capture" in rule.pattern.facts.features for rule in spec.rules):
        return {}
    calls = defaultdict(set)
    for rule in spec.rules:
        calls[rule.kind].add(rule.action.call)
    calls.pop(spec.newline or "", None)  # The end of the input makes one, with no hook.
    return {kind: name for kind, (name, *others) in calls.items() if name and not others}


def _actions(spec: Spec, index: int, keep: Method | None, kind_tells: bool) -> Iterator[RunAction]:
    action, features = spec.rules[index].action, spec.rules[index].pattern.facts.features
    if action.asks:
        yield "ask", None
    has_captures = "capture" in features and not spec.recognizer
    if (action.call and not kind_tells) or (has_captures and (action.error is None or action.keep)):
        yield "capture", has_captures and "assertion" in features  # It notes a token's rule.
    if until := action.until:
        entries = (spec.auxiliary_entries.get((index, side)) for side in ("prefix", "suffix"))
        yield "until", (tuple(map(spec.as_input, until.texts)), until.labels, *entries)
    if keep:
        yield keep
    flags = {"skip": action.skip, "more": action.more, "newline": action.kind == spec.newline}
    yield from ((name, None) for name, is_set in flags.items() if is_set)
    if action.error is not None:
        yield "error", action.error
    yield from ((word, spec.mode_numbers.get(mode)) for word, mode in action.changes)
