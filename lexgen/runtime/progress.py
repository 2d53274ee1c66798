"""Stops a scanner that goes round in a circle without taking any text."""

from __future__ import annotations

from lexgen.runtime.modes import _depth
from lexgen.runtime.state import _Stalls, _State
from lexgen.runtime.tables import _RULES


def _note_stall(lexer: _State, rule: int, at: int) -> _Stalls:
    """A match has kept nothing. If it has done the same before, the stack must now be lower."""
    depths = lexer.stalls[1] if lexer.stalls and lexer.stalls[0] == at else {}
    key, depth = (rule, lexer.mode, lexer.after), _depth(lexer.stack)
    if depth >= depths.get(key, depth + 1):
        raise lexer.buffer.error(f"{_RULES[rule].kind} keeps nothing here again and again")
    return at, {**depths, key: depth}
