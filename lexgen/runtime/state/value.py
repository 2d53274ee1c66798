"""All that a lexer remembers between two tokens, as one value that never changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, Optional

from lexgen.runtime.matching.matcher import _Match
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.tables.spec import _INDENTS, _MAX_DEPTH, _MODES
from lexgen.runtime.text.block import _Block
from lexgen.runtime.text.errors import LexError, _lex_error

_IN_LINE, _UNMEASURED = -1, -2  # The margins that are no width.
_TOO_DEEP = f"modes nest deeper than the limit of {_MAX_DEPTH:,}"
_MODE_NUMBERS = {name: number for number, name in enumerate(_MODES)}

_Change = tuple[str, Optional[int]]  # push, goto or pop, and a mode.
_Queue = Optional[tuple[Token, Any]]  # A token, and the queue after it.
# A position, and by rule, mode and `after` the depth at which a match there has kept nothing.
_Stalls = tuple[int, dict[tuple[object, int, int], int]]


class _Frame(NamedTuple):
    """A mode to return to, and where the token that pushed it starts and ends."""

    mode: int
    start: int
    end: int
    depth: int
    below: _Frame | None


class _Level(NamedTuple):
    """An open level of indentation. `closer` is the kind of the token that closes it, if any."""

    width: int
    closer: str
    below: _Level | None


class _Choice(NamedTuple):
    """The match that the guards have chosen, and what one of them has raised."""

    entry: int
    at: int
    match: _Match
    refusal: LexError | None


class _State(NamedTuple):
    """The position is no part of it, so most tokens share their state with the one before."""

    mode: int = 0
    stack: _Frame | None = None
    after: int = 0  # What the last token's kind adds to the mode, to give the DFA's entry.
    margin: int = _UNMEASURED if _INDENTS else _IN_LINE  # The width of the line about to begin.
    level: _Level = _Level(0, "", None)
    joined: int = 0  # How much text `more` has put before the next match.

    # The fast paths leave the fields from here on as they are.
    last_piece: tuple[int, int, bool] = (0, 0, False)  # Of `more`: its rule, its start, its `skip`.
    line_start: int | None = None  # Where an unmeasured margin starts, if not at the position.
    stalls: _Stalls | None = None
    choice: _Choice | None = None  # An ERROR or an INDENT may come before that match is taken.
    closed: bool = False  # Whether what the end of the input leaves open has been dealt with.
    ended: tuple[int, ...] = ()  # The rules for the end of the input that have had their turn.
    queue: _Queue = None  # The tokens that a hook has given, and that are yet to be handed over.
    previous: Token | None = None  # As hooks see it.

    def updated(self, **fields: object) -> _State:
        """As `_replace`, in half the time."""
        values: list[object] = list(self)
        for name, value in fields.items():
            values[_STATE_FIELDS[name]] = value
        return _new_state(values)


_STATE_FIELDS = {name: index for index, name in enumerate(_State._fields)}
# These take all the fields as one sequence, and are several times as fast as the constructors.
_from_fields: Callable[..., Any] = tuple.__new__
_new_frame: Callable[[Sequence[object]], _Frame] = partial(_from_fields, _Frame)
_new_level: Callable[[Sequence[object]], _Level] = partial(_from_fields, _Level)
_new_state: Callable[[Sequence[object]], _State] = partial(_from_fields, _State)


def _depth(stack: _Frame | None) -> int:
    return stack.depth if stack else 0


def _mode_names(state: _State) -> tuple[str, ...]:
    """The current one last."""
    if not (frame := state.stack):
        return (_MODES[state.mode],)
    names = [_MODES[state.mode]]
    while frame:
        names.append(_MODES[frame.mode])
        frame = frame.below
    return tuple(names[::-1])


def _mode_number(name: str) -> int:
    if name not in _MODE_NUMBERS:
        raise ValueError(f"no mode is named {name!r}; the modes are {', '.join(_MODES)}")
    return _MODE_NUMBERS[name]


def _changed_modes(
    mode: int, stack: _Frame | None, changes: Iterable[_Change], start: int, end: int
) -> tuple[int, _Frame | None] | None:
    """The mode and the stack after a token's changes. None if one pops or pushes too much."""
    for word, entered in changes:
        if entered is None:
            if not stack:
                return None
            entered, stack = stack.mode, stack.below
        elif word == "push":
            if (depth := stack.depth if stack else 0) == _MAX_DEPTH:
                return None
            stack = _new_frame((mode, start, end, depth + 1, stack))
        mode = entered
    return mode, stack


def _steered(state: _State, change: _Change, block: _Block, start: int, end: int) -> _State:
    """The state after a change of mode that a caller or a hook asks for."""
    if changed := _changed_modes(state.mode, state.stack, (change,), start, end):
        return _new_state(changed + state[2:])
    if change[0] == "pop":
        raise IndexError("there is no mode below the current one")
    raise _lex_error(_TOO_DEEP, block, start)
