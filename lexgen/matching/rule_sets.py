"""Lists of `re` patterns as one automaton, for lexers that keep their own state."""

import re
import warnings
import weakref
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

from lexgen.matching.lazy import LazyDfa
from lexgen.matching.matcher import Matcher
from lexgen.matching.regexes import Dialect, Match, Modes, Regex

# From a mode and a regex's index to its `match`, for one that no automaton can stand for.
StandIns = Callable[[int, int], Callable[[Any, int, int], Any]]


class RuleSet:
    """Threads may share it. Each text needs its own `matcher`."""

    def __init__(self, regexes: tuple[Regex, ...], modes: Modes, dialect: Dialect) -> None:
        self.regexes, self.modes, self.dialect = regexes, modes, dialect
        self._dfa = LazyDfa(regexes, modes, dialect)
        self.left_out = self._dfa.left_out
        # A stand-in may win over a rule that skips, so the loops then must not pass over any.
        self._skips = bytes([0, *(regex.skip and not self.left_out for regex in regexes)])
        weakref.finalize(self, self._dfa.save)  # At the latest, that is at exit.

    def matcher(
        self, text: Any, stop: int | None = None, stand_ins: StandIns | None = None
    ) -> Match:
        """For a text that ends at `stop`. Without `stand_ins`, what is left out never matches."""
        if not isinstance(text, bytes if self.dialect.binary else str):
            wanted = "bytes" if self.dialect.binary else "str"
            raise TypeError(f"expected {wanted}, not {type(text).__name__}")
        stop = len(text) if stop is None else min(stop, len(text))
        match: Match = Matcher(self._dfa, self._skips, text, stop).match
        if table := self._dfa.table:
            match = table.matcher(self._skips, text, stop, match).match
        return self._with(stand_ins, match, text, stop) if stand_ins and self.left_out else match

    def _with(self, stand_ins: StandIns, by_automaton: Match, text: Any, stop: int) -> Match:
        # By mode and the rule that the automaton has found, the stand-ins that come before it.
        rivals: dict[tuple[int, int], list[tuple[int, Any]]] = {}

        def match(mode: int, at: int) -> tuple[int, int, Any]:
            while True:
                rule, _, value = by_automaton(mode, at)
                if (others := rivals.get((mode, rule))) is None:
                    own = self.modes[mode]
                    earlier = own[: own.index(rule - 1)] if rule else own
                    others = [(n + 1, stand_ins(mode, n)) for n in earlier if n in self.left_out]
                    rivals[mode, rule] = others
                for other, stand_in in others:
                    if found := stand_in(text, at, stop):
                        rule, value = other, found[0]
                        break
                if not (value and self.regexes[rule - 1].skip):
                    return rule, at, value
                at += len(value)

        return match

    def joined(self, engine: ModuleType = re) -> StandIns:
        """Stand-ins for a library that joins a mode's regexes, and so numbers their groups anew."""

        @cache
        def stand_in(mode: int, index: int) -> Any:
            own = self.modes[mode]
            earlier = "|".join(self.regexes[other].text for other in own[: own.index(index)])
            text = f"(?:{earlier}){{0}}{self.regexes[index].text}"
            source = text.encode("latin-1") if self.dialect.binary else text
            return engine.compile(source, self.regexes[index].flags).match

        return stand_in


# Equal rules are built once in a process.
rule_set = lru_cache(maxsize=256)(RuleSet)


def describe_left_out(sets: Sequence[RuleSet]) -> str:
    reasons = (
        f"{s.regexes[index].name} ({why})" for s in sets for index, why in s.left_out.items()
    )
    engine = "re" if sets[0].dialect.is_re else "regex"
    return f"{engine} stands in for {', '.join(dict.fromkeys(reasons))}, so linear time is lost"


def warn_of_left_out(sets: Sequence[RuleSet]) -> None:
    if any(rules.left_out for rules in sets):
        warnings.warn(f"lexgen: {describe_left_out(sets)}", RuntimeWarning, stacklevel=3)


def blanks(characters: str, flags: int) -> tuple[Regex, ...]:
    """A rule that skips these characters, if there are any."""
    text = f"(?-i:[{re.escape(characters)}]+)"
    return (Regex("ignore", text, flags, skip=True),) if characters else ()


def one_mode(regexes: tuple[Regex, ...]) -> RuleSet:
    return rule_set(regexes, (tuple(range(len(regexes))),), Dialect())
