"""A machine as Boolean functions of its input bits x1... and its state bits z1..."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple, TypeVar

from lexgen import limits
from lexgen.extras import needing
from lexgen.machines.formats.kiss2 import common_width
from lexgen.machines.model import Model, Output, View

Name = TypeVar("Name", bound=Hashable)
FREE = "*"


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


def _counted_codes(names: Sequence[Name]) -> dict[Name, str]:
    width = max(1, (len(names) - 1).bit_length())
    return {name: f"{number:0{width}b}" for number, name in enumerate(names)}


def _codes(names: Sequence[Name], digits: str) -> dict[Name, str]:
    if common_width(names, digits):
        return {name: str(name) for name in sorted(names, key=str)}
    return _counted_codes(names)


def _width(codes: dict[Name, str]) -> int:
    return max(map(len, codes.values()), default=0)


def _words(width: int) -> list[str]:
    return list(map("".join, product("01", repeat=width)))


def synthesize(model: Model) -> Logic:
    """Unused codes, missing transitions, missing outputs and `-` bits are all free."""
    view = View(model)
    view.refuse_stack("written as Boolean functions")
    inputs, states = _codes(view.inputs, "01"), _counted_codes(model.states)
    if (count := _width(inputs) + _width(states)) > limits.LOGIC_VARIABLES:
        message = f"{count} input and state bits are above the limit of {limits.LOGIC_VARIABLES}"
        raise view.refusal("limit", message, "`lexgen convert --minimize` may save state bits")
    steps = list(view.steps())
    given = dict.fromkeys(map(view.gives, steps))
    outputs = _codes([output for output in given if output is not None], "01-")
    if _width(outputs) > limits.LOGIC_OUTPUT_BITS:
        message = f"{_width(outputs)} output bits are above the limit of {limits.LOGIC_OUTPUT_BITS}"
        raise view.refusal("limit", message, "split the outputs among several machines")

    free = FREE * _width(states), FREE * _width(outputs)
    known = {}
    for step in steps:
        output = view.gives(step)
        code = free[1] if output is None else outputs[output].replace("-", FREE)
        known[inputs[step.input], states[step.source]] = states[step.target or ""], code
    keys = product(_words(_width(inputs)), _words(_width(states)))
    table = [Row(*key, *known.get(key, free)) for key in keys]

    state_bits = tuple(f"z{bit + 1}" for bit in range(_width(states)))
    variables = (*(f"x{bit + 1}" for bit in range(_width(inputs))), *state_bits)
    columns = zip(*(row.next_state + row.output for row in table), strict=True)
    functions = [_sum_of_products(variables, "".join(column)) for column in columns]
    accepts = "".join(str(int(state.accepting)) for state in view.states.values())
    accepting = _sum_of_products(state_bits, accepts.ljust(2 ** len(state_bits), FREE))
    in_use = set(product(inputs.values(), states.values()))
    defined = "".join(
        "1" if row[:2] in known else "0" if row[:2] in in_use else FREE for row in table
    )
    return Logic(
        inputs,
        states,
        outputs,
        table,
        functions[: len(state_bits)],
        functions[len(state_bits) :],
        accepting if "1" in accepts else None,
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
