"""Turns each lexer rule of ANTLR's into rules of a spec."""

from collections.abc import Iterator
from dataclasses import replace

from lexgen.automata.dfa import TooLarge
from lexgen.importers import expressions as ex
from lexgen.importers import pattern_dfa
from lexgen.importers.antlr import code, matching
from lexgen.importers.antlr.matching import Inexact, Translation
from lexgen.importers.antlr.recursion import Definitions, Nest
from lexgen.importers.antlr.syntax import LexerRule
from lexgen.importers.expressions import END, NEVER, Named
from lexgen.importers.modes import POP, Modes, anything
from lexgen.importers.spec_text import Rule, SpecText, code_lines
from lexgen.patterns import tree
from lexgen.patterns.rules import Action, Ask, Change
from lexgen.patterns.tree import Pattern
from lexgen.text.charset import UNICODE, CharSet

_DEPTHS, _LARGEST = (8, 6, 4, 3, 2, 1), 600  # How far recursion is followed, and to what size.
_ASK = "Say whether this predicate holds. The token is the rule's whole match."
_DO = "Do what this action does. The rule's commands have been carried out."


class ModeWriter:
    """The rules of one mode. `helpers` gets the modes that count what nests."""

    def __init__(self, definitions: Definitions, text: SpecText, helpers: Modes) -> None:
        self._definitions, self._text, self._helpers = definitions, text, helpers
        self._depths: dict[str, int] = {}  # How far the recursion of each rule has been followed.

    def rules(self, own: list[tuple[LexerRule, Action]]) -> list[Rule]:
        own = [(rule, self._with_hook(rule, action)) for rule, action in own]
        found: list[list[Rule]] = []
        for at, (rule, action) in enumerate(own):
            rivals = (
                [other for other, _ in own[:at] + own[at + 1 :]] if self._recurses(rule) else []
            )
            try:
                found.append(list(self._nesting(rule, action, rivals) or self._flat(rule, action)))
            except (Inexact, TooLarge):
                message = f"no pattern is known that matches exactly what {rule.name} does"
                hint = "simplify its non-greedy loops, its recursion or its predicates"
                raise rule.refusal("unsupported", message, rule.name, hint) from None
        flat = [rule for rules in found for rule in rules]
        errors = [rule for rule in flat if rule.action.error is not None]
        return [*errors, *self._end_first(own, found), *(r for r in flat if r not in errors)]

    def _recurses(self, rule: LexerRule) -> bool:
        return self._definitions.recurses(self._definitions.written[rule.name])

    def _with_hook(self, rule: LexerRule, action: Action) -> Action:
        if all(map(code.only_sets_text, rule.actions)):
            self._text.left_behind |= (
                {action.kind: None} if rule.actions and not action.skip else {}
            )
            return action
        hook = self._text.hook(f"on_{rule.name}", rule.name, _DO, "\n".join(rule.actions))
        return replace(action, call=hook)

    def _flat(self, rule: LexerRule, action: Action, node: Pattern | None = None) -> Iterator[Rule]:
        written, user = (node, "") if node else (self._definitions.written[rule.name], rule.name)
        comments = tuple(line for own in rule.actions for line in code_lines(own))
        depth, (patterns, too_deep) = self._translation(written, user)
        self._depths[rule.name] = depth
        for pattern in patterns:
            for variant, tests in code.variants(pattern):
                name = f"allows_{rule.name}"
                asks = (Ask(self._text.hook(name, rule.name, _ASK, t, True), True) for t in tests)
                shown = comments + tuple(line for test in tests for line in code_lines(test))
                yield Rule(rule.name, variant, replace(action, asks=tuple(asks)), shown)
                comments = ()
        if too_deep is not NEVER:
            message = f"{rule.name} nests deeper than the {depth} levels that were imported"
            self._text.note(rule.name, f"its recursion is followed {depth} deep; more is an error")
            start = code.without_predicates(too_deep)
            yield Rule(
                rule.name, ex.series([start, anything(UNICODE)]), Action("TOO_DEEP", error=message)
            )

    def _translation(self, written: Pattern, user: str) -> tuple[int, Translation]:
        definitions = self._definitions
        for depth in _DEPTHS if definitions.recurses(written) else (1,):
            pattern = definitions.resolved(written, user, depth)
            marked = definitions.resolved(written, user, depth, marked=True)
            try:
                if depth > 2 and pattern.facts.size > _LARGEST:
                    continue
                if matching.is_lazy(marked):
                    return depth, matching.translate_lazy(pattern, marked)
                too_deep = definitions.unfinished(written, user, depth)
                if depth > 1:  # It raises if the DFA would be too large.
                    pattern_dfa.dfa_of(too_deep, "none", pattern_dfa.alphabet_of(too_deep))
                if depth == 1 or too_deep.facts.size <= 4 * _LARGEST:
                    return depth, Translation([pattern], too_deep)
            except TooLarge:
                continue
        raise Inexact

    def _nesting(self, rule: LexerRule, action: Action, rivals: list[LexerRule]) -> list[Rule]:
        """Rules that count the depth with modes, if that is exact for all that nests."""
        definitions = self._definitions
        if not self._recurses(rule) or action.more:
            return []
        options = definitions.options(Named(rule.name))
        nests = {
            option: definitions.nest(option) for option in filter(definitions.recurses, options)
        }
        whole = definitions.resolved(definitions.written[rule.name], rule.name, 2)
        if code.predicates_in(whole) or (options[1:] and not _start_apart(options, definitions)):
            return []
        others = [definitions.resolved(definitions.written[r.name], r.name, 2) for r in rivals]
        for nest in nests.values():
            piece = nest and ex.series(
                [nest.opener, ex.repeat(nest.filler, 0, None), nest.inner_opener]
            )
            if not piece or any(matching.may_outlast(other, piece) for other in others):
                return []
        found: list[Rule] = []
        for option in options:
            nest = nests.get(option)
            found += (
                self._counting(rule, action, nest) if nest else self._flat(rule, action, option)
            )
        return found

    def _counting(self, rule: LexerRule, action: Action, nest: Nest) -> list[Rule]:
        """One rule takes a text with nothing nested in it. Otherwise two modes count the depth."""
        opener, inner_opener, filler, closer = nest
        number = f"{len(self._helpers) // 2 + 1}" if self._helpers else ""
        outer, inner = f"{action.kind}_outer{number}", f"{action.kind}_inner{number}"
        stop = tree.Lookaround(ex.choice([inner_opener, closer]), True, 0)
        text = ex.repeat(ex.series([stop, filler]), 0, None)
        text = self._definitions.fragment(rule.name, f"_TEXT{number}", text)
        deeper, closing = ex.series([text, inner_opener]), ex.series([text, closer])
        push = Change("push", inner)

        def piece(pattern: Pattern, *changes: Change) -> Rule:
            return Rule(rule.name, pattern, Action(action.kind, more=True, changes=changes))

        last = Rule(rule.name, closing, replace(action, changes=(POP, *action.changes)))
        self._helpers[outer] = [piece(deeper, push), last]
        self._helpers[inner] = [piece(deeper, push), piece(closing, POP)]
        whole = Rule(rule.name, ex.series([opener, closing]), action)
        return [whole, piece(ex.series([opener, deeper]), Change("push", outer), push)]

    def _end_first(
        self, own: list[tuple[LexerRule, Action]], found: list[list[Rule]]
    ) -> list[Rule]:
        """In ANTLR, EOF counts toward the length. So a rule that takes it wins a tie."""
        enders = []
        for at, ((rule, action), rules) in enumerate(zip(own, found, strict=True)):
            if any(END in tree.walk([other.pattern]) for other in rules):
                written, depth = (
                    self._definitions.written[rule.name],
                    self._depths.get(rule.name, 1),
                )
                pattern = self._definitions.resolved(written, rule.name, depth, marked=True)
                earlier = (
                    other for before in found[:at] for other in before if other.action != action
                )
                enders.append((rule, action, pattern, list(earlier)))
        try:
            if not any(
                matching.ties_at_the_end(p, o.pattern) for _, _, p, rivals in enders for o in rivals
            ):
                return []
            first = []
            for rule, action, pattern, _ in enders:
                if code.predicates_in(pattern):
                    raise Inexact
                last = ex.without_empty(matching.with_the_end(pattern))
                first.append(
                    Rule(rule.name, last, action, ("A match that takes EOF is the longer.",))
                )
        except (Inexact, TooLarge):
            rule, hint = enders[0][0], "move the rules with EOF above those that they tie with"
            raise rule.refusal("unsupported", "EOF decides a tie here", rule.name, hint) from None
        return first


def _start_apart(options: list[Pattern], definitions: Definitions) -> bool:
    """Whether the first character tells a rule's options apart, so that none cuts another off."""
    firsts = [tree.first_characters(definitions.resolved(option, depth=2)) for option in options]
    return sum(map(len, firsts)) == len(CharSet.union(firsts))
