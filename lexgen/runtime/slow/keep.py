"""The action `keep`, in a form for each way in which the end of the token can be found."""

from __future__ import annotations

from collections.abc import Iterator

from lexgen.runtime.slow.actions import _action, _Effect
from lexgen.runtime.slow.capturing import _captures
from lexgen.runtime.slow.progress import _note_stall
from lexgen.runtime.tables.spec import _CALLS


@_action
def _do_keep(effect: _Effect, count: int) -> None:
    effect.end = min(effect.end, effect.at + count)
    if effect.end == effect.at and effect.rule not in _CALLS:  # A hook may yet change the mode.
        effect.stalls = _note_stall(effect.lexer, effect.kind, effect.rule, effect.at)


@_action
def _do_give_back(effect: _Effect, count: int) -> None:
    _do_keep(effect, effect.end - effect.at - count)


@_action
def _do_keep_match(effect: _Effect, entry: int) -> Iterator[None]:
    _, end, _, _ = yield from effect.lexer.matcher.match(entry, effect.at)
    _do_keep(effect, end - effect.at)


@_action
def _do_keep_capture(effect: _Effect, label: str) -> None:
    _, end = _captures(effect)[label]
    _do_keep(effect, end - effect.at)
