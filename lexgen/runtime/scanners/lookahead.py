"""Looking ahead and going back."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexgen.runtime.driver.conversion import _check_kinds
from lexgen.runtime.scanners.places import _Place
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.spec import Kind


class _PythonLookahead:
    """The methods of Scanner that run for each token. The compiled loop has the same in C."""

    __slots__ = ("_finder", "_kinds", "_place", "_tip")

    _place: _Place  # Where the scanner stands.
    _kinds: frozenset[Kind]
    _finder: Iterator[_Place]  # It is running `_find_places`,
    _tip: _Place | None  # and has got so far.

    if TYPE_CHECKING:  # Scanner has these, for the rare cases.

        def _find(self, is_taken: bool) -> Any: ...
        def _mismatch(self, kinds: tuple[Kind, ...], what: str | None) -> Exception: ...

    @property
    def _is_running(self) -> bool:
        """A converter or a hook must not use the scanner that has called it."""
        return getattr(self._finder, "gi_running", False)

    def __next__(self) -> Token:
        place = self._place
        token = place.token
        if token is None:
            token = self._find(True)
        self._place = place.rest
        return token

    def peek(self, ahead: int = 0) -> Token | None:
        """The token so many after the next one, or None past the end. Nothing changes."""
        if ahead != 0:
            return self._peek_far(operator.index(ahead))
        token = self._place.token
        return self._find(False) if token is None else token

    def _peek_far(self, ahead: int) -> Token | None:
        if ahead < 0:
            raise ValueError("peek cannot look back")
        start = self._place
        try:
            while (token := self._place.token or self._find(False)) and ahead:
                self._place, ahead = self._place.rest, ahead - 1
        finally:
            self._place = start
        return token

    def at(self, *kinds: Kind) -> bool:
        """Whether the next token has one of these kinds."""
        if not self._kinds.issuperset(kinds):
            _check_kinds(kinds)
        token = self._place.token or self.peek()
        return token is not None and token.kind in kinds

    def accept(self, *kinds: Kind) -> Token | None:
        """Take the next token if it has one of these kinds. Otherwise give None."""
        return next(self) if self.at(*kinds) else None

    def expect(self, *kinds: Kind, what: str | None = None) -> Token:
        """Take the next token if it has one of these kinds. Otherwise raise UnexpectedToken."""
        if not self.at(*kinds):
            raise self._mismatch(kinds, what)
        return next(self)

    def mark(self) -> object:
        """A value for this place, which `reset` takes."""
        return self._place

    def reset(self, mark: object, /) -> None:
        """Go to a mark. The same tokens come again, and are not found again."""
        if self._is_running:
            raise ValueError("the scanner is already executing")
        if type(mark) is not _Place or mark.owner is not self._place.owner:
            raise ValueError("this is no mark of this scanner")
        self._place = mark


if TYPE_CHECKING or _LOOP is None:  # noqa: SIM108 (a type checker needs the statement)
    _Lookahead = _PythonLookahead
else:
    _Lookahead = _LOOP.Lookahead
