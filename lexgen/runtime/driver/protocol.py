"""The hooks that this spec names."""  # A sample, written by scripts/regenerate.

from __future__ import annotations

from collections.abc import Iterable
from typing import Optional, Protocol

from lexgen.runtime.state.tokens import Token
from lexgen.runtime.state.view import Lexer


class Hooks(Protocol):
    """The methods that the object given as `hooks=` must have."""

    def is_allowed(self, token: Token, lexer: Lexer, /) -> bool: ...
    def on_sign(self, token: Token, lexer: Lexer, /) -> Iterable[Token] | None: ...


_GivenHooks = Optional[Hooks]
