"""The lexer as a hook sees it."""

from __future__ import annotations

import operator

from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.state.value import _Change, _mode_names, _mode_number, _steered
from lexgen.runtime.tables.text_str import _Text


class Lexer:
    """The second argument of a hook. The actions of the token's rule have had their effect."""

    __slots__ = ("_kept", "_lexer", "_token")

    _kept: _Text  # The part of the token's match that is not going to be read again.

    def __init__(self, lexer: _Lexer) -> None:
        self._lexer = lexer
        self._token: Token | None = None  # The one whose called hook is running.

    @property
    def previous(self) -> Token | None:
        """The last token that was not skipped, and is no INDENT or DEDENT."""
        return self._lexer.previous

    @property
    def modes(self) -> tuple[str, ...]:
        """The stack of modes, the current one last."""
        return _mode_names(self._lexer.state)

    def push_mode(self, mode: str) -> None:
        """Enter a mode above the current one."""
        self._change_mode(("push", _mode_number(mode)))

    def set_mode(self, mode: str) -> None:
        """Replace the current mode."""
        self._change_mode(("goto", _mode_number(mode)))

    def pop_mode(self) -> None:
        """Return to the mode below. If there is none, that is an error at the token."""
        if not self._lexer.state.stack:
            raise self._own_token().error("there is no mode below the current one")
        self._change_mode(("pop", None))

    def keep(self, count: int) -> None:
        """End the token after so many characters at most. The rest is read again."""
        token = self._own_token()
        if operator.index(count) < 0:
            raise ValueError(f"a token cannot keep {count} characters")
        token.text = self._kept = self._kept[:count]

    def _change_mode(self, change: _Change) -> None:
        token, lexer = self._own_token(), self._lexer
        end = token.start + len(self._kept)
        lexer.state = _steered(lexer.state, change, token._block, token.start, end)

    def _own_token(self) -> Token:
        if self._token is None:
            raise RuntimeError("only a called hook may change the lexer, and only while it runs")
        return self._token
