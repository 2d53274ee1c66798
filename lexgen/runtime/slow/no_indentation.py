"""In this spec, all of the input is one logical line, which has begun and never ends."""

from __future__ import annotations

from collections.abc import Iterable

from lexgen.runtime.slow.actions import _Effect
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token


def _measure(lexer: _Lexer) -> Iterable[None]:
    return ()


def _lay_out(effect: _Effect) -> Iterable[Token]:
    return ()


def _close_levels(lexer: _Lexer) -> Iterable[Token]:
    return ()
