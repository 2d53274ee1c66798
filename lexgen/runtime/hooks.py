"""Calls hooks on the tokens that the three paths find."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, cast

from lexgen.runtime.actions import _carry_out
from lexgen.runtime.compiled_path import (
    _AFTER_LAST_TOKEN,
    _BEFORE_LAST_TOKEN,
    _cursor_start,
    _take_over,
)
from lexgen.runtime.conversion import _check_kinds, _Conversions
from lexgen.runtime.driver import _Driver
from lexgen.runtime.errors import LexError
from lexgen.runtime.hook_lexer import _HookLexer
from lexgen.runtime.modes import _mode_number
from lexgen.runtime.progress import _note_stall
from lexgen.runtime.slow_path import _Batch, _Lexer
from lexgen.runtime.tables import _AFTER, _CALLS, _HOOK_NAMES, _LAYOUT, KINDS
from lexgen.runtime.tokens import Token, _token

if TYPE_CHECKING:
    from lexgen.runtime.compiled_path import _CompiledMatcher, _Cursor

# By kind, what it adds to a mode's entry. A hook may change a kind for another like it at no cost.
_LIKENESS = {kind: _AFTER.get(kind, 0) for kind in KINDS if kind not in ("ERROR", *_LAYOUT)}


class Lexer:
    """The second argument of a hook. The actions of the token's rule have had their effect."""

    def __init__(self, driver: _OwnDriver) -> None:
        self._driver = driver

    @property
    def previous(self) -> Token | None:
        """The last token that was not skipped, and is no INDENT or DEDENT."""
        return self._driver.lexer.previous

    @property
    def modes(self) -> tuple[str, ...]:
        """The stack of modes, the current one last."""
        return self._driver.modes(_AFTER_LAST_TOKEN)

    def push_mode(self, mode: str) -> None:
        """Enter a mode above the current one."""
        _carry_out(self._driver.halt(), "push", _mode_number(mode))

    def set_mode(self, mode: str) -> None:
        """Replace the current mode."""
        _carry_out(self._driver.halt(), "goto", _mode_number(mode))

    def pop_mode(self) -> None:
        """Return to the mode below. If there is none, that is an error at the token."""
        lexer = self._driver.halt()
        if not lexer.stack:
            raise lexer.buffer.error("there is no mode below the current one")
        _carry_out(lexer, "pop", None)

    def keep(self, count: int) -> None:
        """End the token after so many characters at most. The rest is read again."""
        lexer, token = self._driver.halt(), cast(Token, self._driver.token)
        if operator.index(count) < 0:
            raise ValueError(f"a token cannot keep {count} characters")
        lexer.position = min(lexer.position, lexer.buffer.start + count)
        token.text = lexer.buffer.read(lexer.buffer.start, lexer.position)


class _OwnDriver(_Driver):
    """Tokens are found as if there were no hooks, for as long as a hook changes nothing in that.

    If one does, the lexer is halted right after that token, and the paths start anew from there.
    """

    lexer: _HookLexer
    is_lazy = True
    token: Token | None = None  # The one whose hook is running, and its length as it was found.
    length = 0
    latest: Token | None = None  # It becomes the lexer's `previous` once it has been taken.
    is_in_batch = False  # It stays true if an exception ends the batch.

    def __init__(self, lexer: _Lexer, convert: _Conversions, hooks: object) -> None:
        super().__init__(lexer, convert, hooks)
        if isinstance(hooks, type):
            raise TypeError(f"hooks must be an object, not a class: write {hooks.__name__}()")
        if missing := [name for name in _HOOK_NAMES if not callable(getattr(hooks, name, None))]:
            lack = "give hooks= an object with" if hooks is None else "the hooks object lacks"
            raise TypeError(f"{lack} these methods: {', '.join(missing)}")
        view = self.view = Lexer(self)
        self.lexer.ask = lambda name, token: getattr(hooks, name)(token, view)
        self.calls: dict[int, Callable[[Token, Lexer], Any]] = {
            rule: getattr(hooks, name) for rule, name in _CALLS.items()
        }

    def new_cursor(self, compiled: _CompiledMatcher) -> _Cursor:
        return compiled.cursor(_cursor_start(self.lexer, steered=True), None)

    def state(self, moment: int = _AFTER_LAST_TOKEN) -> _Lexer:
        twin = cast(_HookLexer, super().state(moment))
        if moment == _AFTER_LAST_TOKEN and self.latest:
            twin.previous = self.latest
        return twin

    def turns(self) -> Iterator[_Batch | None]:
        lexer = self.lexer
        while True:
            while lexer.queue:
                token, lexer.queue = lexer.queue
                if not token.skipped and token.kind not in _LAYOUT:
                    lexer.follow(token)
                if lexer.gives_skipped or not token.skipped:
                    yield (token,)
            lexer.is_exact = False
            for batch in super().turns():
                yield None if batch is None else self.with_hooks(batch)
                if self.is_in_batch:
                    return
                if lexer.is_exact:
                    break
            else:
                return

    def with_hooks(self, batch: _Batch) -> Iterator[Token]:
        lexer, calls, view = self.lexer, self.calls, self.view
        self.is_in_batch = True
        for token in batch:
            kind, skipped, detail = token.kind, token.skipped, token._detail
            if type(detail) is tuple and (hook := calls.get(detail[0])):
                text = token.text
                self.token, self.length = token, len(text)
                try:
                    result = hook(token, view)
                except BaseException as error:
                    result = error
                if (
                    result is not None
                    or lexer.is_exact
                    or token.text is not text
                    or (token.kind is not kind and _LIKENESS.get(token.kind) != _LIKENESS[kind])
                    or (token.skipped is not skipped and _AFTER)
                ):
                    self.replace(token, detail[0], result)
                    break
                self.token, skipped = None, token.skipped
            if not (skipped or kind in _LAYOUT):
                self.latest = token
                yield token
                lexer.previous = token
            elif lexer.gives_skipped or not skipped:
                yield token
            else:
                self.save_undo()
        self.is_in_batch = False

    def save_undo(self) -> None:
        """A cursor can go back by one token. That is too little once a token has been dropped."""
        if (undo := self.lexer.undo) is not None and not undo:
            undo.append(self.state(_BEFORE_LAST_TOKEN))

    def halt(self) -> _HookLexer:
        """Make the lexer's state that after the hook's token, with the buffer at its start."""
        lexer = self.lexer
        if self.token is None:
            raise RuntimeError("only a called hook may change the lexer, and only while it runs")
        if not lexer.is_exact:
            self.save_undo()
            if self.cursor is not None:
                _take_over(lexer, self.cursor, _AFTER_LAST_TOKEN)
            lexer.buffer.start = self.token.start
            lexer.position, lexer.is_exact = self.token.start + self.length, True
            lexer.after = _AFTER.get(lexer.previous.kind, 0) if lexer.previous else 0
            self.cursor = self.latest = None
        return lexer

    def replace(self, token: Token, rule: int, result: object) -> None:
        """Queue what a hook has made of its token. `result` is what it returned or raised."""
        lexer = self.halt()
        start = lexer.buffer.start
        try:
            tokens = self.tokens_of(token, _CALLS[rule], result)
            if lexer.position == start:
                lexer.stalls = _note_stall(lexer, rule, start)
        except BaseException:
            lexer.position = start
            raise
        finally:
            self.token, lexer.buffer.start = None, lexer.position
        for queued in reversed(tokens):
            lexer.queue = queued, lexer.queue

    def tokens_of(self, token: Token, name: str, result: object) -> list[Token]:
        lexer = self.lexer
        try:
            if isinstance(result, BaseException):
                raise result
            tokens = [token] if result is None else _listed(result, name)
        except LexError as error:
            if lexer.strict:
                raise
            return [_token("ERROR", token._block, lexer.buffer.start, lexer.position, error)]
        _check_kinds(given.kind for given in tokens)
        for given in tokens:
            lexer.batch_of(given)  # It raises for an ERROR token, if errors are strict.
        return tokens


def _listed(result: object, name: str) -> list[Token]:
    items: list[Any] = list(result) if isinstance(result, Iterable) else [None]
    if not all(isinstance(item, Token) for item in items):
        raise TypeError(f"the hook {name} must return None or a list of tokens, not {result!r:.80}")
    return items
