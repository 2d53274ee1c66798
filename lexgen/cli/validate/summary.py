"""The counts for one column of a file, or for its lines."""

import sys
from collections import Counter

from lexgen.cli import terminal
from lexgen.cli.validate.validator import Fault
from lexgen.text.quoting import clip, counted, quote, visible

_SHOWN_REASONS = 5
_KEPT_REASONS = 10_000


class Summary:
    def __init__(self, file: str | None, field: str | None = None) -> None:
        self.file, self.field = file, field
        self.kinds: Counter[str | None] = Counter()  # None counts those that are not valid.
        self.missing = self.invalid = 0
        self._reasons: Counter[str] = Counter()
        self._examples: dict[str, tuple[str, int]] = {}  # By reason, a text and its row or line.

    @property
    def valid(self) -> int:
        return self.kinds.total() - self.kinds[None]

    def add_fault(self, fault: Fault, text: str, number: int) -> None:
        """Faults that differ only in their place have one reason."""
        place = (fault.offset or 0) + 1
        reason = fault.message.replace(f" at column {place}", "").replace(f" at symbol {place}", "")
        self.invalid += 1
        if reason not in self._examples and len(self._examples) < _KEPT_REASONS:
            self._examples[reason] = clip(text), number
        if reason in self._examples:
            self._reasons[reason] += 1

    def show(self, is_one_of_several: bool) -> None:
        noun, unit = ("text", "line") if self.field is None else ("cell", "row")
        heading = counted(self.valid + self.invalid + self.missing, noun)
        heading += f": {self.valid:,} valid, {self.invalid:,} invalid"
        if self.field is not None:
            heading += f", {self.missing:,} missing"
        if is_one_of_several:
            heading = f"{', '.join(filter(None, [self.file, self.field]))}: {heading}"
        rows = [(total, kind) for kind, total in self.kinds.most_common() if kind]
        others = self.invalid
        for reason, total in self._reasons.most_common(_SHOWN_REASONS):
            text, number = self._examples[reason]
            rows.append((total, f"{reason}; for example {quote(text)} in {unit} {number}"))
            others -= total
        if others:
            rows.append((others, "for other reasons"))
        width = max((len(f"{total:,}") for total, _ in rows), default=0)
        lines = [heading, *(f"  {total:{width},}  {what}" for total, what in rows)]
        sys.stdout.flush()
        print(*map(visible, lines), sep="\n", file=sys.stderr)

    def show_as_json(self) -> None:
        unit = "line" if self.field is None else "row"
        reasons = []
        for reason, total in self._reasons.most_common(_SHOWN_REASONS):
            text, number = self._examples[reason]
            reasons.append({"message": reason, "count": total, "text": text, unit: number})
        terminal.print_json(
            file=self.file,
            field=self.field,
            total=self.valid + self.invalid + self.missing,
            valid=self.valid,
            invalid=self.invalid,
            missing=self.missing,
            kinds={kind: total for kind, total in self.kinds.most_common() if kind},
            reasons=reasons,
        )
