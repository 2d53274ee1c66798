"""Decides what a machine's module holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lexgen.emit.packing import pack_numbers, pack_rows
from lexgen.emit.rendering import literal, long_literal, render

_Output = str | Mapping[str, str | float] | None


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
    verdicts: dict[str, str | bool]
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


def emit_machine(tables: MachineTables, file_name: str) -> str:
    actions = tuple(sorted({"goto"} | {step.action for step in tables.steps}))
    records = any(isinstance(value, Mapping) for value in tables.outputs)
    texts = any(isinstance(value, str) for value in tables.outputs)
    return render(
        "machine/module.py.jinja",
        file_name=file_name,
        tables=tables,
        actions=actions,
        records=records,
        has_outputs=records or texts,
        Output=" | ".join(["str"] * texts + ["Mapping[str, Any]"] * records + ["None"]),
        outputs=map(_output, tables.outputs),
        verdicts=[f"{literal(name)}: {literal(label)}" for name, label in tables.verdicts.items()],
        state_outputs=pack_numbers(tables.state_outputs),
        step_actions=pack_numbers(actions.index(step.action) for step in tables.steps),
        step_targets=pack_numbers(step.target for step in tables.steps),
        step_outputs=pack_numbers(step.output for step in tables.steps),
        rows=pack_rows([[0] * len(tables.inputs), *tables.rows]),
    )
