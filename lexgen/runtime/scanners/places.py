"""The tokens of a whole text as a lazy list. What nothing holds of it is freed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from lexgen.runtime.driver.hooks import _all_tokens
from lexgen.runtime.driver.turns import _Driver
from lexgen.runtime.scanners.failure import _Failure
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.state.value import _State
from lexgen.runtime.tables.extension import _LOOP
from lexgen.runtime.tables.spec import _HOOK_NAMES

_AHEAD = 32


class _PythonPlace:
    """A place between two tokens. A scanner stands on one, and a mark is one."""

    __slots__ = ("owner", "position", "previous", "rest", "state", "token", "trivia")

    owner: object  # A scanner and its copies have the same.
    position: int
    state: _State
    previous: Token | None  # As the scanner's caller sees it. A hook's is in the state.
    trivia: list[Token]  # If they are kept, the skipped tokens before `previous`.
    # These are None until the next token is looked for, and are then set once.
    token: Token | None
    rest: Any  # The place after that token; or, if there is no token, a `_Stop`.

    def __deepcopy__(self, memo: object) -> _PythonPlace:
        return self


if TYPE_CHECKING or _LOOP is None:  # noqa: SIM108 (a type checker needs the statement)
    _Place = _PythonPlace
else:
    _Place = _LOOP.Place


class _Stop(NamedTuple):
    """Where the tokens have ended or failed. Skipped text may lie before it."""

    position: int
    state: _State
    trivia: list[Token]
    failure: _Failure | None
    beyond: _Place | None  # The place after the token that a converter has refused.
    is_taken: bool = False  # By `next`, which like any iterator's ends after an exception.


def _new_place(owner: object, position: int, state: _State, previous: Token | None) -> _Place:
    place = _Place()
    place.owner, place.position, place.state = owner, position, state
    place.previous, place.token, place.rest = previous, None, None
    return place


def _find_places(place: _Place, driver: _Driver, keeps_trivia: bool) -> Iterator[_Place]:
    """Extend the list from its last place. Each step links some more, and yields the last.

    Tokens are found ahead only where no code of the user's could tell, and few at first, since
    steering throws them away.
    """
    lexer, owner, previous = driver.lexer, place.owner, place.previous
    lexer.move(place.position, place.state)
    lexer.previous, lexer.refused = place.state.previous, None
    gives_skipped, has_hooks = lexer.gives_skipped, bool(_HOOK_NAMES)
    most, count, due = 1 if has_hooks or driver.converter else _AHEAD, 1, 1
    trivia: list[Token] = []
    try:
        token: Any
        for token in _all_tokens(driver):
            rest = _Place()  # As `_new_place` does, less the cost of a call.
            if not gives_skipped:
                previous = token
            elif not token.skipped:
                previous, rest.trivia, trivia = token, trivia, []
            elif keeps_trivia:
                trivia.append(token)
                continue
            if has_hooks:
                rest.position, rest.state = lexer.buffer.start, lexer.whole_state()
            else:
                rest.position, rest.state = token._at + len(token.text), lexer.state
            rest.owner = owner
            rest.previous = previous
            rest.token = rest.rest = None
            place.token = token
            place.rest = place = rest
            due -= 1
            if not due:
                yield place
                count = due = min(2 * count, most)
    except Exception as error:
        _end_list(place, lexer, error, trivia)
    else:
        _end_list(place, lexer, None, trivia)


def _end_list(
    place: _Place, lexer: _Lexer, error: BaseException | None, trivia: list[Token]
) -> None:
    """Note in the last place where the lexer has stopped, and why."""
    failure, state = None if error is None else _Failure(error), lexer.whole_state()
    refused, lexer.refused = lexer.refused, None
    if refused or lexer.position >= place.position:
        beyond = refused and _new_place(place.owner, refused[1], state, refused[0])
        place.rest = _Stop(lexer.position, state, trivia, failure, beyond)
    else:  # A signal's handler has cut a fast path short, before that could move the lexer.
        place.rest = _Stop(place.position, place.state, [], failure, None)


def _branch(place: _Place, keeps_tokens: bool) -> _Place:
    """The same place in a list of its own. A stop that it stands at is always kept."""
    first = twin = _new_place(place.owner, place.position, place.state, place.previous)
    while keeps_tokens and place.token:
        twin.token, place = place.token, place.rest
        twin.rest = _new_place(place.owner, place.position, place.state, place.previous)
        twin = twin.rest
        twin.trivia = getattr(place, "trivia", [])
    if isinstance(place.rest, _Stop):
        twin.rest = place.rest._replace(is_taken=False)
    return first
