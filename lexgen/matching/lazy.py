"""A DFA whose states are built when the input first reaches them, as in RE2.

The NFA and the states met so far are kept in the cache, so a run that meets no new state builds and
parses nothing.

A program may catch a KeyboardInterrupt and go on. So each step of building leaves all consistent:
what is half built is at worst built again.
"""

import os
import sys
import threading
import weakref
from typing import TYPE_CHECKING

from lexgen import limits
from lexgen.matching.regexes import Dialect, Modes, Regex
from lexgen.matching.states import Row, States, Symbols, compiled_loop
from lexgen.storage import cache

if TYPE_CHECKING:
    from lexgen.automata.labels import Accepts
    from lexgen.automata.subset import Construction

_UNLIMITED = 10**15
# One for all automata, so that a fork can wait for a thread that builds. Nothing that has fork
# handlers of its own, as `logging` has, may be imported under it: only half of them would run.
_LOCK = threading.RLock()
if sys.platform != "win32":
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


class LazyDfa:
    """Past a limit, `states` is replaced. A match under way then moves its state over."""

    left_out: dict[int, str]  # By index, why the automaton only approximates a regex.

    def __init__(self, regexes: tuple[Regex, ...], modes: Modes, dialect: Dialect) -> None:
        patterns = tuple((str(regex.text), int(regex.flags)) for regex in regexes)
        self._key = cache.key_of("lazy", patterns, modes, tuple(map(bool, dialect)))
        self._changed_by: int | None = None  # The process that has states to save.
        with _LOCK:
            entry, construction = cache.fetch(self._key), None
            if entry is None:
                entry, construction = _first_entry(regexes, modes, dialect)
                self._note_change()
        bounds, owners, self.left_out, starts, rows, count, self._pickled = entry
        self.symbols = Symbols(bounds, owners)
        self.states = States(self.symbols, construction)
        loop = compiled_loop()
        self.table = loop and loop.Table(bounds, owners, self.symbols.end + 1)
        self._make_room(count)
        for number, row in starts.items():
            self._add_starts(number, row)
        for number, row in rows.items():
            self._add_row(number, row)

    def save(self) -> None:
        with _LOCK:
            if self._changed_by != os.getpid() or not cache.is_on():
                return
            import pickle

            known, symbols = self.states, self.symbols
            rows = {n: row for n, row in enumerate(known.rows) if n and row is not known.unknown}
            states = known.starts, rows, len(known.rows) - 1, pickle.dumps(known.construction)
            cache.store(self._key, (symbols.bounds, symbols.owners, self.left_out, *states))
            self._changed_by = None

    def start(self, entry: int, before: int) -> tuple[States, int]:
        """The first state of an entry after some symbol, and the states that it is one of."""
        if entry not in (states := self.states).starts:
            with _LOCK:
                states, construction = self.states, self._resume()
                starts = tuple(map(_state, construction.starts(entry)))
                self._make_room(len(construction.subsets))
                self._add_starts(entry, starts)
        return states, states.starts[entry][before]

    def build(self, states: States, state: int) -> tuple[States, int]:
        """Make a state known. It may have another number then, among new states."""
        with _LOCK:
            construction = self._resume()
            if construction.budget.spent > limits.LAZY_DFA_WORK:
                construction = self._drop_states(construction)
            if states.construction and states is not self.states:
                state = _state(construction.number(states.construction.subsets[state - 1]))
            row = _row(construction, state - 1, self.symbols.end + 1)
            self._make_room(len(construction.subsets))
            self._add_row(state, row)
            return self.states, state

    def _resume(self) -> "Construction":
        construction = self.states.construction
        if construction is None:
            import pickle

            construction = self.states.construction = pickle.loads(self._pickled)
            self._pickled = b""
        self._note_change()
        return construction

    def _note_change(self) -> None:
        """A forked worker, such as Sphinx's, runs only `multiprocessing`'s own hooks at exit."""
        if self._changed_by != os.getpid():
            self._changed_by = os.getpid()
            if (workers := sys.modules.get("multiprocessing")) and workers.parent_process():
                workers.util.Finalize(None, _save, (weakref.ref(self),), exitpriority=0)

    def _drop_states(self, construction: "Construction") -> "Construction":
        from lexgen.automata.subset import Budget

        construction = construction.emptied(Budget(_UNLIMITED))
        if self.table:  # First, since it may lack states but must never have others.
            self.table.clear()
        self.states = States(self.symbols, construction)
        return construction

    def _make_room(self, count: int) -> None:
        rows = self.states.rows
        rows += [self.states.unknown] * (count + 1 - len(rows))

    def _add_starts(self, entry: int, starts: tuple[int, ...]) -> None:
        if self.table:
            self.table.add_starts(entry, starts)
        self.states.starts[entry] = starts

    def _add_row(self, state: int, row: Row) -> None:
        if self.table:
            self.table.add_row(state, row)
        self.states.rows[state] = row


def _first_entry(
    regexes: tuple[Regex, ...], modes: Modes, dialect: Dialect
) -> tuple[Row, "Construction"]:
    """What the cache would hold before any state is known."""
    from lexgen.automata.subset import Budget, Construction
    from lexgen.matching.nfa import build_rules

    alphabet, nfa, left_out = build_rules(regexes, modes, dialect)
    entry: Row = alphabet.bounds, alphabet.owners, left_out, {}, {}, 0, b""
    return entry, Construction(nfa, Budget(_UNLIMITED))


def _save(reference: "weakref.ref[LazyDfa]") -> None:
    if dfa := reference():
        dfa.save()


def _state(number: int | None) -> int:
    return 0 if number is None else number + 1


def _rule(accepts: "Accepts") -> int:
    return accepts[0] + 1 if accepts else 0


def _row(construction: "Construction", number: int, width: int) -> Row:
    from lexgen.automata.labels import AcceptsByNext, Lookaround

    label, targets = construction.expand(number)
    moves = tuple(map(_state, targets))
    if isinstance(label, Lookaround):
        branches = {_rule(outcome): target for outcome, target in label.branches(moves)}
        return *[0] * 2 * width, (label.entry, label.behind, branches)
    if isinstance(label, AcceptsByNext):
        return *moves, *map(_rule, label.by_symbol), None
    return *moves, *[_rule(label)] * width, None
