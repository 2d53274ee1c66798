"""A machine as a state diagram: `input/output` on the edges, and the data in the states."""

from collections import defaultdict
from collections.abc import Mapping

from lexgen.diagrams.diagram import Diagram, Edge, set_label
from lexgen.machines.model import Model, Output, Record, View

_MOST_INPUTS = 8
_MOST_LINES = 8


def _output_lines(output: Output | None) -> list[str]:
    if isinstance(output, Record):
        return [f"{key} = {text}" for key, text in output.spellings.items()]
    return [] if output is None else [f"/{output}"]


def _at_most(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1} more"]


def machine_diagram(model: Model, merged: Mapping[str, list[str]] | None = None) -> Diagram:
    """`merged` tells which states of another machine each one stands for."""
    view = View(model)
    diagram = Diagram("Other inputs leave the state as it is." if view.stays else "")
    nodes = {}
    for name, state in view.states.items():
        members = [set_label(merged[name])] if merged else []
        lines = [name, *members, *filter(None, [state.label]), *_output_lines(state.output)]
        nodes[name] = diagram.add("accepting" if state.accepting else "state", *lines)
    diagram.enter(nodes[view.initial])
    parallel: dict[tuple[str, str | None, str], dict[Output | None, list[str]]] = defaultdict(dict)
    for move in view.transitions:
        by_output = parallel[move.source, move.target, move.action]
        by_output.setdefault(move.output, []).append(move.input or "ε")
    for (source, target, action), by_output in parallel.items():
        lines = [
            ", ".join(_at_most(symbols, _MOST_INPUTS))
            + (f"/{output}" if output is not None else "")
            for output, symbols in by_output.items()
        ]
        lines = _at_most(lines, _MOST_LINES) + ([f"({action})"] if action != "goto" else [])
        end = diagram.add("point") if target is None else nodes[target]
        diagram.edges.append(Edge(nodes[source], end, lines, action != "goto"))
    return diagram
