"""Where a lexer stands, as the actions see it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexgen.runtime.block import _Block, _excerpt
from lexgen.runtime.errors import _CONTEXT
from lexgen.runtime.matcher import _Matcher
from lexgen.runtime.modes import _Frame

if TYPE_CHECKING:
    from lexgen.runtime.captures import _Tried


# A position, and by rule, mode and `after` the depth at which a match there has kept nothing.
_Stalls = tuple[int, dict[tuple[int, int, int], int]]


class _State:
    position = 0  # Of the next match. It is past the buffer's `start` after a `more`.
    mode = 0
    stack: _Frame | None = None
    after = 0  # What the last token's kind adds to the mode, to give the DFA's entry.
    stalls: _Stalls | None = None
    tried: tuple[_Block, _Tried] | None = None  # What `until` has found out about a block.

    def __init__(self, matcher: _Matcher) -> None:
        self.matcher, self.buffer = matcher, matcher.buffer
        self.openers: dict[int, _Block] = {}  # By depth, the token that pushed, once it is let go.

    def join_chunks(self) -> None:
        """The buffer then lets go of old text, so keep what an error may have to cite."""
        buffer, frame = self.buffer, self.stack
        while buffer.chunks and frame:
            if (kept := self.openers.get(frame.depth)) and kept.base == frame.start:
                break
            if frame.start < buffer.start:
                stop = frame.start + _CONTEXT + 1
                self.openers[frame.depth] = _excerpt(buffer.block, frame.start, stop)
            frame = frame.below
        buffer.join_chunks()
