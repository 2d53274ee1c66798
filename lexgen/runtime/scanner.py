"""Scanning that can be steered."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from itertools import islice

from lexgen.runtime.actions import _ACTIONS, _Effect
from lexgen.runtime.driver import _Driver, _Errors, _Path
from lexgen.runtime.errors import LexError
from lexgen.runtime.scanning import _flatten
from lexgen.runtime.tables import _MODES
from lexgen.runtime.text_str import _checked, _Text
from lexgen.runtime.tokens import Token

_FAR_BEHIND = -32


class Scanner:
    """An iterator of tokens that a parser or an editor can steer between tokens.

    With partial=True a mode that is open at the end is no error, so that a text can be scanned
    in parts, each starting with the `modes` of the one before.
    """

    _position: int
    _stopped: bool  # At the end, or by a LexError.
    _tokens: Iterator[Token]
    # For `peek`, a copy of the scanner runs beside this one, whose state so never changes.
    _ahead: Iterator[Token]
    _lead: int  # How many more tokens the copy has given. If it is far behind, it is made anew.
    _peeked: Token | None

    def __init__(
        self,
        text: _Text,
        *,
        start: int = 0,
        modes: Iterable[str] = ("main",),
        partial: bool = False,
        errors: _Errors = "strict",
        skipped: bool = False,
        filename: _Path | None = None,
    ) -> None:
        self._driver = _Driver(_checked(text), errors, skipped, filename)
        self._lexer = self._driver.lexer
        self._lexer.partial, self._lexer.matcher.keeps_memo = partial, True
        self.seek(start)
        names = [modes] if isinstance(modes, str) else list(modes)
        if not names:
            raise ValueError("modes must name at least one mode")
        self._lexer.mode = self._number(names[0])
        for name in names[1:]:
            self.push_mode(name)

    def __iter__(self) -> Scanner:
        return self

    def __next__(self) -> Token:
        try:
            token = next(self._tokens)
        except (StopIteration, LexError):
            self._position, self._stopped = self._lexer.buffer.start, True
            raise
        self._position = token._at + len(token.text)
        self._lead -= 1
        return token

    def __copy__(self) -> Scanner:
        """A scanner that goes on from here on its own. The two share their memos."""
        twin, driver = object.__new__(type(self)), self._driver.copy()
        vars(twin).update(vars(self), _driver=driver, _lexer=driver.lexer)
        twin.seek(self._position)
        return twin

    def __deepcopy__(self, memo: object) -> Scanner:
        return self.__copy__()

    def peek(self) -> Token | None:
        """The token that `next` would give, or None at the end. Nothing changes."""
        if self._stopped:
            return None
        if (lead := self._lead) <= 0:
            self._lead = _FAR_BEHIND  # As it stays, if the next token is an error.
            if lead <= _FAR_BEHIND:
                self._ahead, lead = self.__copy__()._tokens, 0
            self._peeked = next(islice(self._ahead, -lead, None) if lead else self._ahead, None)
            self._lead = 1
        return self._peeked

    @property
    def position(self) -> int:
        """The offset at which scanning goes on."""
        return self._position

    @property
    def modes(self) -> tuple[str, ...]:
        """The stack of modes, the current one last."""
        self._driver.sync()
        numbers, frame = [self._lexer.mode], self._lexer.stack
        while frame:
            numbers.append(frame.mode)
            frame = frame.below
        return tuple(_MODES[number] for number in reversed(numbers))

    def seek(self, offset: int) -> None:
        """Go on from an offset, in the current mode. This also works after a LexError."""
        lexer, buffer, offset = self._lexer, self._lexer.buffer, operator.index(offset)
        if not 0 <= offset <= buffer.size:
            raise ValueError(f"offset {offset} is outside the text, whose length is {buffer.size}")
        self._driver.sync()
        self._driver.cursor = None
        if offset != buffer.start:
            buffer.start = lexer.position = offset
            lexer.closed = lexer.ended = False
        self._position, self._tokens = offset, _flatten(self._driver.batches())
        self._stopped, self._lead = False, _FAR_BEHIND

    def push_mode(self, mode: str) -> None:
        """Enter a mode above the current one."""
        self._change_mode("push", self._number(mode))

    def set_mode(self, mode: str) -> None:
        """Replace the current mode."""
        self._change_mode("goto", self._number(mode))

    def pop_mode(self) -> None:
        """Return to the mode below. Raises IndexError if there is none."""
        self._driver.sync()
        if not self._lexer.stack:
            raise IndexError("there is no mode below the current one")
        self._change_mode("pop", None)

    def _change_mode(self, action: str, argument: int | None) -> None:
        self.seek(self._position)
        effect = _Effect(self._lexer, 0, self._position, self._position)
        _ACTIONS[action](effect, argument)
        self._lexer.mode, self._lexer.stack = effect.mode, effect.stack

    @staticmethod
    def _number(mode: str) -> int:
        if mode not in _MODES:
            raise ValueError(f"no mode is named {mode!r}; the modes are {', '.join(_MODES)}")
        return _MODES.index(mode)
