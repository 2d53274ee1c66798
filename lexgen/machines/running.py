"""Running a machine on what a person types, and saying in words how it went."""

from collections.abc import Collection, Mapping, Sequence
from types import ModuleType
from typing import NamedTuple

from lexgen.machines.equivalence import as_dfa
from lexgen.machines.model import Model, View
from lexgen.text.quoting import listing, quote

_MOST_LISTED = 12


def symbols_in(text: str, inputs: Collection[str]) -> list[str]:
    """Characters where every input is one, else words."""
    if all(len(symbol) == 1 for symbol in inputs):
        return [char for char in text if char in inputs or not char.isspace()]
    return [text] if text in inputs else text.split()


def show_output(output: object) -> str:
    if isinstance(output, Mapping):
        return " ".join(f"{key}={value}" for key, value in output.items())
    return "" if output is None else str(output)


def describe_run(model: Model, symbols: Sequence[str]) -> str:
    """Where a machine without a stack ends up, and what its last step gives."""
    view, state, output = View(model), model.initial, None
    for symbol in symbols:
        step = view.step(state, symbol)
        if step is None or step.target is None:
            return f"has no transition on {quote(symbol)} from {quote(state)}"
        state, output = step.target, view.gives(step)
    _, accepting, label, _ = view.states[state]
    words = [f"ends in {quote(state)}"]
    if view.has_outputs:
        words.append("gives no output" if output is None else f"gives {quote(str(output))}")
    if accepting or not view.has_outputs:
        words.append(
            ("accepts" if accepting else "rejects")
            + (f" as {quote(label or '')}" if label is not None else "")
        )
    return listing(words, "and")


class Rejection(NamedTuple):
    offset: int  # In symbols.
    message: str


class Explainer:
    """Explains why a machine rejects a sequence, as a recognizer's `explain` does for a text."""

    def __init__(self, model: Model, module: ModuleType) -> None:
        self._view, self._module = View(model), module
        self._live: set[str | None] = {*model.states, None}
        if not self._view.stack_move:
            dfa = as_dfa(self._view, model.inputs, outputs=False, keep_form=False)
            goals = (state for state, seen in enumerate(dfa.labels) if seen.accepting)
            self._live = {model.states[state] for state in dfa.reaching(goals)}

    def symbols_in(self, text: str) -> list[str]:
        return symbols_in(text, self._view.inputs)

    def explain(self, symbols: Sequence[str]) -> Rejection | None:
        if self._module.accepts(symbols):
            return None
        view, machine, offset = self._view, self._module.Machine(), 0
        if not any(state.accepting for state in view.states.values()):
            return Rejection(0, "the machine has no accepting state; `lexgen run` shows its steps")
        for symbol in symbols:
            if not self._leads_on(machine.state, symbol):
                break
            machine.tick(symbol)
            offset += 1
        expected = [
            quote(symbol) for symbol in view.inputs if self._leads_on(machine.state, symbol)
        ]
        if len(expected) > _MOST_LISTED:
            expected[_MOST_LISTED - 1 :] = ["another input"]
        expected += (
            ["the end"]
            if machine.state is not None and view.states[machine.state].accepting
            else []
        )
        found = quote(symbols[offset]) if offset < len(symbols) else "end of the input"
        message = f"unexpected {found} at symbol {offset + 1}"
        return Rejection(
            offset, f"{message}: expected {listing(expected)}" if expected else message
        )

    def _leads_on(self, state: str | None, symbol: str) -> bool:
        step = None if state is None else self._view.step(state, symbol)
        return step is not None and step.target in self._live
