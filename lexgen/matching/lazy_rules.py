"""Lists of `re` patterns as one automaton, for lexers that keep their own state."""

import re
import warnings
import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

from lexgen.matching.lazy import LazyDfa
from lexgen.matching.matcher import Matcher
from lexgen.matching.regexes import ASK, SKIP, TAKE, Dialect, Match, Modes, Regex, remainders

# From a mode and a regex's index to its `match`, for one that no automaton can stand for.
StandIns = Callable[[int, int], Callable[[Any, int, int], Any]]


class LazyRules:
    """Threads may share it. Each text needs its own `matcher`."""

    def __init__(self, regexes: tuple[Regex, ...], modes: Modes, dialect: Dialect) -> None:
        self.regexes, self.modes, self.dialect = regexes, modes, dialect
        self._dfa = LazyDfa(regexes, modes, dialect)
        self.left_out = self._dfa.left_out
        after = enumerate(remainders(modes, self.left_out), len(modes))
        self._entries_after = {key: entry for entry, key in after}
        roles = (
            ASK if n in self.left_out else SKIP if r.skip else TAKE for n, r in enumerate(regexes)
        )
        self._roles = bytes([TAKE, *roles])
        weakref.finalize(self, self._dfa.save)  # At the latest, that is at exit.

    def matcher(self, text: Any, stop: int | None, stand_ins: StandIns) -> Match:
        """For a text that ends at `stop`, or else at its own end."""
        if not isinstance(text, bytes if self.dialect.binary else str):
            wanted = "bytes" if self.dialect.binary else "str"
            raise TypeError(f"expected {wanted}, not {type(text).__name__}")
        # A subclass may give `+` and slices another meaning, and `re` gives plain texts too.
        text = bytes.__bytes__(text) if isinstance(text, bytes) else str.__str__(text)
        stop = len(text) if stop is None else min(stop, len(text))
        ask = self._asking(stand_ins, text, stop) if self.left_out else _never_asked
        return self._loop(self._roles, text, stop, ask)

    def _loop(self, roles: bytes, text: Any, stop: int, ask: Match) -> Match:
        match: Match = Matcher(self._dfa, roles, text, stop, ask).match
        if table := self._dfa.table:
            match = table.matcher(roles, text, stop, match, ask).match
        return match

    def _asking(self, stand_ins: StandIns, text: Any, stop: int) -> Match:
        """For where the approximation of a regex that is left out has matched."""
        approximately = self._loop(bytes(len(self._roles)), text, stop, _never_asked)

        def match(mode: int, at: int) -> tuple[int, int, Any]:
            entry = mode
            while True:
                rule, _, value = approximately(entry, at)
                if rule - 1 in self.left_out:
                    if not (found := stand_ins(mode, rule - 1)(text, at, stop)):
                        entry = self._entries_after[mode, rule - 1]
                        continue
                    value = found[0]
                if not (value and self.regexes[rule - 1].skip):
                    return rule, at, value
                entry, at = mode, at + len(value)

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


def _never_asked(mode: int, at: int) -> tuple[int, int, Any]:
    raise AssertionError("no rule is left out")


# Equal rules are built once in a process.
lazy_rules = lru_cache(maxsize=256)(LazyRules)


def describe_left_out(sets: Sequence[LazyRules]) -> str:
    reasons = (
        f"{s.regexes[index].name} ({why})" for s in sets for index, why in s.left_out.items()
    )
    engine = "re" if sets[0].dialect.is_re else "regex"
    return f"{engine} stands in for {', '.join(dict.fromkeys(reasons))}, so linear time is lost"


def warn_of_left_out(*given: LazyRules | None) -> None:
    sets = [rules for rules in given if rules]
    if any(rules.left_out for rules in sets):
        warnings.warn(f"lexgen: {describe_left_out(sets)}", RuntimeWarning, stacklevel=3)


def blanks(ignored: Iterable[str], flags: int) -> tuple[Regex, ...]:
    """A rule that skips these characters, if there are any."""
    characters = "".join(sorted(char for char in ignored if len(char) == 1))
    text = f"(?-i:[{re.escape(characters)}]+)"
    return (Regex("ignore", text, flags, skip=True),) if characters else ()


def one_mode(regexes: tuple[Regex, ...]) -> LazyRules:
    return lazy_rules(regexes, (tuple(range(len(regexes))),), Dialect())
