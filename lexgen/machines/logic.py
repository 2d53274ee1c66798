"""A machine as Boolean functions of its input bits x1... and its state bits z1..."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from lexgen import limits
from lexgen.errors.extras import needing
from lexgen.machines.codes import assign_codes, width
from lexgen.machines.model import Model, Output, View

FREE = "*"
_VERILOG = "`lexgen convert -o NAME.v` writes Verilog of any size"


class Row(NamedTuple):
    """Bit strings. In the last two, FREE marks a bit that may be either."""

    input: str
    state: str
    next_state: str
    output: str


@dataclass(frozen=True)
class Logic:
    inputs: dict[str, str]
    states: dict[str, str]
    outputs: dict[Output, str]
    table: list[Row]
    next_state: list[str]
    output: list[str]
    accepting: str | None  # Over the state bits alone; None if no state accepts.
    defined: str | None  # Whether there is a transition; None if there always is.


def _words(bits: int) -> list[str]:
    return list(map("".join, product("01", repeat=bits)))


def synthesize(model: Model, report: Callable[[str], None] = lambda done: None) -> Logic:
    """Unused codes, missing transitions, missing outputs and `-` bits are all free.

    `report` is told how far the work has come.
    """
    view = View(model)
    view.refuse_stack("written as Boolean functions")
    inputs, states, outputs = assign_codes(view)
    if (count := width(inputs) + width(states)) > limits.LOGIC_VARIABLES:
        message = f"{count} input and state bits are above the limit of {limits.LOGIC_VARIABLES}"
        hint = "`convert --minimize` may save bits, and so may state names that are no bit strings"
        raise view.refusal("limit", message, f"{hint}; {_VERILOG}")
    if width(outputs) > limits.LOGIC_OUTPUT_BITS:
        message = f"{width(outputs)} output bits are above the limit of {limits.LOGIC_OUTPUT_BITS}"
        raise view.refusal("limit", message, _VERILOG)

    def code(output: Output | None) -> str:
        return FREE * width(outputs) if output is None else outputs[output].replace("-", FREE)

    steps = {(inputs[step.input], states[step.source]): step for step in view.steps()}
    own = {states[name]: state.output for name, state in view.states.items()}
    table = []
    for key in product(_words(width(inputs)), _words(width(states))):
        step = steps.get(key)
        output = own.get(key[1]) if view.is_moore else step and view.gives(step)
        target = states[step.target or ""] if step else FREE * width(states)
        table.append(Row(*key, target, code(output)))

    state_bits = tuple(f"z{bit + 1}" for bit in range(width(states)))
    variables = (*(f"x{bit + 1}" for bit in range(width(inputs))), *state_bits)
    columns = list(map("".join, zip(*(row.next_state + row.output for row in table), strict=True)))
    functions = []
    for done, column in enumerate(columns):
        report(f"{done} of {len(columns)} done")
        if view.is_moore and done >= len(state_bits):  # The first rows have each state once.
            functions.append(_sum_of_products(state_bits, column[: 2 ** len(state_bits)]))
        else:
            functions.append(_sum_of_products(variables, column))
    verdicts = {states[name]: str(int(state.accepting)) for name, state in view.states.items()}
    accepts = "".join(verdicts.get(word, FREE) for word in _words(len(state_bits)))
    in_use = set(product(inputs.values(), states.values()))
    defined = "".join(
        "1" if row[:2] in steps else "0" if row[:2] in in_use else FREE for row in table
    )
    return Logic(
        inputs,
        states,
        outputs,
        table,
        functions[: len(state_bits)],
        functions[len(state_bits) :],
        _sum_of_products(state_bits, accepts) if "1" in accepts else None,
        _sum_of_products(variables, defined) if "0" in defined else None,
    )


@cache
def _sum_of_products(variables: tuple[str, ...], column: str) -> str:
    """A short expression for a truth table's column, whose rows count up in binary."""
    with needing("sympy", "logic"):
        import sympy
    if "1" not in column or "0" not in column:
        return str(int("1" in column))
    ones, free = ([row for row, bit in enumerate(column) if bit == mark] for mark in ("1", FREE))
    form = sympy.SOPform([sympy.Symbol(name) for name in variables], ones, free)
    terms = [
        sorted(map(str, sympy.And.make_args(term)), key=lambda factor: factor.lstrip("~"))
        for term in sympy.Or.make_args(form)
    ]
    return " | ".join(" & ".join(term) for term in sorted(terms, key=lambda t: (len(t), t)))
