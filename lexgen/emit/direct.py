"""The walk through one DFA as C, with a label for each state.

A loop over a table waits at each step for its own last load. Here the state is the place in the
code, so the processor runs ahead.
"""

from collections import defaultdict
from collections.abc import Iterator

from lexgen import limits
from lexgen.automata.dfa import reachable_from
from lexgen.emit.rendering import render
from lexgen.emit.tables import Tables
from lexgen.emit.traits import Effort
from lexgen.patterns.rules import Spec

_MOST_TESTS = 4  # With more targets, a state is a `switch`.
_MOST_CASES = 10  # With more characters, a target is tested for after the `switch`.
_OTHER, _SKIP = -2, -1
_RANGES = 4  # As in types.h.


def _plain_kinds(spec: Spec, tables: Tables) -> list[int]:
    """By state, the kind's number if a match there needs no more, else _SKIP or _OTHER."""
    by_rule = [_OTHER]
    for rule, traits in zip(spec.rules, tables.traits, strict=True):
        if traits.effort != Effort.PLAIN:
            by_rule.append(_OTHER)
        else:
            by_rule.append(_SKIP if rule.action.skip else spec.kinds.index(rule.kind))
    return [by_rule[accept] if accept < len(by_rule) else _OTHER for accept in tables.accepts]


def _looks_behind(tables: Tables) -> bool:
    return any(len(set(row)) > 1 for row in tables.starts)


def fingerprint(spec: Spec, tables: Tables) -> int:
    """As tables.c computes it."""
    numbers = [n for pair in tables.ranges for n in pair]
    numbers += [len(tables.moves), tables.width - 1, _looks_behind(tables), spec.binary]
    numbers += [state for row in tables.starts for state in row]
    for kind, row in zip(_plain_kinds(spec, tables), tables.moves, strict=True):
        numbers += [kind - _OTHER, *row]
    found = 0xCBF29CE484222325
    for number in numbers:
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
        self._kinds = _plain_kinds(spec, tables)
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

    def _cases(self, codes: list[int]) -> str | None:
        spans = self._characters(codes)
        if sum(map(len, spans)) > _MOST_CASES:
            return None
        return " ".join(f"case {_character(point)}:" for span in spans for point in span)

    def _run(self, codes: list[int]) -> str | None:
        """The ranges with the most printable characters, less 0 and 255, as in runs.c."""
        spans = [range(max(s.start, 1), min(s.stop, 255)) for s in self._characters(codes)]
        spans.sort(key=lambda s: -len(range(max(s.start, 32), min(s.stop, 127))))
        if len(spans) == 1 and ord(" ") not in spans[0]:
            return None  # Digits, whose runs are too short to gain.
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
        takes_nul = bool(self._tables.moves[state][self._tables.ranges[0][1]])
        read = "STOP_AT_THE_END; READ;" if takes_nul else "READ;"
        yield from [read] if targets else []
        if own := targets.pop(state, None):
            run = self._run(own)
            yield f"while ({self._test(own, [])}) {{"
            yield f"    PASS({run});" if run else "    t->at++;"
            yield f"    {read}"
            yield "}"
            tested += own
        if len(targets) > _MOST_TESTS:
            yield "switch (c) {"
            for target, codes in list(targets.items()):
                if cases := self._cases(codes):
                    yield f"{cases} GO({target});"
                    tested += targets.pop(target)
            yield "}"
        for target, codes in sorted(targets.items(), key=lambda pair: len(pair[1])):
            yield f"if ({self._test(codes, tested)}) GO({target});"
            tested += codes
        kind = self._kinds[state]
        if kind >= 0 and len(self._spec.after_classes) > 1:  # The common code notes the last kind.
            kind = _OTHER
        yield {_OTHER: f"END({state});", _SKIP: "SKIP;"}.get(kind, f"TOKEN({kind});")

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
    states = sorted(reachable_from(starts, lambda state: tables.moves[state][:-1]) - {0})
    if (
        spec.recognizer
        or not 0 < sum(len(set(tables.moves[s])) for s in states) <= limits.DIRECT_MOVES
    ):
        return None
    writer = _Writer(spec, tables)
    return render(
        "direct.h.jinja",
        fingerprint=f"0x{fingerprint(spec, tables):016X}u",
        width=tables.width,
        starts=starts,
        looks_behind=_looks_behind(tables),
        states=[(state, writer.remark(state), list(writer.state(state))) for state in states],
        sets={name: "".join(map(str, members)) for members, name in writer.sets.items()},
        runs={
            name: [_character(end) for pair in ranges for end in pair]
            for ranges, name in writer.runs.items()
        },
    )
