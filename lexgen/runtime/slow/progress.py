"""Stops a scanner that goes round in a circle without taking any text."""

from __future__ import annotations

from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.value import _depth, _Stalls


def _note_stall(lexer: _Lexer, kind: str, rule: int, at: int) -> _Stalls:
    """A match has kept nothing. If it has done the same before, the stack must now be lower."""
    state = lexer.state
    depths = state.stalls[1] if state.stalls and state.stalls[0] == at else {}
    key, depth = (rule or kind, state.mode, state.after), _depth(state.stack)
    if depth >= depths.get(key, depth + 1):
        raise lexer.buffer.error(f"{kind} keeps nothing here again and again")
    return at, {**depths, key: depth}
