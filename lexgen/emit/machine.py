"""Decides what a machine's module holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lexgen.emit.assemble import assemble, runtime_file, split
from lexgen.emit.packing import pack_numbers, pack_rows
from lexgen.emit.rendering import literal, long_literal, render

_Output = str | Mapping[str, str | float] | None
_NAMES = ["INITIAL", "INPUTS", "STATES", "Machine", "NoTransition", "accepts", "recognize"]


class Step(NamedTuple):
    action: str
    target: int
    output: int


@dataclass(frozen=True)
class MachineTables:
    """`rows[state][input]` is 0 or a step, counted from 1. Output 0 is None."""

    states: list[str]
    inputs: list[str]
    initial: str
    accepting: dict[str, str | bool]
    outputs: list[_Output]
    state_outputs: list[int]
    steps: list[Step]
    rows: list[list[int]]
    stays: bool
    listing: list[str]


def _output(value: _Output) -> str:
    if not isinstance(value, Mapping):
        return "None" if value is None else long_literal(value)
    items = [f"{literal(key)}: {literal(item)}" for key, item in value.items()]
    if len(inside := ", ".join(items)) > 70:
        inside = "".join(f"\n        {item}," for item in items) + "\n    "
    return f"MappingProxyType({{{inside}}})"


def tables_source(tables: MachineTables) -> str:
    actions = tuple(sorted({"goto"} | {step.action for step in tables.steps}))
    records = any(isinstance(value, Mapping) for value in tables.outputs)
    texts = not records or any(isinstance(value, str) for value in tables.outputs)
    types = {"str": texts, "Mapping[str, Any]": records, "None": True}
    steps = [(actions.index(step.action), step.target, step.output) for step in tables.steps]
    return render(
        "machine_tables.py.jinja",
        tables=tables,
        actions=actions,
        records=records,
        output_types=[name for name, occurs in types.items() if occurs],
        outputs=map(_output, tables.outputs),
        accepting=[
            f"{literal(name)}: {literal(label)}" for name, label in tables.accepting.items()
        ],
        state_outputs=pack_numbers(tables.state_outputs),
        steps=pack_rows([(0, 0, 0), *steps]),
        cells=pack_rows([[0] * len(tables.inputs), *tables.rows]),
    )


def emit_machine(tables: MachineTables, file_name: str) -> str:
    header = render(
        "header.py.jinja",
        file_name=file_name,
        unicode_version=None,
        listing=tables.listing,
        product="machine",
    )
    runtime = map(runtime_file, ["tables/unpacking", "machines/machine"])
    parts = [split(tables_source(tables)), *runtime]
    return assemble(header, _NAMES, parts)
