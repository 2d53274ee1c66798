"""The kinds whose tokens all have the same text."""

from collections import defaultdict

from lexgen.automata.dfa import reachable_from
from lexgen.patterns import tree
from lexgen.patterns.rules import Spec

_LONGEST = 1000  # A longer text would be of no use in a message.


def _only_text(pattern: tree.Pattern) -> str | None:
    """Assertions may rule a match out, but they add no text."""
    if (pattern.facts.longest or 0) > _LONGEST or pattern.facts.shortest != pattern.facts.longest:
        return None
    texts: dict[tree.Pattern, str | None] = {}
    for node in tree.walk([pattern]):
        parts = [texts[part] for part in node.children()]
        known = [part for part in parts if part is not None]
        if not node.facts.longest and node.facts.longest is not None:
            texts[node] = ""
        elif isinstance(node, tree.Chars):
            texts[node] = chr(node.chars.ranges[0][0]) if len(node.chars) == 1 else None
        elif isinstance(node, tree.Combination) or len(known) < len(parts):
            texts[node] = None
        elif isinstance(node, tree.Choice):
            texts[node] = known[0] if len(set(known)) == 1 else None
        elif isinstance(node, tree.Repeat):
            is_fixed = node.least == node.most and len(known[0]) * node.least <= _LONGEST
            texts[node] = known[0] * node.least if is_fixed else None
        else:
            texts[node] = "".join(known)
    return texts[pattern]


def _modes_after_more(spec: Spec) -> set[str]:
    """At least those in which a match may be joined to earlier text."""
    pushed_on: dict[str, set[str]] = defaultdict(set)
    replaces: dict[str, set[str]] = defaultdict(set)
    joined, popped = set(), set()
    for mode in spec.modes:
        for action in (spec.rules[index].action for index in mode.rules):
            current = mode.name
            for word, target in action.changes:
                if target:
                    (pushed_on if word == "push" else replaces)[target].add(current)
                popped |= {current} if action.more and not target else set()
                current = target or current
            joined |= {current} if action.more else set()
    below = reachable_from(popped, replaces.__getitem__)
    if any(
        sum(word == "pop" for word, _ in r.action.changes) > 1 for r in spec.rules if r.action.more
    ):
        below = set(pushed_on)
    return joined.union(*(pushed_on[name] for name in below))


def spellings(spec: Spec) -> dict[str, str]:
    after_more = _modes_after_more(spec)
    joined = {index for mode in spec.modes if mode.name in after_more for index in mode.rules}
    texts: dict[str, set[str | None]] = defaultdict(set)
    for index, rule in enumerate(spec.rules):
        if rule.action.error is None and not rule.action.more:
            differs = rule.action.until or rule.action.keep or index in joined
            texts[rule.kind].add(None if differs else _only_text(rule.pattern))
    return {kind: text for kind, (text, *others) in texts.items() if text and not others}
