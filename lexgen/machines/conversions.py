"""Moving outputs between states and transitions, and taking a part of a machine."""

from dataclasses import replace

from lexgen.errors.diagnostics import Span, reporting, suggest
from lexgen.machines.equivalence import AnyModel
from lexgen.machines.model import Output, Transition, View, check_size, unused_name
from lexgen.text.quoting import clip, quote


def _rejections(view: View) -> list[Transition]:
    return [move for move in view.transitions if move.action == "reject"]


def as_mealy(model: AnyModel) -> AnyModel:
    """Under `stay` the states keep their outputs too, since an unnamed input gives those."""
    view = View(model)
    view.refuse_stack("converted")
    if all(state.output is None for state in view.states.values()):
        return model
    moves = [step._replace(output=view.gives(step)) for step in view.steps()]
    states = tuple(s if view.stays else s._replace(output=None) for s in view.states.values())
    return replace(model, _states=states, _transitions=(*moves, *_rejections(view)))


def as_moore(model: AnyModel) -> AnyModel:
    """A state is split into one for each output with which it is entered."""
    view = View(model)
    view.refuse_stack("converted")
    if all(move.output is None for move in view.transitions):
        return model
    steps = list(view.steps())
    copies: dict[str | None, dict[Output | None, str]] = {name: {} for name in view.states}
    for step in steps:
        copies[step.target][view.gives(step)] = ""
        if view.stays and view.gives(step) != view.states[step.target or ""].output:
            message = 'under unhandled="stay", this machine has no Moore form'
            message += ": an input that it does not name would repeat the last output"
            hint = "list the transitions that stay, and remove unhandled"
            raise view.refusal("cannot-convert", message, hint, step.source)
    with reporting(view.origin.source):
        check_size(sum(len(found) or 1 for found in copies.values()), len(view.inputs), Span())
    taken, states = set(view.states), []
    for name, state in view.states.items():
        outputs = list(copies[name]) or [state.output]
        for number, output in enumerate(outputs):
            suffix = output if isinstance(output, str) and len(output) <= 16 else number
            copy = name if len(outputs) == 1 else unused_name(f"{name}_{suffix}", taken)
            copies[name][output] = copy
            states.append(state._replace(name=copy, output=output))
    moves = [
        Transition(source, step.input, copies[step.target][view.gives(step)])
        for step in steps
        for source in copies[step.source].values()
    ]
    for move in _rejections(view):
        moves += (move._replace(source=source) for source in copies[move.source].values())
    initial = next(iter(copies[view.initial].values()))
    return replace(model, _states=tuple(states), _transitions=tuple(moves), initial=initial)


def part_from(model: AnyModel, start: str) -> AnyModel:
    view = View(model)
    if start not in view.states:
        message = f"no state is named {quote(clip(str(start)))}"
        raise view.refusal("unknown-state", message, suggest(str(start), view.states))
    kept = view.reachable(start)
    states = tuple(state for name, state in view.states.items() if name in kept)
    moves = tuple(move for move in view.transitions if move.source in kept)
    return replace(model, _states=states, _transitions=moves, initial=start)
