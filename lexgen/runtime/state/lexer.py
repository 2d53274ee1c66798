"""The one owner of a scan's position and state."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING

from lexgen.runtime.matching.matcher import _Matcher
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.state.value import _State
from lexgen.runtime.tables.spec import _CALLS, _HOOK_NAMES, _RULES
from lexgen.runtime.text.block import _Block, _excerpt
from lexgen.runtime.text.errors import _CONTEXT

if TYPE_CHECKING:
    from lexgen.runtime.matching.captures import _Tried

_FIRST_STATE = _State()
_CALLS_SKIPPED = any(name in ("skip", "newline") for r in _CALLS for name, _ in _RULES[r].actions)


class _Lexer:
    """A position and a state decide all the tokens that follow. The rest is options and memos.

    The paths take turns. Each starts from the position and the state, and ends with `move`. In
    between, the position is the end of the token that it has last handed over. If the lexer
    `is_watched`, the path also assigns the state before it hands over a token that changes it.
    """

    partial = False
    refused: tuple[Token, int] | None = None  # By a converter, with the position after it.
    tried: tuple[_Block, _Tried] | None = None  # What captures have found out about a block.
    # The blanks last measured, and their `_widths`. A blank can end a line, and to read the rest
    # each time would be quadratic.
    measured: tuple[range, list[int]] = (range(0), [])

    def __init__(self, matcher: _Matcher, errors: str, skipped: bool, hooks: object) -> None:
        if errors not in ("strict", "token"):
            raise ValueError(f'errors must be "strict" or "token", not {errors!r}')
        self.state = _FIRST_STATE
        self.previous: Token | None = None  # For hooks. `whole_state` adds it to the state.
        self.is_ready = True  # For a turn. One that fails, or that ends the input, leaves it false.
        self.matcher, self.buffer, self.hooks = matcher, matcher.buffer, hooks
        self.strict, self.is_watched = errors == "strict", bool(_CALLS)
        self.gives_skipped, self.finds_skipped = bool(skipped), bool(skipped) or _CALLS_SKIPPED
        self.openers: dict[int, _Block] = {}  # By depth, the token that pushed, once it is let go.

    @property
    def position(self) -> int:
        """Where the next token starts. The buffer needs it, and so holds it."""
        return self.buffer.start

    def move(self, position: int, state: _State) -> None:
        self.buffer.start, self.state, self.is_ready = position, state, True

    def stop(self, position: int) -> None:
        """A hook has failed at the token that starts here."""
        self.buffer.start, self.is_ready = position, False

    def refuse(self, token: Token) -> None:
        """A converter has failed. Go back to its token, unless a hook has made that of a match
        with more in it."""
        self.refused = token, self.position if _CALLS else token.end
        is_part = _CALLS and (self.state.queue or token.end != self.position)
        self.stop(self.position if is_part else token.start)

    def whole_state(self) -> _State:
        """`previous` changes at each token, so it is put into a state only when one is kept."""
        return self.state.updated(previous=self.previous) if _HOOK_NAMES else self.state

    def copy(self) -> _Lexer:
        """One that goes on from here on its own. A whole input's memo is shared."""
        twin, old = copy.copy(self), self.matcher
        matcher = _Matcher(old.buffer.copy(), old.memo if old.keeps_memo else None, old.keeps_memo)
        twin.matcher, twin.buffer, twin.openers = matcher, matcher.buffer, dict(self.openers)
        return twin

    def join_chunks(self) -> None:
        """The buffer then lets go of old text, so keep what an error may have to cite."""
        buffer, frame = self.buffer, self.state.stack
        while buffer.chunks and frame:
            if (kept := self.openers.get(frame.depth)) and kept.base == frame.start:
                break
            if frame.start < buffer.start:
                stop = frame.start + _CONTEXT + 1
                self.openers[frame.depth] = _excerpt(buffer.block, frame.start, stop)
            frame = frame.below
        buffer.join_chunks()
