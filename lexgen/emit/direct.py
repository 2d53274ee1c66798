"""The walk through one DFA as C, with a label for each state.

A loop over a table waits at each step for its own last load. Here the state is the place in the
code, so the processor runs ahead.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from lexgen import limits
from lexgen.automata.dfa import flood
from lexgen.emit.rendering import render
from lexgen.emit.tables import Tables
from lexgen.patterns.rules import Spec

_MOST_TESTS = 4  # With more targets, a state is a `switch`.
_RANGES = 4  # As in types.h.


def fingerprint(tables: Tables) -> int:
    """As tables.c computes it."""
    numbers = [n for pair in tables.ranges for n in pair] + [len(tables.moves), tables.width - 1]
    found = 0xCBF29CE484222325
    for number in (*numbers, *(target for row in tables.moves for target in row)):
        found = (found ^ number) * 0x100000001B3 % 2**64
    return found


def _character(point: int) -> str:
    """No character of a spec can end the literal, or start a comment or a trigraph."""
    return (
        f"'{chr(point)}'"
        if " " <= chr(point) <= "~" and chr(point) not in "'\\"
        else f"0x{point:02X}"
    )


class _Writer:
    def __init__(self, spec: Spec, tables: Tables) -> None:
        self._spec, self._tables = spec, tables
        stops = [first for first, _ in tables.ranges[1:]] + [len(spec.universe)]
        self._spans: dict[int, list[range]] = defaultdict(list)  # By code, its characters.
        for (first, code), stop in zip(tables.ranges, stops, strict=True):
            self._spans[code].append(range(first, stop))
        self.sets: dict[tuple[int, ...], str] = {}
        self.runs: dict[tuple[tuple[int, int], ...], str] = {}

    def _characters(self, codes: list[int]) -> list[range]:
        joined: list[range] = []
        for span in sorted((s for code in codes for s in self._spans[code]), key=lambda s: s.start):
            is_adjacent = joined and joined[-1].stop == span.start
            joined.append(range(joined.pop().start, span.stop) if is_adjacent else span)
        return joined

    def _test(self, codes: list[int], tested: list[int]) -> str:
        """The codes that have been `tested` cannot come, so states can share one set."""
        spans = self._characters(codes)
        if len(spans) <= 2:
            ends = ((_character(span[0]), _character(span[-1])) for span in spans)
            return " || ".join(f"c == {a}" if a == b else f"BETWEEN({a}, {b})" for a, b in ends)
        members = tuple(int(code in codes or code in tested) for code in range(self._tables.width))
        return f"{self.sets.setdefault(members, f'set{len(self.sets) + 1}')}[CODE]"

    def _run(self, codes: list[int]) -> str | None:
        """The ranges with the most printable characters, less 0 and 255, as in runs.c."""
        spans = [range(max(s.start, 1), min(s.stop, 255)) for s in self._characters(codes)]
        spans.sort(key=lambda s: -len(range(max(s.start, 32), min(s.stop, 127))))
        if not (chosen := [(s[0], s[-1]) for s in spans if s][:_RANGES]):
            return None
        ranges = tuple(chosen + chosen[-1:] * (_RANGES - len(chosen)))
        return self.runs.setdefault(ranges, f"run{len(self.runs) + 1}")

    def state(self, state: int) -> Iterator[str]:
        """From where its first character is to be read."""
        targets: dict[int, list[int]] = defaultdict(list)
        for code, target in enumerate(self._tables.moves[state][:-1]):
            targets[target].append(code)
        targets.pop(0, None)
        tested: list[int] = []
        yield "READ;"
        if own := targets.pop(state, None):
            run = self._run(own)
            yield f"while ({self._test(own, [])}) {{"
            yield f"    i = skip_run(&{run}, data, width, i + 1, stop);" if run else "    i++;"
            yield "    READ;"
            yield "}"
            tested += own
        if len(targets) > _MOST_TESTS:
            yield "switch (CODE) {"
            for target, codes in targets.items():
                for _, some in groupby(enumerate(codes), lambda pair: pair[0] // 10):
                    yield " ".join(f"case {code}:" for _, code in some)
                yield f"    GO({target});"
            yield "}"
        else:
            for target, codes in sorted(targets.items(), key=lambda pair: len(pair[1])):
                yield f"if ({self._test(codes, tested)}) GO({target});"
                tested += codes
        yield f"END({state});"

    def remark(self, state: int) -> str:
        rules, accept = self._spec.rules, self._tables.accepts[state]
        return (
            rules[accept - 1].kind.encode("ascii", "replace").decode()
            if 0 < accept <= len(rules)
            else ""
        )


def direct_source(spec: Spec, tables: Tables) -> str | None:
    """The text of direct.h, or None where the compiler would take too long, or nothing scans."""
    starts = sorted({state for row in tables.starts[: spec.end_entry(0)] for state in row} - {0})
    states = sorted(flood(starts, tables.moves.__getitem__) - {0})
    if (
        spec.recognizer
        or not 0 < sum(len(set(tables.moves[s])) for s in states) <= limits.DIRECT_MOVES
    ):
        return None
    writer = _Writer(spec, tables)
    return render(
        "direct.h.jinja",
        fingerprint=f"0x{fingerprint(tables):016X}u",
        width=tables.width,
        starts=starts,
        states=[(state, writer.remark(state), list(writer.state(state))) for state in states],
        sets={name: "".join(map(str, members)) for members, name in writer.sets.items()},
        runs={
            name: [_character(end) for pair in ranges for end in pair]
            for ranges, name in writer.runs.items()
        },
    )
