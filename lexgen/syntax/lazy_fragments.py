"""Finds fragments such as `"/*" /.*?/ "*/"` that are used with more after them.

A lazy repeat stops at the first closer after which the whole rule matches. So if what follows the
fragment fails there, the repeat runs on past that closer.
"""

from collections.abc import Iterator, Mapping

from lexgen.patterns import tree
from lexgen.patterns.rules import Pitfall
from lexgen.patterns.tree import Chars, Choice, Lookaround, Pattern, Repeat, Sequence
from lexgen.text.charset import NOTHING, CharSet


def _may_fail(pattern: Pattern) -> bool:
    return bool(pattern.facts.shortest) or "assertion" in pattern.facts.features


def _first_chars(pattern: Pattern) -> CharSet:
    """At least the characters that a match can start with."""
    first: dict[Pattern, CharSet] = {}
    for node in tree.walk([pattern]):
        first[node] = node.chars if isinstance(node, Chars) else NOTHING
        for part in () if isinstance(node, Lookaround) else node.children():
            first[node] |= first[part]
            if isinstance(node, Sequence) and part.facts.shortest:
                break
    return first[pattern]


def _can_pass(body: Pattern, closer: Pattern) -> bool:
    """Whether the body of a repeat has the characters to take a closer."""
    chars = CharSet.union(node.chars for node in tree.walk([body]) if isinstance(node, Chars))
    fits: dict[Pattern, bool] = {}
    for node in tree.walk([closer]):
        parts = [fits[part] for part in node.children()]
        if isinstance(node, Chars):
            fits[node] = bool(node.chars & chars)
        else:
            combine = any if isinstance(node, Choice) else all
            fits[node] = not node.facts.shortest or combine(parts)
    return fits[closer] and bool(_first_chars(body) & _first_chars(closer))


class LazyFragments:
    """Examines each fragment after those that it names, and then the rules."""

    def __init__(self) -> None:
        self._open: dict[Pattern, Repeat | None] = {}  # The lazy repeat that a node ends with.
        self._closed: set[Pattern] = set()  # The nodes that close such a repeat.
        self._last: dict[Pattern, str | None] = {}  # The fragment of those that a node ends with.

    def examine(
        self, pattern: Pattern, uses: Mapping[str, int], name: str | None = None
    ) -> Iterator[Pitfall]:
        """`uses` has the offset of each fragment that is named. `name` is a fragment's own."""
        if "lazy" not in pattern.facts.features:
            return
        overrun: dict[str, None] = {}
        for node in tree.walk([pattern]):
            if node not in self._last:
                self._find_closer(node)
                overrun |= dict.fromkeys(self._find_overrun(node))
        if name and (pattern in self._closed or self._last[pattern]):
            self._last[pattern] = name
        for fragment in (fragment for fragment in overrun if fragment in uses):
            message = f"if what follows does not match, {fragment} runs on past its closer"
            hint = 'replace its lazy repeat by the texts with no closer, as in ~(/.*/s "*/" /.*/s)'
            yield Pitfall("lazy-fragment", message, uses[fragment], hint)

    def _find_closer(self, node: Pattern) -> None:
        repeat = None
        for index, part in enumerate(parts := node.children()):
            if repeat and isinstance(node, Sequence) and part.facts.shortest:
                if _can_pass(repeat.body, tree.sequence(parts[index:])):
                    self._closed.add(node)
                repeat = None
            repeat = self._open[part] or repeat
            if part in self._closed and not self._last[part] and not isinstance(node, Lookaround):
                self._closed.add(node)
        is_lazy = isinstance(node, Repeat) and node.lazy and node.most != 1
        self._open[node] = node if is_lazy and isinstance(node, Repeat) else repeat

    def _find_overrun(self, node: Pattern) -> Iterator[str]:
        last = None
        for part in node.children():
            if last and isinstance(node, Sequence) and _may_fail(part):
                yield last
                last = None
            last = self._last[part] or last
        if last and isinstance(node, Repeat) and node.least > 1:
            yield last
        self._last[node] = last
