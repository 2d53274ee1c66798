"""The slow path: one match at a time, whatever it does."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Iterator
from typing import Any, TypeVar

from lexgen.runtime.actions import _ACTIONS, _Effect
from lexgen.runtime.block import _CR, _Block
from lexgen.runtime.dfa import _ERRORS, _STARTS
from lexgen.runtime.errors import _cite, _lex_error, _message
from lexgen.runtime.matcher import _Match, _Matcher
from lexgen.runtime.tables import _MAX_DEPTH, _MODES, _RULES
from lexgen.runtime.text_str import _Text
from lexgen.runtime.tokens import Token, _token

_Batch = Iterable[Token]
_Self = TypeVar("_Self", bound="_SlowPath")
_END_ENTRY = 2 * len(_MODES)
_HAS_END_RULES = any(map(any, _STARTS[_END_ENTRY : _END_ENTRY + len(_MODES)]))


class _SlowPath(_Matcher):
    """The state changes before each token is yielded, so scanning can start anew after any."""

    in_line, margin, level = True, 0, 0  # Only for a spec with `indent` do these change.
    partial = False
    closed = False  # Whether what the end of the input leaves open has been dealt with.
    ended = False  # Whether a rule for the end of the input has had its one turn.
    window: Any = None  # The fast path's.
    matcher: Any = None  # The compiled loop's, with its memo of the block.
    cursor: Any = None  # The compiled loop's, while that runs.

    def __init__(
        self,
        text: _Text,
        errors: str,
        skipped: bool,
        filename: Any = None,
        limit: int | None = None,
    ) -> None:
        if errors not in ("strict", "token"):
            raise ValueError(f'errors must be "strict" or "token", not {errors!r}')
        super().__init__(text, limit)
        self.strict, self.skipped = errors == "strict", bool(skipped)
        if filename is not None:
            self.filename = os.fsdecode(filename)
        self.position = 0  # Of the next match. It is past `start` after a `more`.
        self.mode = 0

    def next_match(self, at: int) -> Generator[None, None, _Match]:
        """A match may be empty only if it has a mode to leave, and no `more` is pending."""
        if self.stack and self.start == self.position:
            match = yield from self.match(self.mode, at)
            if match[0] and (match[1] > at or self.can_leave(match[0])):
                return match
        return (yield from self.match(len(_MODES) + self.mode, at))

    def can_leave(self, rule: int) -> bool:
        names = [name for name, _ in _RULES[rule].actions]
        return names.count("push") < names.count("pop") <= self.depth

    def end_rule(self) -> Generator[None, None, int]:
        """The mode's rule for the end of the input, if it may have its turn."""
        if self.partial or self.ended:
            return 0
        rule = (yield from self.match(_END_ENTRY + self.mode, self.size))[0]
        return rule if _RULES[rule].actions.count(("pop", None)) <= self.depth else 0

    def close_mode(self) -> Generator[_Batch | None, None, bool]:
        """Let an end rule leave its mode or report an error. True if scanning then goes on."""
        rule = yield from self.end_rule()
        leaves = self.can_leave(rule)
        if leaves or _ERRORS[rule] is not None:
            yield from self.commit(rule, self.size, is_last=not leaves)
        return leaves

    def step(self) -> Generator[_Batch | None, None, bool]:
        """Take one match, or one run of text where there is none. False at the end."""
        at = self.position
        rule, end, stop, state = yield from self.next_match(at)
        if rule:
            yield from self.commit(rule, end)
            return True
        yield from self.refill(stop)
        if at == self.size:
            return False
        end = at + 1
        while not self.strict:
            yield from self.refill(end)
            if end == self.size or (yield from self.next_match(end))[0]:
                break
            end += 1
        effect = _Effect(self, self.mode, 0, at, end)
        effect.detail = (0, at, stop, state)
        yield from self.apply(effect)
        return True

    def commit(self, rule: int, end: int, is_last: bool = False) -> Iterator[_Batch | None]:
        effect = _Effect(self, self.mode, rule, self.position, end)
        effect.is_last = is_last
        for name, argument in _RULES[rule].actions:
            if not effect.cancelled:
                yield from _ACTIONS[name](effect, argument) or ()
        yield from self.apply(effect)

    def apply(self, effect: _Effect) -> Iterator[_Batch | None]:
        start, end, failed = self.start, effect.end, effect.kind == "ERROR"
        if end == self.size and end and self.read(end - 1, end) == _CR:
            yield from self.refill(end)  # An LF would change the line in which the token ends.
        if effect.more and not failed:
            self.mode, self.stack, self.position = effect.mode, effect.stack, end
            self.last_piece = effect.rule, effect.at, effect.skip
            return
        self.join_chunks()
        yield from zip(self.layout(effect))
        if effect.is_last:
            self.ended = self.closed = True
        if failed and self.strict:
            if effect.rule:
                raise self.error(effect.detail)
            message = str(_message(self.block, start, *effect.detail))
            raise _lex_error(message, self.block, effect.at, self.filename)
        if not effect.cancelled:
            self.mode, self.stack = effect.mode, effect.stack
        self.start = self.position = end
        if failed or self.skipped or not effect.skip:
            yield (_token(effect.kind, self.block, start, end, effect.detail),)

    def finish(self) -> Iterator[_Batch | None]:
        """Deal with what the end of the input has left open."""
        self.join_chunks()
        if self.start < self.size:
            rule, at, skip = self.last_piece
            effect = _Effect(self, self.mode, rule, self.size, self.size)
            effect.skip, self.closed = skip, True
            effect.detail = (rule, at, self.size, 0)
            if not (self.partial and self.stack):
                effect.cancel(f"{_cite(self.block, self.start, self.size)} is never closed")
            yield from self.apply(effect)
        elif self.stack and not (self.partial or self.closed):
            _, start, end, depth, _ = self.stack
            block = self.block if start >= self.block.base else self.openers[depth]
            opener = _cite(block, start, end) if end > start else "the mode entered here"
            message = f"{opener} is never closed: the input ends in mode {_MODES[self.mode]}"
            self.closed = not self.strict
            yield (self.empty_error(message, block, start),)
        yield from zip(self.layout(None))
        if _HAS_END_RULES and (rule := (yield from self.end_rule())):
            yield from self.commit(rule, self.size, is_last=True)

    def empty_error(self, message: str, block: _Block, offset: int) -> Token:
        if self.strict:
            raise _lex_error(message, block, offset, self.filename)
        return _token("ERROR", self.block, self.start, self.start, message)

    def layout(self, effect: _Effect | None) -> Iterable[Token]:
        """The tokens that the layout of lines puts before a token, or at the end."""
        return ()

    def prepare(self) -> Iterable[None]:
        """Do what must be done before any path takes the next match."""
        return ()

    def copy(self: _Self) -> _Self:
        """A lexer in the same state, which shares the text and the memos."""
        self.sync()
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), cursor=None)
        return twin

    def sync(self) -> None:
        """Take over what the compiled loop has done so far."""
        if (cursor := self.cursor) is not None:
            base, self.mode = self.block.base, cursor.mode
            self.start, self.position = base + cursor.start, base + cursor.position
            for below, start, end in cursor.take_modes():
                self.stack = (below, start, end, self.depth + 1, self.stack)

    @property
    def depth(self) -> int:
        return self.stack[3] if self.stack else 0

    @property
    def room(self) -> int:
        return _MAX_DEPTH - self.depth
