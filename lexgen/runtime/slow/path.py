"""The slow path: one match at a time, whatever it does."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import Optional

from lexgen.runtime.slow.actions import _ACTIONS, _Effect
from lexgen.runtime.slow.choosing import _HAS_EMPTY_MATCHES, _HAS_END_RULES, _end_rule, _leaves
from lexgen.runtime.slow.guards import _next_match
from lexgen.runtime.slow.indentation import _close_levels, _lay_out, _measure
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token, _token
from lexgen.runtime.state.value import _UNMEASURED, _Frame
from lexgen.runtime.tables.dfa import _ERRORS
from lexgen.runtime.tables.spec import _AFTER, _INDENTS, _MODES, _RULES
from lexgen.runtime.text.block import _CR
from lexgen.runtime.text.errors import _cite, _lex_error

_Turn = Iterator[Optional[Token]]  # None asks for more input.
_MATCHES_AT_END = _HAS_EMPTY_MATCHES or _HAS_END_RULES


def _has_ended(lexer: _Lexer) -> bool:
    """Whether it is plain that no token is left. For a short text, a turn would be a large cost."""
    buffer, is_open = lexer.buffer, lexer.state.stack or _INDENTS
    return buffer.start == buffer.size and buffer.final and not (is_open or _MATCHES_AT_END)


def _slow_path(lexer: _Lexer) -> _Turn:
    """One turn. The state changes before each token is yielded, so any can be gone on from."""
    if lexer.state.margin == _UNMEASURED:
        yield from _measure(lexer)
    elif lexer.state.closed or not ((yield from _step(lexer)) or (yield from _close_mode(lexer))):
        yield from _finish(lexer)
        lexer.is_ready = False


def _step(lexer: _Lexer) -> Generator[Token | None, None, bool]:
    """Take one match, or one run of text where there is none. False at the end."""
    buffer, mode, at = lexer.buffer, lexer.state.mode, lexer.position + lexer.state.joined
    if buffer.final and at == buffer.size and not _HAS_EMPTY_MATCHES:
        return False
    rule, end, stop, state = yield from _next_match(lexer, lexer.state.after + mode, at)
    if rule:
        yield from _take(_Effect(lexer, rule, at, end))
        return True
    yield from buffer.refill(stop)
    if at == buffer.size:
        return False
    end, after_error = at + 1, _AFTER.get("ERROR", 0) + mode
    while not lexer.strict:
        yield from buffer.refill(end)
        if end == buffer.size or (yield from _next_match(lexer, after_error, end))[0]:
            break
        end += 1
    effect = _Effect(lexer, 0, at, end)
    effect.detail = (0, at, stop, state)
    yield from _apply(effect)
    return True


def _close_mode(lexer: _Lexer) -> Generator[Token | None, None, bool]:
    """Let an end rule leave its mode or report an error. True if scanning then goes on."""
    if not (rule := _end_rule(lexer)):
        return False
    leaves, size = _leaves(rule, lexer.state), lexer.buffer.size
    if leaves or _ERRORS[rule] is not None:
        yield from _take(_Effect(lexer, rule, size, size, is_last=not leaves))
    return leaves


def _take(effect: _Effect) -> _Turn:
    for name, argument in _RULES[effect.rule].actions:
        if not effect.cancelled:
            yield from _ACTIONS[name](effect, argument) or ()
    yield from _apply(effect)


def _apply(effect: _Effect) -> _Turn:
    lexer, buffer, end = effect.lexer, effect.lexer.buffer, effect.end
    start, failed = lexer.position, effect.kind == "ERROR"
    if end == buffer.size and end and buffer.read(end - 1, end) == _CR:
        yield from buffer.refill(end)  # An LF would change the line in which the token ends.
    if effect.more and not failed:
        piece = (effect.rule, effect.at, effect.skip)
        lexer.move(start, effect.state_after(joined=end - start, last_piece=piece))
        return
    lexer.join_chunks()
    for layout in _lay_out(effect):
        yield _allowed(layout, lexer)
    if effect.is_last:
        lexer.state = lexer.state.updated(closed=True, ended=(*lexer.state.ended, effect.rule))
    token = _allowed(_token(effect.kind, buffer.block, start, end, effect.detail), lexer)
    skipped = effect.skip and not failed
    after = lexer.state.after if skipped else _AFTER.get(effect.kind, 0)
    lexer.move(end, effect.state_after(joined=0, after=after))
    if skipped:
        token.skipped = True
    if lexer.finds_skipped or not skipped:
        yield token


def _allowed(token: Token, lexer: _Lexer) -> Token:
    if lexer.strict and token.kind == "ERROR":
        raise token.error()
    return token


def _finish(lexer: _Lexer) -> _Turn:
    """Deal with what the end of the input has left open."""
    lexer.join_chunks()
    state, block, size = lexer.state, lexer.buffer.block, lexer.buffer.size
    if state.joined:
        rule, at, skip = state.last_piece
        lexer.state = state.updated(closed=True)
        effect = _Effect(lexer, rule, size, size)
        effect.skip, effect.detail = skip, (rule, at, size, 0)
        if not (lexer.partial and state.stack):
            effect.cancel(f"{_cite(block, lexer.position, size)} is never closed")
        yield from _apply(effect)
    elif state.stack and not (lexer.partial or state.closed):
        token = _allowed(_unclosed(lexer, state.stack), lexer)
        lexer.state = state.updated(closed=True)
        yield token
    yield from _close_levels(lexer)
    while rule := _end_rule(lexer):
        yield from _take(_Effect(lexer, rule, size, size, is_last=True))


def _unclosed(lexer: _Lexer, frame: _Frame) -> Token:
    """An empty ERROR token at the end, whose error lies at the token that pushed."""
    block, size = lexer.buffer.block, lexer.buffer.size
    home = block if frame.start >= block.base else lexer.openers[frame.depth]
    has_text = frame.end > frame.start
    opener = _cite(home, frame.start, frame.end) if has_text else "the mode entered here"
    message = f"{opener} is never closed: the input ends in mode {_MODES[lexer.state.mode]}"
    return _token("ERROR", block, size, size, _lex_error(message, home, frame.start, frame.end))
