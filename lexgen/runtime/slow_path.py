"""The slow path: one match at a time, whatever it does."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from typing import TypeVar

from lexgen.runtime.actions import _ACTIONS, _Effect
from lexgen.runtime.block import _CR
from lexgen.runtime.dfa import _ERRORS, _STARTS
from lexgen.runtime.errors import _cite, _lex_error
from lexgen.runtime.indentation import _Indenter
from lexgen.runtime.matcher import _Match, _Matcher
from lexgen.runtime.modes import _depth, _Frame
from lexgen.runtime.state import _State
from lexgen.runtime.tables import _AFTER, _END_ENTRY, _MODES, _NONEMPTY_ENTRY, _RULES
from lexgen.runtime.tokens import Token, _token

_Batch = Iterable[Token]
_SomeLexer = TypeVar("_SomeLexer", bound="_Lexer")
_HAS_EMPTY_MATCHES = _STARTS[:_NONEMPTY_ENTRY] != _STARTS[_NONEMPTY_ENTRY:_END_ENTRY]
_HAS_END_RULES = any(map(any, _STARTS[_END_ENTRY : _END_ENTRY + _NONEMPTY_ENTRY]))


class _Lexer(_State):
    """The state changes before each token is yielded, so scanning can start anew after any."""

    last_piece = (0, 0, False)  # The rule and the start of the last `more`, and whether it skips.
    partial = False
    is_exact = False  # Whether `position` holds, though the last token does not end there.
    closed = False  # Whether what the end of the input leaves open has been dealt with.
    ended = False  # Whether a rule for the end of the input has had its one turn.
    # A Scanner empties this before it looks ahead. Whoever is then the first to change the state
    # puts a copy of it here, so the usual token, which changes nothing, costs no copy.
    undo: list[_Lexer] | None = None

    def __init__(self, matcher: _Matcher, errors: str, skipped: bool) -> None:
        if errors not in ("strict", "token"):
            raise ValueError(f'errors must be "strict" or "token", not {errors!r}')
        super().__init__(matcher)
        self.strict, self.skipped, self.indenter = errors == "strict", bool(skipped), _Indenter()

    def copy(self: _SomeLexer) -> _SomeLexer:
        """One in the same state, with a buffer of its own. A whole input's memo is shared."""
        twin, old = object.__new__(type(self)), self.matcher
        matcher = _Matcher(old.buffer.copy(), old.memo if old.keeps_memo else None, old.keeps_memo)
        vars(twin).update(vars(self), matcher=matcher, buffer=matcher.buffer, undo=None)
        twin.indenter, twin.openers = self.indenter.copy(), dict(self.openers)
        return twin

    def follow(self, token: Token) -> None:
        """Go on as after a token."""
        self.after = _AFTER.get(token.kind, 0)

    def move_to(self, offset: int) -> None:
        if offset != self.buffer.start:
            self.buffer.start = self.position = offset
            self.closed = self.ended = False

    def next_match(self, entry: int, at: int) -> Generator[None, None, _Match]:
        """A match may be empty only if it leaves its mode, and no `more` is pending."""
        if _HAS_EMPTY_MATCHES and self.buffer.start == self.position:
            match = rule, end, _, _ = yield from self.matcher.match(entry, at)
            if rule and (end > at or self.can_leave(rule) or (yield from self.can_goto(rule, at))):
                return match
        return (yield from self.matcher.match(_NONEMPTY_ENTRY + entry, at))

    def can_goto(self, rule: int, at: int) -> Generator[None, None, bool]:
        """At the end of the input, an empty `goto` gives way to the mode's own rule for that."""
        if ("pop", None) in _RULES[rule].actions:
            return False
        yield from self.buffer.refill(at)
        return at < self.buffer.size or not (self.partial or (yield from self.end_rule()))

    def can_leave(self, rule: int) -> bool:
        names = [name for name, _ in _RULES[rule].actions]
        return names.count("push") < names.count("pop") <= _depth(self.stack)

    def end_rule(self) -> Generator[None, None, int]:
        """The mode's rule for the end of the input, if it may have its turn."""
        if self.partial or self.ended:
            return 0
        entry = _END_ENTRY + self.after + self.mode
        rule, _, _, _ = yield from self.matcher.match(entry, self.buffer.size)
        return rule if _RULES[rule].actions.count(("pop", None)) <= _depth(self.stack) else 0

    def close_mode(self) -> Generator[_Batch | None, None, bool]:
        """Let an end rule leave its mode or report an error. True if scanning then goes on."""
        rule = yield from self.end_rule()
        leaves = self.can_leave(rule)
        if leaves or _ERRORS[rule] is not None:
            yield from self.commit(rule, self.buffer.size, is_last=not leaves)
        return leaves

    def step(self) -> Generator[_Batch | None, None, bool]:
        """Take one match, or one run of text where there is none. False at the end."""
        buffer, at = self.buffer, self.position
        rule, end, stop, state = yield from self.next_match(self.after + self.mode, at)
        if rule:
            yield from self.commit(rule, end)
            return True
        yield from buffer.refill(stop)
        if at == buffer.size:
            return False
        end, after_error = at + 1, _AFTER.get("ERROR", 0) + self.mode
        while not self.strict:
            yield from buffer.refill(end)
            if end == buffer.size or (yield from self.next_match(after_error, end))[0]:
                break
            end += 1
        effect = _Effect(self, 0, at, end)
        effect.detail = (0, at, stop, state)
        yield from self.apply(effect)
        return True

    def commit(self, rule: int, end: int, is_last: bool = False) -> Iterator[_Batch | None]:
        effect = _Effect(self, rule, self.position, end)
        effect.is_last = is_last
        for name, argument in _RULES[rule].actions:
            if not effect.cancelled:
                yield from _ACTIONS[name](effect, argument) or ()
        yield from self.apply(effect)

    def apply(self, effect: _Effect) -> Iterator[_Batch | None]:
        buffer, end, failed = self.buffer, effect.end, effect.kind == "ERROR"
        if end == buffer.size and end and buffer.read(end - 1, end) == _CR:
            yield from buffer.refill(end)  # An LF would change the line in which the token ends.
        if effect.more and not failed:
            self.mode, self.stack, self.position = effect.mode, effect.stack, end
            self.last_piece, self.stalls = (effect.rule, effect.at, effect.skip), effect.stalls
            return
        self.join_chunks()
        yield from map(self.batch_of, self.indenter.before(effect, buffer))
        if effect.is_last:
            self.ended = self.closed = True
        token = _token(effect.kind, buffer.block, buffer.start, end, effect.detail)
        if effect.skip and not failed:
            token.skipped = True
        batch = self.batch_of(token)
        if not effect.cancelled:
            self.mode, self.stack, self.stalls = effect.mode, effect.stack, effect.stalls
        if failed or not effect.skip:
            self.after = _AFTER.get(effect.kind, 0)
        buffer.start = self.position = end
        if failed or self.skipped or not effect.skip:
            yield batch

    def batch_of(self, token: Token) -> _Batch:
        if self.strict and token.kind == "ERROR":
            raise token.error()
        return (token,)

    def finish(self) -> Iterator[_Batch | None]:
        """Deal with what the end of the input has left open."""
        if self.buffer.chunks:
            self.join_chunks()
        buffer, block, size = self.buffer, self.buffer.block, self.buffer.size
        if buffer.start < size:
            rule, at, skip = self.last_piece
            effect = _Effect(self, rule, size, size)
            effect.skip, effect.detail, self.closed = skip, (rule, at, size, 0), True
            if not (self.partial and self.stack):
                effect.cancel(f"{_cite(block, buffer.start, size)} is never closed")
            yield from self.apply(effect)
        elif self.stack and not (self.partial or self.closed):
            self.closed = not self.strict
            yield self.batch_of(self.unclosed(self.stack))
        yield from zip(self.indenter.at_end(buffer))
        if _HAS_END_RULES and (rule := (yield from self.end_rule())):
            yield from self.commit(rule, size, is_last=True)

    def unclosed(self, frame: _Frame) -> Token:
        """An empty ERROR token at the end, whose error lies at the token that pushed."""
        block, size = self.buffer.block, self.buffer.size
        home = block if frame.start >= block.base else self.openers[frame.depth]
        has_text = frame.end > frame.start
        opener = _cite(home, frame.start, frame.end) if has_text else "the mode entered here"
        message = f"{opener} is never closed: the input ends in mode {_MODES[self.mode]}"
        return _token("ERROR", block, size, size, _lex_error(message, home, frame.start))
