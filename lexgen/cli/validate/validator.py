"""Validates many texts with a spec or a machine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress, count, repeat
from operator import is_
from typing import NamedTuple

from lexgen.cli import reading
from lexgen.errors.failures import Failure
from lexgen.library.loading import can_hold, takes_bytes


class Fault(NamedTuple):
    offset: int | None
    message: str
    caret: int = 0  # The offset in characters, where `offset` counts a machine's symbols.


def invalid(kinds: Iterable[str | None]) -> Iterator[int]:
    """The indexes of the texts that have no kind."""
    return compress(count(), map(is_, kinds, repeat(None)))


class Validator:
    """`kinds` gives for each text its kind, "" if it has none, or None if it is invalid."""

    kinds: Callable[[Sequence[str]], list[str | None]]
    fault: Callable[[str], Fault]
    can_hold: Callable[[str], bool]  # Whether a valid text may hold a character.

    def __init__(self, argument: str, max_states: int, encoding: str) -> None:
        self._encoding = encoding.removesuffix("-sig")
        name, data = reading.source(argument)
        self._module = module = reading.module(name, data, max_states)
        if hasattr(module, "Hooks"):
            raise Failure(f"{argument} has hooks, which may reject a text; use `lexgen tokenize`")
        if hasattr(module, "Machine"):
            from lexgen.machines.machine import parse_machine
            from lexgen.machines.running import Explainer

            self._explainer = Explainer(parse_machine(name, data, max_states), module)
            self.can_hold = lambda char: char in "".join(module.INPUTS)
            self.is_binary, self.kinds, fault = False, self._labels, self._sequence_fault
        else:
            self._kinds = [None if kind == "ERROR" else kind for kind in module.KINDS]
            self.is_binary, self.kinds = takes_bytes(module), self._text_kinds
            self.can_hold, fault = partial(can_hold, module), self._text_fault
        cached = lru_cache(maxsize=4096)(fault)  # The same few mistakes come again and again.
        self.fault = lambda text: cached(text) if len(text) < 100 else fault(text)

    def cell_kinds(self, cells: list[str]) -> list[str | None]:
        return self.kinds(list(map(self._as_input, cells)) if self.is_binary else cells)

    def cell_fault(self, cell: str) -> Fault:
        return self.fault(self._as_input(cell) if self.is_binary else cell)

    def _as_input(self, cell: str) -> str:
        """A spec for bytes takes one character for each byte."""
        return cell.encode(self._encoding, "replace").decode("latin-1")

    def _text_kinds(self, texts: Sequence[str]) -> list[str | None]:
        given = (text.encode("latin-1") for text in texts) if self.is_binary else texts
        return list(map(self._kinds.__getitem__, self._module.recognize_all(given)))

    def _text_fault(self, text: str) -> Fault:
        rejection = self._module.explain(text.encode("latin-1") if self.is_binary else text)
        return Fault(rejection.offset, rejection.message, rejection.offset)

    def _labels(self, texts: Sequence[str]) -> list[str | None]:
        module, sequences = self._module, map(self._explainer.symbols_in, texts)
        return [module.recognize(s) or "" if module.accepts(s) else None for s in sequences]

    def _sequence_fault(self, text: str) -> Fault:
        symbols, caret = self._explainer.symbols_in(text), 0
        offset, message = self._explainer.explain(symbols) or (0, "")
        for symbol in symbols[:offset]:
            caret = text.index(symbol, caret) + len(symbol)
        rest = symbols[offset:]
        return Fault(offset, message, text.index(rest[0], caret) if rest else len(text))
