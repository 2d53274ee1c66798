"""What each action means. The fast paths take shortcuts for some, and leave the rest to these."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Optional, TypeVar

from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import _Detail
from lexgen.runtime.state.value import _TOO_DEEP, _Change, _changed_modes, _State
from lexgen.runtime.tables.spec import _RULES, Kind
from lexgen.runtime.text.errors import _cite


class _Effect:
    """What a match is going to do. Its actions fill this in, while the lexer stays as it is."""

    skip = more = ends_line = cancelled = False
    detail: _Detail = None  # For the token.

    def __init__(self, lexer: _Lexer, rule: int, at: int, end: int, is_last: bool = False) -> None:
        state = lexer.state
        self.lexer, self.rule, self.at, self.is_last = lexer, rule, at, is_last
        self.end = self.match_end = end  # An action may move the first.
        self.mode, self.stack, self.stalls = state.mode, state.stack, state.stalls
        self.kind: Kind = _RULES[rule].kind
        if state.joined:  # The token starts before its last match.
            self.detail = (rule, at, end, 0)

    def state_after(self, **changed: Any) -> _State:
        """The lexer's state after the match, with these fields changed too."""
        if not self.cancelled:
            changed.update(mode=self.mode, stack=self.stack, stalls=self.stalls)
        if self.rule:  # Bad text ends where the guards have chosen the next match.
            changed["choice"] = None
        return self.lexer.state.updated(**changed)

    def change_mode(self, change: _Change) -> bool:
        """False if there is no mode to pop, or no room to push one."""
        changed = _changed_modes(self.mode, self.stack, [change], self.lexer.position, self.end)
        self.mode, self.stack = changed or (self.mode, self.stack)
        return changed is not None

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
    effect.change_mode(("goto", mode))


@_action
def _do_push(effect: _Effect, mode: int) -> None:
    if not effect.change_mode(("push", mode)):
        raise effect.lexer.buffer.error(_TOO_DEEP)


@_action
def _do_pop(effect: _Effect, _: None) -> None:
    if not effect.change_mode(("pop", None)):
        lexer = effect.lexer
        lexer.join_chunks()
        effect.cancel(f"{_cite(lexer.buffer.block, lexer.position, effect.end)} closes nothing")
