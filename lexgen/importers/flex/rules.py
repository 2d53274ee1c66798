"""Turns each rule of flex's into rules of a spec."""

import string
from collections.abc import Iterator, Mapping
from dataclasses import replace

from lexgen.automata.dfa import TooLarge
from lexgen.errors.diagnostics import Problem
from lexgen.importers import expressions as ex
from lexgen.importers.expressions import END, LINE_START, NEVER, Named
from lexgen.importers.flex.actions import OWN_CHARACTER, Behaviour
from lexgen.importers.flex.counting import WIDE, miscounted, takes_wide
from lexgen.importers.flex.syntax import FlexRule
from lexgen.importers.modes import FINISHED, anything
from lexgen.importers.names import spec_name, unnamed_kinds
from lexgen.importers.spec_text import Rule
from lexgen.patterns import tree
from lexgen.patterns.keep import keep_count, keep_label
from lexgen.patterns.rules import Action, Change
from lexgen.patterns.tree import Chars, Pattern
from lexgen.text.charset import UNICODE, CharSet

_LABEL = "kept"
_OWN_KINDS = CharSet.of(string.printable)  # The characters that `return yytext[0]` tells apart.
_NUL, _AT_NUL = CharSet.of("\0"), "flex would end the scan here, as this character is 0"
_NOT_ASCII = "flex counts bytes here, and this character has several"


def kinds_of(behaviours: list[Behaviour]) -> dict[str, str]:
    """A kind of its own for each token."""
    tokens = [token for does in behaviours for token in (does.token, *does.others) if token]
    names = [token for token in tokens if token.isidentifier()]
    kinds = {name: spec_name(name, {"ERROR"}, names) for name in names}
    characters = [token[1] for token in tokens if token.startswith("'")]
    characters += map(chr, _OWN_KINDS if OWN_CHARACTER in tokens else ())
    others = unnamed_kinds([*characters, "character"], kinds.values())
    return kinds | {f"'{char}'": kind for char, kind in others.items()}


def hook_kinds(rule: FlexRule, does: Behaviour, kinds: Mapping[str, str]) -> Iterator[str]:
    """Those that a rule's hook may have to give."""
    for token in does.others:
        firsts = tree.first_characters(rule.head) & _OWN_KINDS
        yield from (
            (kinds[f"'{chr(c)}'"] for c in firsts) if token == OWN_CHARACTER else [kinds[token]]
        )


def _ending_in(pattern: Pattern, count: int) -> tuple[Pattern, Pattern] | None:
    """A pattern as a head and a tail of so many characters, if its parts allow that."""
    parts = list(ex.parts_of(ex.unnamed(pattern)))
    for at in range(len(parts) - 1, -1, -1):
        tail = ex.series(parts[at:])
        if tail.facts.shortest == tail.facts.longest == count:
            return ex.series(parts[:at]), tail
    return None


def can_keep(rule: FlexRule, does: Behaviour, binary: bool) -> bool:
    """Whether `keep` does what this `yyless` does."""
    count, head = does.less or 0, rule.head
    if not count:
        return bool(does.changes) and not rule.tail
    if rule.tail or abs(count) > head.facts.shortest or count == -head.facts.shortest:
        return False
    halves = _ending_in(head, -count)
    counted = halves[1] if halves else ex.parts_of(head)[0] if count == 1 else head
    return binary or not takes_wide(counted)


def _with_keep(rule: FlexRule, less: int | None, universe: CharSet) -> tuple[Pattern, Action]:
    """The whole match of a rule, and how much of it is the token."""
    head, tail = rule.head, rule.tail
    if less is not None and less >= 0:
        return ex.without_empty(head), Action("", keep=keep_count(head, less))
    if less is not None and (halves := _ending_in(head, -less)):
        head, tail = halves
    elif less is not None:
        kept = tree.Capture(anything(universe, 1), _LABEL, 0)
        cut = ex.series([kept, ex.repeat(Chars(universe), -less, -less)])
        both = tree.Combination((cut, head), (), ())
        return both, Action("", keep=keep_label(both, _LABEL))
    if tail is None:
        return ex.without_empty(head), Action("")
    _check_context(rule, head, tail)
    whole = ex.series([tree.Capture(head, _LABEL, 0), tail])
    return whole, Action("", keep=keep_label(whole, _LABEL))


def _check_context(rule: FlexRule, head: Pattern, tail: Pattern) -> None:
    varies = all(part.facts.shortest < part.facts.longest for part in (head, tail))
    held = CharSet.union(node.chars for node in tree.walk([head]) if isinstance(node, Chars))
    if varies and (held & tree.first_characters(tail) or not tail.facts.shortest):
        message = "both parts vary in length, and where flex cuts such a match is not defined"
        raise Problem("ambiguous-keep", message, rule.offset, "give one part a fixed length")


def _starting_with(pattern: Pattern, chars: CharSet, taken: CharSet) -> list[Pattern]:
    """That part of a pattern, if any. Earlier rules have `taken` some lone characters."""
    firsts, is_one = tree.first_characters(pattern), pattern.facts.longest == 1
    if not (chars := chars & (firsts - taken if is_one else firsts)):
        return []
    test = [] if chars == firsts else [tree.Lookaround(Chars(chars), False, 0)]
    return [Chars(chars) if is_one else ex.series([*test, pattern])]


def _by_first_character(pattern: Pattern, taken: CharSet) -> Iterator[tuple[Pattern, str]]:
    """For `return yytext[0]`."""
    groups = {f"'{char}'": CharSet.of(char) for char in map(chr, _OWN_KINDS)}
    for token, chars in (groups | {"'character'": UNICODE - _OWN_KINDS}).items():
        yield from ((part, token) for part in _starting_with(pattern, chars, taken))


class RuleWriter:
    def __init__(self, kinds: Mapping[str, str], universe: CharSet) -> None:
        self._kinds, self._universe = kinds, universe

    def rules(
        self, rule: FlexRule, does: Behaviour, draft: Rule, earlier: CharSet, later: CharSet
    ) -> Iterator[Rule]:
        """`draft` has the source, the comments and the hook.

        The rules before this one take the `earlier` characters alone, and those after it can start
        with the `later` ones.
        """
        pattern, action = (
            (END, Action("")) if rule.head is END else _with_keep(rule, does.less, self._universe)
        )
        changes = (*does.changes, *[Change("goto", FINISHED)] * (does.stops and pattern is not END))
        skip = does.token is None and not does.more and does.error is None
        action = replace(action, skip=skip, more=does.more, changes=changes, error=does.error)
        action = replace(action, call=draft.action.call)
        start = [LINE_START] * rule.at_line_start
        if self._universe == UNICODE and action.error is None:
            # Whether it does for each byte what it would do for the whole character.
            is_alike = not (does.token or changes or action.call or later & WIDE)
            for refusal in self._miscounted(rule, is_alike):
                yield Rule(
                    draft.source,
                    ex.series([*start, refusal]),
                    Action("NOT_ASCII", error=_NOT_ASCII),
                )
        if does.token == OWN_CHARACTER and pattern is not END and not action.call:
            for part in _starting_with(pattern, _NUL, earlier):
                yield Rule(draft.source, ex.series([*start, part]), Action("NUL", error=_AT_NUL))
        comments = draft.comments
        for part, kind in self._by_kind(pattern, does, earlier):
            if part is not NEVER:
                yield Rule(
                    draft.source, ex.series([*start, part]), replace(action, kind=kind), comments
                )
                comments = ()

    def _miscounted(self, rule: FlexRule, is_alike: bool) -> list[Pattern]:
        whole = ex.series([rule.head, *filter(None, [rule.tail])])
        try:
            texts, is_single = miscounted(whole)
        except TooLarge:
            message, hint = "it is not known where this counts bytes", "simplify the pattern"
            raise Problem("limit", message, rule.offset, hint) from None
        if texts is NEVER or (is_single and is_alike):
            return []
        return [texts if is_single else ex.series([texts, anything(UNICODE)])]

    def _by_kind(
        self, pattern: Pattern, does: Behaviour, earlier: CharSet
    ) -> list[tuple[Pattern, str]]:
        if does.token == OWN_CHARACTER and pattern is not END:
            return [
                (part, self._kinds[token]) for part, token in _by_first_character(pattern, earlier)
            ]
        if (
            token := does.token or next((t for t in does.others if t != OWN_CHARACTER), None)
        ) in self._kinds:
            return [(pattern, self._kinds[str(token)])]
        name = pattern.name.upper() if isinstance(pattern, Named) else "IGNORED"
        name = "BAD" if does.error is not None else "PIECE" if does.more else name
        return [(pattern, spec_name(name, {"ERROR", *self._kinds.values()}, ()))]
