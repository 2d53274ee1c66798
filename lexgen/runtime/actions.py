"""What each action means. The fast paths take shortcuts for some, and leave the rest to these."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Optional, TypeVar

from lexgen.runtime.errors import _cite
from lexgen.runtime.modes import _depth, _Frame
from lexgen.runtime.state import _State
from lexgen.runtime.tables import _MAX_DEPTH, _RULES, Kind
from lexgen.runtime.tokens import _Detail


class _Effect:
    """What a match is going to do. Its actions fill this in, while the scanner stays as it is."""

    skip = more = ends_line = is_last = cancelled = False
    detail: _Detail = None  # For the token.

    def __init__(self, lexer: _State, rule: int, at: int, end: int) -> None:
        self.lexer, self.rule, self.at = lexer, rule, at
        self.end = self.match_end = end  # An action may move the first.
        self.mode, self.stack, self.stalls = lexer.mode, lexer.stack, lexer.stalls
        self.kind: Kind = _RULES[rule].kind
        if lexer.buffer.start < at:  # After `more`, the token starts before its last match.
            self.detail = (rule, at, end, 0)

    def cancel(self, message: str) -> None:
        """Make the text an error, give none of it back, and change no mode."""
        self.detail = self.detail if self.kind == "ERROR" and self.rule else message
        self.cancelled, self.kind = True, "ERROR"
        self.end = max(self.end, self.match_end)


# An action takes the argument that its rule gives. One that needs more input is a generator.
_Action = Callable[[_Effect, Any], Optional[Iterator[None]]]
_SomeAction = TypeVar("_SomeAction", bound=_Action)
_ACTIONS: dict[str, _Action] = {}


def _action(function: _SomeAction) -> _SomeAction:
    """Make `_do_name` the action that the rules call `name`."""
    _ACTIONS[function.__name__.removeprefix("_do_")] = function
    return function


@_action
def _do_capture(effect: _Effect, looks_ahead: bool) -> Iterator[None]:
    effect.detail = (effect.rule, effect.at, effect.end, 0)
    if looks_ahead:  # The next character may matter to the captures alone.
        yield from effect.lexer.buffer.refill(effect.end)


@_action
def _do_skip(effect: _Effect, _: None) -> None:
    effect.skip = True


@_action
def _do_more(effect: _Effect, _: None) -> None:
    effect.more = True


@_action
def _do_newline(effect: _Effect, _: None) -> None:
    effect.ends_line = True


@_action
def _do_error(effect: _Effect, message: str) -> None:
    effect.kind, effect.detail = "ERROR", message


@_action
def _do_goto(effect: _Effect, mode: int) -> None:
    effect.mode = mode


@_action
def _do_push(effect: _Effect, mode: int) -> None:
    buffer = effect.lexer.buffer
    if _depth(effect.stack) == _MAX_DEPTH:
        raise buffer.error(f"modes nest deeper than the limit of {_MAX_DEPTH:,}")
    effect.stack = _Frame(effect.mode, buffer.start, effect.end, effect.stack)
    effect.mode = mode


@_action
def _do_pop(effect: _Effect, _: None) -> None:
    if effect.stack:
        effect.mode, effect.stack = effect.stack.mode, effect.stack.below
    else:
        effect.lexer.join_chunks()
        buffer = effect.lexer.buffer
        effect.cancel(f"{_cite(buffer.block, buffer.start, effect.end)} closes nothing")


def _carry_out(lexer: _State, action: str, mode: int | None) -> None:
    """Change the mode between two tokens."""
    if action == "pop" and not lexer.stack:
        raise IndexError("there is no mode below the current one")
    effect = _Effect(lexer, 0, lexer.buffer.start, lexer.position)
    _ACTIONS[action](effect, mode)
    lexer.mode, lexer.stack = effect.mode, effect.stack
