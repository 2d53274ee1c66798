"""The hooks that this spec names."""  # A sample, written by scripts/regenerate.

from __future__ import annotations

from collections.abc import Iterable
from typing import Optional, Protocol

from lexgen.runtime.hooks import Lexer
from lexgen.runtime.tokens import Token


class Hooks(Protocol):
    """The methods that the object given as `hooks=` must have."""

    def is_allowed(self, token: Token, lexer: Lexer, /) -> bool: ...
    def on_sign(self, token: Token, lexer: Lexer, /) -> Iterable[Token] | None: ...


_GivenHooks = Optional[Hooks]
