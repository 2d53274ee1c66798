"""Scanning that can be steered."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterable

from lexgen.runtime.actions import _carry_out
from lexgen.runtime.compiled_path import _AFTER_LAST_TOKEN, _BEFORE_LAST_TOKEN
from lexgen.runtime.conversion import _check_kinds, _Conversions
from lexgen.runtime.driver import _Driver
from lexgen.runtime.errors import LexError, _lex_error
from lexgen.runtime.lookahead import _Lookahead
from lexgen.runtime.modes import _mode_number, _names_below
from lexgen.runtime.protocol import _GivenHooks
from lexgen.runtime.scanning import _Errors, _flatten, _new_driver, _Path
from lexgen.runtime.slow_path import _Lexer
from lexgen.runtime.tables import _MODES, _RULES, KINDS, SPELLINGS, Kind
from lexgen.runtime.text_str import _checked, _Text
from lexgen.runtime.tokens import Token
from lexgen.runtime.wording import _show

_KIND_SET = frozenset(KINDS)
_CHANGES_MODES = any(name in ("push", "pop", "goto") for r in _RULES for name, _ in r.actions)


class Scanner(_Lookahead):
    """An iterator of tokens that a parser or an editor can look into and steer between tokens.

    With partial=True a mode that is open at the end is no error, so that a text can be scanned
    in parts, each starting with the `modes` of the one before, and its last token as `previous`.
    """

    # Once `peek` has met the end or an error: the state before that, and the error.
    _ending: tuple[_Lexer, BaseException | None] | None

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
    ) -> None:
        driver = _new_driver(_checked(text), errors, skipped, filename, convert, hooks)
        lexer = driver.lexer
        lexer.partial, lexer.matcher.keeps_memo = partial, True
        lexer.move_to(_checked_offset(start, lexer))
        if previous is not None:
            lexer.follow(previous)
        names = [modes] if isinstance(modes, str) else list(modes)
        if not names:
            raise ValueError("modes must name at least one mode")
        lexer.mode = _mode_number(names[0])
        for name in names[1:]:
            _carry_out(lexer, "push", _mode_number(name))
        self._run(driver)

    def _run(self, driver: _Driver) -> None:
        self._driver, self._position = driver, driver.lexer.buffer.start
        self._undo = driver.lexer.undo = []
        self._tokens, self._kinds = _flatten(driver.batches()), _KIND_SET
        self._ahead = self._ending = None
        self._is_running = self._is_stopped = False
        may_change = _CHANGES_MODES or driver.is_lazy
        self._fixed_modes = () if may_change else driver.modes(_AFTER_LAST_TOKEN)

    def __iter__(self) -> Scanner:
        return self

    def __copy__(self) -> Scanner:
        """A scanner that goes on from here on its own. The two share their memos."""
        twin, before = type(self).__new__(type(self)), self._state()
        vars(twin).update(vars(self))
        if not (self._driver.is_lazy and (self._ahead or self._ending)):
            twin._run(self._driver.going_on_from(before))
            return twin
        after = self._driver.state()  # What `peek` has found must not be found again.
        after = _resuming(after, self._ahead.end) if self._ahead else after
        twin._run(self._driver.going_on_from(after))
        twin._ahead, twin._position = self._ahead, before.position
        twin._undo.append(before)
        if self._ending:
            twin._ending, twin._tokens = self._ending, iter(())
        return twin

    def __deepcopy__(self, memo: object) -> Scanner:
        return copy.copy(self)

    @property
    def position(self) -> int:
        """The offset at which scanning goes on."""
        lexer = self._before_lookahead() or self._driver.lexer
        return lexer.position if lexer.is_exact else self._position

    @property
    def modes(self) -> tuple[str, ...]:
        """The stack of modes, the current one last."""
        if self._fixed_modes:
            return self._fixed_modes
        if lexer := self._before_lookahead():
            return (*_names_below(lexer.stack), _MODES[lexer.mode])
        return self._driver.modes(_AFTER_LAST_TOKEN if self._ahead is None else _BEFORE_LAST_TOKEN)

    def seek(self, offset: int) -> None:
        """Go on from an offset, in the current mode. This also works after a LexError."""
        lexer = self._state()
        lexer.move_to(_checked_offset(offset, lexer))
        self._steer(lexer)

    def push_mode(self, mode: str) -> None:
        """Enter a mode above the current one."""
        self._change_mode("push", _mode_number(mode))

    def set_mode(self, mode: str) -> None:
        """Replace the current mode."""
        self._change_mode("goto", _mode_number(mode))

    def pop_mode(self) -> None:
        """Return to the mode below. Raises IndexError if there is none."""
        self._change_mode("pop", None)

    def _change_mode(self, action: str, mode: int | None) -> None:
        lexer = self._state()
        _carry_out(lexer, action, mode)
        self._steer(lexer)

    def _steer(self, lexer: _Lexer) -> None:
        lexer.stalls = None
        self._run(self._driver.going_on_from(lexer))

    def _before_lookahead(self) -> _Lexer | None:
        """The state before `peek`, if that had to be saved."""
        if self._ending:
            return self._ending[0]
        return self._undo[0] if self._ahead is not None and self._undo else None

    def _state(self) -> _Lexer:
        """A lexer as it was after the last token that has been taken."""
        if self._is_running:
            raise ValueError("the scanner is already executing")
        if saved := self._before_lookahead():
            return _resuming(saved.copy(), self._position)
        moment = _AFTER_LAST_TOKEN if self._ahead is None else _BEFORE_LAST_TOKEN
        return _resuming(self._driver.state(moment), self._position)

    def _stop(self, error: BaseException | None, is_taken: bool) -> BaseException | None:
        """The tokens have ended, or failed with an error. Gives an earlier error that is due."""
        driver, converter = self._driver, self._driver.converter
        if self._ending:
            error = self._ending[1]
        elif not (is_taken or self._is_stopped):
            self._ending = self._undo[0] if self._undo else driver.state(_BEFORE_LAST_TOKEN), error
        self._tokens = iter(())
        if is_taken and not self._is_stopped:
            self._ending, self._is_stopped = None, True
            if converter and converter.failed_at is not None:
                self._position = converter.failed_at
            elif error is None or isinstance(error, LexError):
                self._position = driver.lexer.buffer.start
        return error

    def _mismatch(self, kinds: tuple[Kind, ...]) -> Exception:
        _check_kinds(kinds)
        if not kinds:
            return ValueError("expect needs at least one kind")
        *others, last = (_show(SPELLINGS[kind]) if kind in SPELLINGS else kind for kind in kinds)
        expected = f"expected {', '.join(others)} or {last}" if others else f"expected {last}"
        token, buffer = self._ahead, self._driver.lexer.buffer
        if token is None or (not token.text and token.start == buffer.size):
            return _lex_error(f"{expected}, found the end of the input", buffer.block, buffer.size)
        return token.error(f"{expected}, found {_show(token.text) if token.text else token.kind}")


def _resuming(lexer: _Lexer, end: int) -> _Lexer:
    """The fast paths do not keep the position up to date. It is the `end` of the last token."""
    if lexer.is_exact:
        return lexer
    if lexer.position == lexer.buffer.start:
        lexer.position = lexer.buffer.start = end
    else:  # Text is pending after `more`.
        lexer.move_to(end)
    return lexer


def _checked_offset(offset: int, lexer: _Lexer) -> int:
    offset, size = operator.index(offset), lexer.buffer.size
    if not 0 <= offset <= size:
        raise ValueError(f"offset {offset} is outside the text, whose length is {size}")
    return offset
