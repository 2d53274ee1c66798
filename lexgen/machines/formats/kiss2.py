"""KISS2, the format of the logic synthesis benchmarks: bit strings in, bit strings out."""

from itertools import product
from typing import NamedTuple

from lexgen import limits
from lexgen.errors.diagnostics import Problem, Source, Span, SpecError, suggest
from lexgen.machines.codes import common_width
from lexgen.machines.draft import Draft, named
from lexgen.machines.model import State, Transition, View, check_size
from lexgen.text.quoting import counted

_NUMBERS = [".i", ".o", ".p", ".s"]
_IGNORED = [".ilb", ".ob", ".model", ".start_kiss", ".inputs", ".outputs", ".code", ".type"]
_ENDS = [".e", ".end", ".end_kiss"]
_TICK = "tick"  # The one input of a machine with no input bits.


class _Row(NamedTuple):
    bits: str
    source: str
    target: str
    output: str | None
    place: Span


def read(source: Source, draft: Draft) -> None:
    counts: dict[str, int] = {}
    rows = []
    for number, line in enumerate(source.lines, 1):
        fields, place = line.partition("#")[0].split(), Span(number, 1)
        if fields and fields[0] in _ENDS:
            break
        if fields and fields[0].startswith("."):
            _directive(fields, place, counts, draft)
        elif fields:
            if ".i" not in counts or ".o" not in counts:
                hint = "start the file with .i and .o, the numbers of input and output bits"
                raise Problem("bad-row", "this row comes before .i and .o", place, hint)
            with draft.report.collecting():
                rows.append(_row(fields, place, counts[".i"], counts[".o"]))
    draft.report.raise_errors()
    if counts.get(".p", 0) > len(rows):
        message = f".p promises {counted(counts['.p'], 'row')}, and the file has {len(rows)}"
        draft.warn("missing-rows", message, Span(), "if it is not cut short, correct .p")
    _add_rows(rows, draft)


def _directive(fields: list[str], place: Span, counts: dict[str, int], draft: Draft) -> None:
    word, value = fields[0], " ".join(fields[1:])
    if word == ".r" and len(fields) == 2:
        draft.set_initial(value, place)
    elif word in _NUMBERS and value.isascii() and value.isdigit() and len(value) < 10:
        if counts.setdefault(word, int(value)) != int(value):
            raise Problem(
                "duplicate-name", f"{word} is given twice", place, "a file holds one machine"
            )
        if word == ".i" and int(value) > limits.KISS2_INPUT_BITS:
            message = f"{value} input bits are above the limit of {limits.KISS2_INPUT_BITS}"
            raise Problem("limit", message, place, "each combination of bits becomes one input")
    elif word in [*_NUMBERS, ".r"]:
        wanted = "one state" if word == ".r" else "one number"
        raise Problem("bad-row", f"{word} takes {wanted}", place, "as in .i 2 or .r idle")
    elif word not in _IGNORED:
        hint = suggest(word, _IGNORED + _ENDS) or "KISS2 has .i, .o, .p, .s, .r and .e"
        draft.error("unknown-name", f"{named(word)} is no directive", place, hint)


def _row(fields: list[str], place: Span, input_bits: int, output_bits: int) -> _Row:
    wanted = 2 + bool(input_bits) + bool(output_bits)
    if len(fields) != wanted:
        hint = "a row is: input bits, present state, next state, output bits"
        raise Problem(
            "bad-row", f"this row has {counted(len(fields), 'field')}, not {wanted}", place, hint
        )
    fields = fields if input_bits else ["", *fields]
    output = fields[3] if output_bits else None
    for bits, width, word in ((fields[0], input_bits, ".i"), (output or "", output_bits, ".o")):
        if len(bits) != width or bits.strip("01-"):
            message = f"{named(bits)} is not the {counted(width, 'bit')} that {word} gives"
            raise Problem("bad-row", message, place, "each bit is 0, 1 or -")
    source, target = ("*" if name == "-" else name for name in fields[1:3])
    return _Row(fields[0], source, target, output, place)


def _agreed(one: str, other: str) -> str | None:
    """The output that two rows give together, unless they differ in a bit that both fix."""
    pairs = [{a, b} - {"-"} or {"-"} for a, b in zip(one, other, strict=True)]
    return "".join(map(min, pairs)) if all(len(pair) == 1 for pair in pairs) else None


def _add_rows(rows: list[_Row], draft: Draft) -> None:
    present = [(row.source, row.place) for row in rows]
    # A state that is only ever a target is undeclared, unless a row for * gives it moves.
    has_star = any(row.source == "*" for row in rows)
    for name, place in present + [(row.target, row.place) for row in rows if has_star]:
        if name != "*" and name not in draft.states:
            draft.add_state(State(name), place)
    everywhere = list(draft.states)
    total = 0
    for row in rows:  # Counted before any is expanded.
        check_size(len(everywhere), 2 ** row.bits.count("-"), row.place)
        total += 2 ** row.bits.count("-") * (len(everywhere) if row.source == "*" else 1)
        if total > limits.MACHINE_CELLS:
            message = f"the rows stand for more than the limit of {limits.MACHINE_CELLS:,} moves"
            raise Problem("limit", message, row.place, "each - in an input doubles its row")
    moves: dict[tuple[str, str, str], tuple[str | None, Span]] = {}
    clashes = []
    for row in rows:
        bits = product(*("01" if bit == "-" else bit for bit in row.bits))
        symbols = ["".join(symbol) or _TICK for symbol in bits]
        draft.inputs.update(dict.fromkeys(symbols))
        for name in [] if row.target == "*" else everywhere if row.source == "*" else [row.source]:
            for key in ((name, symbol, row.target) for symbol in symbols):
                output, place = moves.setdefault(key, (row.output, row.place))
                if output != row.output and (both := _agreed(output or "", row.output or "")):
                    moves[key] = both, place
                elif output != row.output:
                    clashes.append((key, (row.output, row.place)))
    for key, (output, place) in [*moves.items(), *clashes]:  # The draft reports those.
        draft.add_transition(Transition(*key, output), place)
    draft.inputs = dict.fromkeys(sorted(draft.inputs))


def write(view: View) -> str:
    """A Moore machine is written in its Mealy form. A row whose next state is * only declares."""

    def refusal(what: str, state: str | None = None) -> SpecError:
        return view.refusal("cannot-write", f"KISS2 cannot hold {what}", "a .xml file can", state)

    if view.stack_move or view.stays:
        raise refusal("push and pop" if view.stack_move else 'unhandled="stay"')
    for name, state in view.states.items():
        if state.accepting:
            raise refusal("accepting states", name)
        if name in ("*", "-") or "#" in name or name.split() != [name] or not name.isprintable():
            raise refusal(f"the state name {named(name)}", name)
    input_bits = 0 if view.inputs == (_TICK,) else common_width(view.inputs, "01")
    if input_bits is None or input_bits > limits.KISS2_INPUT_BITS:
        raise refusal(
            f"inputs other than bit strings of one length up to {limits.KISS2_INPUT_BITS}"
        )
    steps = list(view.steps())
    outputs = {view.gives(step) for step in steps}
    output_bits = common_width(outputs, "01-") or 0
    if not output_bits and outputs - {None}:
        raise refusal("outputs other than a bit string of one length for every step")
    free = "-" * output_bits
    used = {step.input for step in steps}
    rows = []
    for name in view.states:
        own = filter(None, (view.step(name, symbol) for symbol in view.inputs))
        lines = [f"{m.input} {name} {m.target} {view.gives(m) or ''}" for m in own]
        rows += lines or [f"{view.inputs[0]} {name} * {free}"]
    rows += (f"{symbol} {view.initial} * {free}" for symbol in view.inputs if symbol not in used)
    rows = rows if input_bits else [row.removeprefix(f"{_TICK} ") for row in rows]
    counts = [f".i {input_bits}", f".o {output_bits}", f".p {len(rows)}", f".s {len(view.states)}"]
    return "\n".join([*counts, f".r {view.initial}", *map(str.rstrip, rows), ".e", ""])
