"""A spec as the later passes see it: every name resolved and every rule checked."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from lexgen.patterns.keep import Keep
from lexgen.patterns.tree import Lookaround, Pattern, is_empty_only_at_end, walk
from lexgen.text.charset import BYTES, UNICODE, CharSet
from lexgen.text.quoting import quote

MAIN = "main"
START = ""  # In place of the last token's kind, before there is one.


class Change(NamedTuple):
    """`push` or `goto` with a mode, or `pop`."""

    word: str
    mode: str = ""


class Pitfall(NamedTuple):
    """A warning about how something is spelt, which only the parser can see."""

    code: str
    message: str
    offset: int
    hint: str


@dataclass(frozen=True)
class Until:
    """A closing text: a match of `prefix`, `texts` with `labels` between them, and one of `suffix`.

    Two that have the same `identity` close alike, whatever their labels are called.
    """

    identity: Hashable
    spelling: str = field(compare=False)
    texts: tuple[str, ...] = field(compare=False)
    labels: tuple[str, ...] = field(compare=False)
    prefix: Pattern | None = field(compare=False)
    suffix: Pattern | None = field(compare=False)
    names: tuple[str, ...] = field(compare=False)  # Of the fragments in it.


class After(NamedTuple):
    """A guard: whether the last token has one of these kinds must be as `wanted`."""

    kinds: frozenset[str]
    wanted: bool


class Ask(NamedTuple):
    """A guard: a hook's answer must be as `wanted`."""

    hook: str
    wanted: bool

    def spelling(self) -> str:
        return f"{'when' if self.wanted else 'unless'} {self.hook}"


@dataclass(frozen=True)
class Action:
    """All that a match of a rule does. Two rules with equal actions look alike to a user."""

    kind: str
    skip: bool = False
    changes: tuple[Change, ...] = ()
    more: bool = False
    error: str | None = None
    until: Until | None = None
    keep: Keep | None = None
    call: str | None = None
    asks: tuple[Ask, ...] = ()

    @property
    def depth_change(self) -> int:
        return sum((word == "push") - (word == "pop") for word, _ in self.changes)

    @property
    def leaves(self) -> bool:
        """Whether it makes the stack of modes lower, so that it can take nothing and yet go on."""
        return self.depth_change < 0 and not (self.more or self.until)

    @property
    def last_kind(self) -> str | None:
        """What `after` sees once this is done. None if that stays as it was."""
        if self.error is not None:
            return "ERROR"
        return None if self.skip or self.more else self.kind

    @property
    def asks_in_vain(self) -> bool:
        """Whether it wants both answers from one hook."""
        return any(Ask(hook, not wanted) in self.asks for hook, wanted in self.asks)

    def for_length(self, length: int) -> "Action":
        """Without a `keep` that leaves a match of this length whole."""
        keeps_all = self.keep and self.keep.count is not None and self.keep.count >= length
        return replace(self, keep=None) if keeps_all else self

    def spelling(self, pattern: str) -> str:
        """A rule with this action."""
        clauses = [f"until {self.until.spelling}"] if self.until else []
        clauses += [f"keep {self.keep.spelling}"] if self.keep else []
        clauses += [f"error {quote(self.error)}"] if self.error is not None else []
        clauses += [" ".join(change).strip() for change in self.changes]
        clauses += ["more"] if self.more else []
        clauses += [f"call {self.call}"] if self.call else []
        arrow = " -> " + ", ".join(clauses) if clauses else ""
        rule = f"{'skip ' if self.skip else ''}{self.kind} = {pattern}{arrow}"
        return "".join(f"{ask.spelling()} {{ " for ask in self.asks) + rule + " }" * len(self.asks)


@dataclass(frozen=True)
class Rule:
    """`ordered` rules match what `re.match` would, and the others as much as they can."""

    pattern: Pattern
    action: Action
    offset: int
    home: str = MAIN
    ordered: bool = False
    after: tuple[After, ...] = ()

    @property
    def kind(self) -> str:
        return self.action.kind

    def may_follow(self, kind: str) -> bool:
        return all((kind in guard.kinds) == guard.wanted for guard in self.after)

    @property
    def stays(self) -> bool:
        """Whether it leaves the modes as they are."""
        return all(change == Change("goto", self.home) for change in self.action.changes)

    @cached_property
    def is_end_rule(self) -> bool:
        """Whether it matches the end of the input, as `\\Z` does. A lone `pop` does so anyway."""
        action = self.action
        if self.pattern.facts.shortest or action.more or action.until:
            return False
        only_pops = action == Action(action.kind, action.skip, (Change("pop"),))
        return not only_pops and is_empty_only_at_end(self.pattern)

    @property
    def is_empty_goto(self) -> bool:
        """Whether it may match the empty text, and then only replaces the mode."""
        action = self.action
        only_goes = {change.word for change in action.changes} == {"goto"}
        is_plain = not (action.more or action.until or self.is_end_rule)
        return only_goes and is_plain and not self.pattern.facts.shortest

    @property
    def may_take_nothing(self) -> bool:
        return self.action.leaves or self.is_empty_goto


@dataclass(frozen=True)
class Mode:
    """`rules` are indexes into the spec's, earliest first, those of included modes among them."""

    name: str
    rules: tuple[int, ...]
    offset: int = 0
    includes: tuple[str, ...] = ()


class RuleSet(NamedTuple):
    """The rules of a mode that compete after a token of one of some kinds."""

    mode: str
    after: tuple[str, ...]
    rules: tuple[int, ...]
    asks: bool  # If not, the rules that hooks guard are left out.


@dataclass(frozen=True)
class Spec:
    """`modes` starts with `main`. `listing` is the statements as written, without comments."""

    rules: tuple[Rule, ...]
    modes: tuple[Mode, ...]
    listing: tuple[str, ...]
    unused_fragments: Mapping[str, int]
    recognizer: bool = False
    binary: bool = False
    newline: str | None = None
    first: bool = False  # Whether the earliest rule that matches wins, however short its match.
    pitfalls: tuple[Pitfall, ...] = ()
    declared: tuple[str, ...] = ()  # The kinds that only hooks give.

    @classmethod
    def of_patterns(
        cls,
        patterns: Sequence[Pattern],
        modes: Sequence[tuple[int, ...]] | None = None,
        *,
        first: bool,
        binary: bool = False,
    ) -> "Spec":
        """One that serves only to build automata. Its rules may match the empty text."""
        rules = tuple(Rule(pattern, Action("K"), 0) for pattern in patterns)
        members = [tuple(range(len(rules)))] if modes is None else modes
        numbered = tuple(Mode(f"m{number}", own) for number, own in enumerate(members))
        return cls(rules, numbered, (), {}, recognizer=True, binary=binary, first=first)

    @property
    def universe(self) -> CharSet:
        return BYTES if self.binary else UNICODE

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        layout = ["INDENT", "DEDENT"] if self.newline else []
        kinds = [*(rule.kind for rule in self.rules), *self.declared, *layout]
        return (*dict.fromkeys(kinds), "ERROR")

    @cached_property
    def last_kinds(self) -> frozenset[str]:
        """Those that the rules can leave for `after` to see."""
        return frozenset({"ERROR", *filter(None, (rule.action.last_kind for rule in self.rules))})

    @cached_property
    def guard_hooks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(ask.hook for rule in self.rules for ask in rule.action.asks))

    @cached_property
    def called_hooks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule.action.call for rule in self.rules if rule.action.call))

    @property
    def hooks(self) -> tuple[str, ...]:
        return self.guard_hooks + self.called_hooks

    @cached_property
    def after_classes(self) -> list[tuple[str, ...]]:
        """The kinds, in groups that no `after` tells apart. The first group begins with START."""
        tests = dict.fromkeys(guard.kinds for rule in self.rules for guard in rule.after)
        passed: dict[str, list[int]] = defaultdict(list)
        for number, kinds in enumerate(tests):
            for kind in kinds:
                passed[kind].append(number)
        classes: dict[tuple[int, ...], list[str]] = defaultdict(list)
        for kind in (START, *self.kinds):
            classes[tuple(passed[kind])].append(kind)
        return list(map(tuple, classes.values()))

    @cached_property
    def rule_sets(self) -> list[RuleSet]:
        """Each is an entry of the DFA. The first ones are the modes at the start of the input."""

        def competes(rule: Rule, after: str, asks: bool) -> bool:
            may_pass = not rule.action.asks_in_vain if asks else not rule.action.asks
            return may_pass and rule.may_follow(after)

        return [
            RuleSet(
                mode.name,
                after,
                tuple(at for at in mode.rules if competes(self.rules[at], after[0], asks)),
                asks,
            )
            for asks in ([True, False] if self.guard_hooks else [True])
            for after in self.after_classes
            for mode in self.modes
        ]

    def entries_of(self, mode: str) -> range:
        """The numbers of a mode's rule sets."""
        return range(self.mode_numbers[mode], len(self.rule_sets), len(self.modes))

    def entry_after(self, mode: str, kind: str) -> int:
        """The number of a mode's rule set after a token. A kind that is unknown here is as none."""
        return next(
            (entry for entry in self.entries_of(mode) if kind in self.rule_sets[entry].after),
            self.mode_numbers[mode],
        )

    @cached_property
    def guarded_ends(self) -> list[int]:
        """The rules for the end of the input after which others are tried."""
        return [at for at, rule in enumerate(self.rules) if rule.after and rule.is_end_rule]

    @cached_property
    def mode_numbers(self) -> Mapping[str, int]:
        return {mode.name: number for number, mode in enumerate(self.modes)}

    @cached_property
    def auxiliaries(self) -> dict[tuple[int, str], Pattern]:
        """The patterns that have an entry to themselves, by their rule's index and their role.

        They are the two sides of `until`, what `keep` keeps, a rule that a hook guards, and one for
        the end of the input that may be tried after another.
        """
        found: dict[tuple[int, str], Pattern] = {}
        for index, rule in enumerate(self.rules):
            until, keep = rule.action.until, rule.action.keep
            roles = {
                "prefix": until and until.prefix,
                "suffix": until and until.suffix,
                "head": keep and keep.head,
                "alone": rule.pattern if rule.action.asks else None,
                "end": rule.pattern if self.guarded_ends and rule.is_end_rule else None,
            }
            found |= {(index, role): p for role, p in roles.items() if isinstance(p, Pattern)}
        return found

    @cached_property
    def auxiliary_entries(self) -> dict[tuple[int, str], int]:
        return {key: at for at, key in enumerate(self.auxiliaries, 3 * len(self.rule_sets))}

    @cached_property
    def patterns(self) -> list[Pattern]:
        return [*(rule.pattern for rule in self.rules), *self.auxiliaries.values()]

    def without_asks(self, rule_set: int) -> int:
        return rule_set + len(self.rule_sets) // 2 if self.guard_hooks else rule_set

    def nonempty_entry(self, rule_set: int) -> int:
        return len(self.rule_sets) + rule_set

    def end_entry(self, rule_set: int) -> int:
        return 2 * len(self.rule_sets) + rule_set

    @cached_property
    def lookbehind(self) -> int:
        """How far before a token its rules may start to read."""
        distances: dict[Pattern, int] = {}
        for node in walk(p for p in self.patterns if "lookaround" in p.facts.features):
            inner = max((distances[child] for child in node.children()), default=0)
            distances[node] = inner + (node.behind if isinstance(node, Lookaround) else 0)
        return max(distances.values(), default=0)

    def as_input(self, text: str) -> str | bytes:
        """A text in the type that this spec's module takes."""
        return text.encode("latin-1") if self.binary else text
