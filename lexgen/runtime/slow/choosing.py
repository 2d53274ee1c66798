"""Which rule matches next, as far as the patterns and the modes decide."""

from __future__ import annotations

from collections.abc import Generator

from lexgen.runtime.matching.matcher import _Match
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.value import _depth, _State
from lexgen.runtime.tables.dfa import _STARTS
from lexgen.runtime.tables.spec import (
    _END_ENTRY,
    _END_RULES,
    _GUARDED_ENDS,
    _NONEMPTY_ENTRY,
    _RULES,
)

_HAS_EMPTY_MATCHES = _STARTS[:_NONEMPTY_ENTRY] != _STARTS[_NONEMPTY_ENTRY:_END_ENTRY]
_HAS_END_RULES = any(map(any, _STARTS[_END_ENTRY : _END_ENTRY + _NONEMPTY_ENTRY]))


def _best_match(lexer: _Lexer, entry: int, at: int) -> Generator[None, None, _Match]:
    """A match may be empty only if it leaves its mode, and no `more` is pending."""
    if _HAS_EMPTY_MATCHES and not lexer.state.joined:
        match = rule, end, _, _ = yield from lexer.matcher.match(entry, at)
        if rule and (end > at or _leaves(rule, lexer.state) or (yield from _goes(lexer, rule, at))):
            return match
    return (yield from lexer.matcher.match(_NONEMPTY_ENTRY + entry, at))


def _leaves(rule: int, state: _State) -> bool:
    """Whether a rule makes the stack of modes lower, and there are enough modes for that."""
    names = [name for name, _ in _RULES[rule].actions]
    return names.count("push") < names.count("pop") <= _depth(state.stack)


def _goes(lexer: _Lexer, rule: int, at: int) -> Generator[None, None, bool]:
    """At the end of the input, an empty `goto` gives way to the mode's own rule for that."""
    if ("pop", None) in _RULES[rule].actions:
        return False
    yield from lexer.buffer.refill(at)
    return at < lexer.buffer.size or not (lexer.partial or _end_rule(lexer))


def _end_rule(lexer: _Lexer) -> int:
    """The rule whose turn it is at the end of the input, which has arrived. 0 if there is none."""
    state, size = lexer.state, lexer.buffer.size
    if not _HAS_END_RULES or lexer.partial:
        return 0
    entries = [_END_ENTRY + state.after + state.mode]
    if state.ended:
        listed = _END_RULES[state.after + state.mode] if state.ended[-1] in _GUARDED_ENDS else ()
        entries = [entry for rule, entry in listed if rule not in state.ended]
    rule = next(filter(None, (lexer.matcher.match_now(entry, size)[0] for entry in entries)), 0)
    return rule if _RULES[rule].actions.count(("pop", None)) <= _depth(state.stack) else 0
