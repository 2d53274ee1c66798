"""Scanning that can be steered."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterable

from lexgen.runtime.driver.conversion import _check_kinds, _Conversions, _scanned_kind
from lexgen.runtime.driver.protocol import _GivenHooks
from lexgen.runtime.driver.turns import _Driver
from lexgen.runtime.scanners.functions import _Errors, _new_driver, _Path
from lexgen.runtime.scanners.lookahead import _Lookahead
from lexgen.runtime.scanners.places import _branch, _end_list, _find_places, _new_place, _Place
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.state.value import (
    _Change,
    _mode_names,
    _mode_number,
    _new_state,
    _State,
    _steered,
)
from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.spec import _AFTER, _HOOK_NAMES, KINDS, SPELLINGS, Kind
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.errors import LexError, _lex_error
from lexgen.runtime.text.wording import _show

_KIND_SET = frozenset(KINDS)


class UnexpectedToken(LexError):
    """`expect` has found `token`, or None at the end, and not one of the kinds `expected`."""

    token: Token | None
    expected: tuple[Kind, ...]


class Scanner(_Lookahead):
    """An iterator of tokens that a parser or an editor can look into and steer between tokens.

    With partial=True a mode that is open at the end is no error, so that a text can be scanned
    in parts, each starting with the `modes` of the one before, and its last token as `previous`.
    """

    def __init__(
        self,
        text: _Text,
        *,
        start: int = 0,
        modes: Iterable[str] = ("main",),
        previous: Token | None = None,
        partial: bool = False,
        errors: _Errors = "strict",
        skipped: bool = False,
        filename: _Path | None = None,
        convert: _Conversions = None,
        hooks: _GivenHooks = None,
        trivia: bool = False,
    ) -> None:
        if skipped and trivia:
            raise ValueError("skipped tokens come either as tokens or as trivia; choose one")
        self._keeps_trivia = bool(trivia)
        driver = _new_driver(_checked(text), errors, skipped or trivia, filename, convert, hooks)
        lexer, names = driver.lexer, [modes] if isinstance(modes, str) else list(modes)
        lexer.partial, lexer.is_watched, lexer.matcher.keeps_memo = partial, True, True
        start = _checked_offset(start, lexer.buffer.size)
        if not names:
            raise ValueError("modes must name at least one mode")
        after = _AFTER.get(_scanned_kind(previous), 0) if previous else 0
        state = _State(_mode_number(names[0]), after=after, previous=previous)
        for name in names[1:]:
            state = _steered(state, ("push", _mode_number(name)), lexer.buffer.block, start, start)
        self._start(driver, _new_place(object(), start, state, previous))

    def _start(self, driver: _Driver, place: _Place) -> None:
        self._driver, self._place, self._kinds = driver, place, _KIND_SET
        self._finder, self._tip = iter(()), None
        # With a cursor, C links the places itself, from `_memo_end` on.
        self._memo_end = driver.lexer.matcher.memo.end
        is_plain = not (_HOOK_NAMES or self._keeps_trivia)
        self._cursor = driver.fast_turn(driver.converter) if _LOOP and is_plain else None

    def __iter__(self) -> Scanner:
        return self

    def __copy__(self) -> Scanner:
        """A scanner that goes on from here on its own. What hooks have seen is not found again."""
        twin, place = type(self).__new__(type(self)), self._idle_place()
        vars(twin).update(vars(self))
        twin._start(self._driver.copy(), _branch(place, keeps_tokens=bool(_HOOK_NAMES)))
        return twin

    def __deepcopy__(self, memo: object) -> Scanner:
        return copy.copy(self)

    @property
    def position(self) -> int:
        """The offset at which scanning goes on."""
        return self._place.position

    @property
    def modes(self) -> tuple[str, ...]:
        """The stack of modes, the current one last."""
        return _mode_names(self._place.state)

    @property
    def previous(self) -> Token | None:
        """The last token that was taken and is not skipped."""
        return self._place.previous

    def trivia(self) -> list[Token]:
        """The skipped tokens directly before the next token, or before the end."""
        if not self._keeps_trivia:
            raise ValueError("this scanner keeps no trivia; make it with trivia=True")
        self.peek()
        return list(self._place.rest.trivia)

    def seek(self, offset: int) -> None:
        """Go on from an offset, in the current mode. This also works after a LexError."""
        place, offset = self._idle_place(), _checked_offset(offset, self._driver.lexer.buffer.size)
        state = place.state
        if offset != place.position:
            state = state.updated(joined=0, closed=False, ended=(), queue=None)
        self._read_anew(place, offset, state)

    def push_mode(self, mode: str) -> None:
        """Enter a mode above the current one."""
        self._change_mode(("push", _mode_number(mode)))

    def set_mode(self, mode: str) -> None:
        """Replace the current mode."""
        place = self._idle_place()
        self._read_anew(place, place.position, _new_state((_mode_number(mode), *place.state[1:])))

    def pop_mode(self) -> None:
        """Return to the mode below. Raises IndexError if there is none."""
        self._change_mode(("pop", None))

    def _change_mode(self, change: _Change) -> None:
        place, block = self._idle_place(), self._driver.lexer.buffer.block
        at = place.position
        self._read_anew(place, at, _steered(place.state, change, block, at, at))

    def _idle_place(self) -> _Place:
        if self._is_running:
            raise ValueError("the scanner is already executing")
        return self._place

    def _read_anew(self, place: _Place, position: int, state: _State) -> None:
        """Start another list, without what was learnt in looking for the next token."""
        if state.stalls or state.choice:
            state = state.updated(stalls=None, choice=None)
        self._place = _new_place(place.owner, position, state, place.previous)

    def _find(self, is_taken: bool) -> Token | None:
        """Look for the next token in Python. If there is none to take, go to where that shows."""
        place = self._place
        while place.rest is None:
            if place is not self._tip:
                self._finder = _find_places(place, self._driver, self._keeps_trivia)
                self._tip = place
            self._tip = next(self._finder, None)
            self._memo_end = self._driver.lexer.matcher.memo.end
        if place.token:
            return place.token
        stop = place.rest
        if is_taken:
            self._place = _new_place(place.owner, stop.position, stop.state, place.previous)
            self._place.rest = stop._replace(is_taken=True)
        if stop.failure and not (is_taken and stop.is_taken):
            raise stop.failure.error()
        if is_taken:
            raise StopIteration
        return None

    def _fail(self, error: BaseException, state: _State) -> None:
        """A converter that C has called has stopped the lexer, which was then in this state."""
        self._tip, self._driver.lexer.state = None, state
        if not isinstance(error, Exception):
            raise error
        _end_list(self._place, self._driver.lexer, error, [])

    def _pass_refused(self) -> Token | None:
        """For the adapters: if a converter has stopped the scanner, take its token all the same."""
        if (beyond := getattr(self._place.rest, "beyond", None)) is None:
            return None
        self._place = beyond
        refused: Token | None = beyond.previous
        return refused

    def _mismatch(self, kinds: tuple[Kind, ...], what: str | None) -> Exception:
        _check_kinds(kinds)
        if not (kinds or what):
            return ValueError("expect needs at least one kind")
        token, buffer = self._place.token, self._driver.lexer.buffer
        if token and token.kind == "ERROR":
            return token.error()
        expected = f"expected {what or _listed_kinds(kinds)}, found"
        if token is None or (not token.text and token.start == buffer.size):
            cause = _lex_error(f"{expected} the end of the input", buffer.block, buffer.size)
        else:
            cause = token.error(f"{expected} {_show(token.text) if token.text else token.kind}")
        error = UnexpectedToken(*cause.args)
        error.token, error.expected = token, kinds
        return error


def _listed_kinds(kinds: tuple[Kind, ...]) -> str:
    *others, last = (_show(SPELLINGS[kind]) if kind in SPELLINGS else kind for kind in kinds)
    return f"{', '.join(others)} or {last}" if others else last


def _checked_offset(offset: int, size: int) -> int:
    if not 0 <= (offset := operator.index(offset)) <= size:
        raise ValueError(f"offset {offset} is outside the text, whose length is {size}")
    return offset
