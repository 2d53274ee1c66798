"""The state that hooks add to a lexer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Optional

from lexgen.runtime.matcher import _Matcher
from lexgen.runtime.slow_path import _Lexer
from lexgen.runtime.tables import _CALLS, _RULES
from lexgen.runtime.tokens import Token

_Queue = Optional[tuple[Token, Any]]  # A token and the rest. Copies of a scanner can share it.
_CALLS_SKIPPED = any(name in ("skip", "newline") for r in _CALLS for name, _ in _RULES[r].actions)


class _HookLexer(_Lexer):
    previous: Token | None = None
    queue: _Queue = None  # The tokens that a hook has given, and that are yet to be handed over.
    ask: Callable[[str, Token], object]  # Calls a guard. The driver sets it.

    def __init__(self, matcher: _Matcher, errors: str, skipped: bool) -> None:
        super().__init__(matcher, errors, skipped or _CALLS_SKIPPED)
        self.gives_skipped = bool(skipped)

    def follow(self, token: Token) -> None:
        super().follow(token)
        self.previous = token

    def move_to(self, offset: int) -> None:
        self.queue = self.queue if offset == self.buffer.start else None
        super().move_to(offset)
