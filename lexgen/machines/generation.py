"""A machine as the plain tables from which its module is written."""

from itertools import islice

from lexgen.emit.machine import MachineTables, Step, emit_machine
from lexgen.machines.model import Model, Output, Record, State, Transition, View

_LISTED_LINES = 120


def _state_line(state: State, initial: str) -> str:
    remarks = (["initial"] if state.name == initial else []) + (
        ["accepting"] if state.accepting else []
    )
    remarks += [f"label {state.label}"] if state.label is not None else []
    remarks += [f"output {state.output}"] if state.output is not None else []
    return f"{state.name} ({', '.join(remarks)})" if remarks else state.name


def describe_move(move: Transition) -> str:
    """As in `q1`, `push q1` or `pop`."""
    return " ".join(filter(None, ["" if move.action == "goto" else move.action, move.target]))


def _listing(view: View) -> list[str]:
    def lines(state: State) -> list[str]:
        return [_state_line(state, view.initial)] + [
            f"    {move.input} -> {describe_move(move)}"
            + (f" / {move.output}" if move.output is not None else "")
            for move in islice(view.listed(state.name).values(), _LISTED_LINES)
        ]

    every = (line for state in view.states.values() for line in lines(state))
    listing = list(islice(every, _LISTED_LINES + 1))
    if len(listing) > _LISTED_LINES:
        listing[-1] = "... and more, in the source."
    return listing + (["Any other input leaves the state as it is."] if view.stays else [])


def module_source(model: Model, file_name: str) -> str:
    return emit_machine(tables(model), file_name)


def tables(model: Model) -> MachineTables:
    view = View(model)
    numbers = {name: number for number, name in enumerate(view.states)}
    outputs: dict[tuple[Output | None, str], int] = {(None, "None"): 0}
    steps: dict[Step, int] = {}

    def output(value: Output | None) -> int:
        return outputs.setdefault((value, repr(value)), len(outputs))  # 1 and 1.0 stay apart.

    def cell(move: Transition | None) -> int:
        if move is None:
            return 0
        step = Step(move.action, numbers.get(move.target or "", 0), output(view.gives(move)))
        return steps.setdefault(step, len(steps) + 1)

    rows = [[cell(view.listed(name).get(symbol)) for symbol in view.inputs] for name in view.states]
    state_outputs = [output(state.output) for state in view.states.values()]
    return MachineTables(
        states=list(view.states),
        inputs=list(view.inputs),
        initial=view.initial,
        accepting={
            name: True if state.label is None else state.label
            for name, state in view.states.items()
            if state.accepting
        },
        outputs=[dict(value) if isinstance(value, Record) else value for value, _ in outputs],
        state_outputs=state_outputs,
        steps=list(steps),
        rows=rows,
        stays=view.stays,
        listing=_listing(view),
    )
