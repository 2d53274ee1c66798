"""In this spec, the layout of lines has no meaning."""

from __future__ import annotations

from collections.abc import Iterable

from lexgen.runtime.actions import _Effect
from lexgen.runtime.buffer import _Buffer
from lexgen.runtime.tables import Kind
from lexgen.runtime.text_str import _Text
from lexgen.runtime.tokens import Token


class _Indenter:
    """All of the input is one logical line, which has begun and never ends."""

    in_line, margin, level = True, 0, 0

    def copy(self) -> _Indenter:
        return self

    def measure(self, buffer: _Buffer, position: int) -> Iterable[None]:
        return ()

    def before(self, effect: _Effect, buffer: _Buffer) -> Iterable[Token]:
        return ()

    def at_end(self, buffer: _Buffer) -> Iterable[Token]:
        return ()

    def end_line_fast(self, text: _Text, start: int, end: int, last: int) -> bool:
        return False

    def begin_line_fast(self) -> Kind | None:
        return None

    def resume(self, in_line: bool, margin: int, opened: list[int]) -> None:
        pass
