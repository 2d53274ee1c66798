"""Judges many texts with a spec or a machine, and keeps count for a summary."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from operator import is_
from typing import NamedTuple

from lexgen.cli import reading
from lexgen.loading import takes_bytes
from lexgen.text.quoting import clip, counted, quote, visible

_MOST_REASONS = 5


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

    def __init__(self, argument: str, max_states: int) -> None:
        name, data = reading.source(argument)
        self._module = module = reading.module(name, data, max_states)
        if hasattr(module, "Machine"):
            from lexgen.machines.machine import parse_machine
            from lexgen.machines.running import Judge

            self._judge = Judge(parse_machine(name, data, max_states), module)
            self.is_binary, self.kinds, fault = False, self._labels, self._sequence_fault
        else:
            self._kinds = [None if kind == "ERROR" else kind for kind in module.KINDS]
            self.is_binary, self.kinds = takes_bytes(module), self._text_kinds
            fault = self._text_fault
        cached = lru_cache(maxsize=4096)(fault)  # The same few mistakes come again and again.
        self.fault = lambda text: cached(text) if len(text) < 100 else fault(text)

    def _text_kinds(self, texts: Sequence[str]) -> list[str | None]:
        given = (text.encode("latin-1") for text in texts) if self.is_binary else texts
        return list(map(self._kinds.__getitem__, self._module.recognize_all(given)))

    def _text_fault(self, text: str) -> Fault:
        rejection = self._module.explain(text.encode("latin-1") if self.is_binary else text)
        return Fault(rejection.offset, rejection.message, rejection.offset)

    def _labels(self, texts: Sequence[str]) -> list[str | None]:
        module, sequences = self._module, map(self._judge.symbols_in, texts)
        return [module.recognize(s) or "" if module.accepts(s) else None for s in sequences]

    def _sequence_fault(self, text: str) -> Fault:
        symbols, caret = self._judge.symbols_in(text), 0
        offset, message = self._judge.explain(symbols) or (0, "")
        for symbol in symbols[:offset]:
            caret = text.index(symbol, caret) + len(symbol)
        rest = symbols[offset:]
        return Fault(offset, message, text.index(rest[0], caret) if rest else len(text))


class Summary:
    def __init__(self) -> None:
        self.kinds: Counter[str | None] = Counter()
        self.missing = self.invalid = 0
        self._reasons: Counter[str] = Counter()
        self._examples: dict[str, tuple[str, str]] = {}

    def add_fault(self, fault: Fault, text: str, noun: str, number: int) -> None:
        """Faults that differ only in their place have one reason."""
        place = (fault.offset or 0) + 1
        reason = fault.message.replace(f" at column {place}", "").replace(f" at symbol {place}", "")
        self.invalid += 1
        if reason not in self._examples and len(self._examples) < 10_000:
            self._examples[reason] = clip(text), f"{noun} {number}"
        if reason in self._examples:
            self._reasons[reason] += 1

    def show(self, noun: str) -> None:
        kinds = [
            (kind, total) for kind, total in self.kinds.most_common() if kind is not None and total
        ]
        valid = sum(total for _, total in kinds)
        heading = counted(valid + self.invalid + self.missing, noun)
        heading += f": {valid:,} valid, {self.invalid:,} invalid"
        rows = [(total, kind) for kind, total in kinds if kind]
        for reason, total in self._reasons.most_common(_MOST_REASONS):
            text, place = self._examples[reason]
            rows.append((total, f"{reason}; for example {quote(text)} in {place}"))
        if others := self.invalid - sum(
            total for _, total in self._reasons.most_common(_MOST_REASONS)
        ):
            rows.append((others, "for other reasons"))
        width = max((len(f"{total:,}") for total, _ in rows), default=0)
        lines = [f"{heading}, {self.missing:,} missing" if noun == "cell" else heading]
        lines += (f"  {total:{width},}  {visible(what)}" for total, what in rows)
        sys.stdout.flush()
        print(*lines, sep="\n", file=sys.stderr)
