"""The states of a lazy DFA that are known so far."""

import os
from bisect import bisect_right
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexgen.automata.subset import Construction

# A row has, by symbol, the next state, and then by symbol the rule that matches if that symbol
# comes next. The last symbol is the end of the text. Last comes None, or a lookaround: the entry to
# run, from how far back, and by what that accepts the state to go on in.
Row = tuple[Any, ...]


class Symbols(dict[int, int]):
    """By character. Symbol `owners[i]` has those from `bounds[i]` up to the next bound."""

    def __init__(self, bounds: Sequence[int], owners: Sequence[int]) -> None:
        self.bounds, self.owners, self.end = bounds, owners, max(owners) + 1

    def __missing__(self, point: int) -> int:
        symbol = self.owners[bisect_right(self.bounds, point) - 1]
        if len(self) < 10_000:
            self[point] = symbol
        return symbol

    def of(self, text: str | bytes) -> Sequence[int]:
        """The symbols of a text, and then its end, which so also stands before its start."""
        characters = text if isinstance(text, str) else text.decode("latin-1")
        symbols = characters.translate(self) + chr(self.end)
        return symbols.encode("latin-1") if self.end < 256 else list(map(ord, symbols))


class OnDemand:
    """What `Symbols.of` gives for a text up to `stop`, worked out at each read."""

    def __init__(self, symbols: Symbols, text: str | bytes, stop: int) -> None:
        self._symbols, self._text, self._stop, self.reads = symbols, text, stop, 0

    def __getitem__(self, at: int) -> int:
        self.reads += 1
        is_inside = 0 <= at < self._stop
        return self._symbols[ord(self._text[at : at + 1])] if is_inside else self._symbols.end


class States:
    """Rows are only ever added, and each whole, so that threads can read them without a lock.

    State 0 is dead. One that has not been built has the row `unknown`, which leads nowhere.
    """

    def __init__(self, symbols: Symbols, construction: "Construction | None") -> None:
        self.construction = construction  # None while it is still pickled.
        self.unknown: Row = (*[0] * 2 * (symbols.end + 1), "unknown")
        self.rows: list[Row] = [(*self.unknown[:-1], None)]
        self.starts: dict[int, tuple[int, ...]] = {}  # By entry and the symbol before.


def compiled_loop() -> Any:
    """The extension that `native/` holds, or None."""
    try:
        is_wanted = os.environ.get("LEXGEN_PURE") != "1"
        return import_module("lexgen.matching._known_states") if is_wanted else None
    except ImportError:
        return None
