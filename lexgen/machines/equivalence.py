"""Reducing and comparing machines, with the lexers' minimiser and search."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, TypeVar

from lexgen.automata.dfa import DEAD, Dfa
from lexgen.automata.minimize import equivalence, minimize
from lexgen.automata.search import Search
from lexgen.machines.model import Model, Output, Transition, View

AnyModel = TypeVar("AnyModel", bound=Model)
_APART = (DEAD - 1, DEAD - 1)  # Where a pair of states goes on an input that tells them apart.


class _Behaviour(NamedTuple):
    """What can be seen of a state. `outputs` is empty where only acceptance is compared."""

    accepting: bool
    label: str | None
    outputs: tuple[Output | None, ...]
    own_output: Output | None


def as_dfa(view: View, inputs: Sequence[str], outputs: bool, keep_form: bool) -> Dfa[_Behaviour]:
    """With `keep_form`, a state's own output counts too, so that a Moore machine stays one."""
    numbers: dict[Hashable, int] = {name: number for number, name in enumerate(view.states)}
    columns = {symbol: column for column, symbol in enumerate(inputs)}
    states, width = list(view.states.values()), len(inputs)
    # Flat lists, filled in one pass: a dictionary for each state would cost more than minimising.
    targets = [number if view.stays else DEAD for number in range(len(states)) for _ in inputs]
    given = [state.output if view.stays else None for state in states for _ in inputs]
    for move in view.transitions:
        cell = numbers[move.source] * width + columns[move.input]
        targets[cell], given[cell] = numbers.get(move.target, DEAD), view.gives(move)
    moves, labels = [], []
    shared: dict[_Behaviour, _Behaviour] = {}
    for number, (_, accepting, name, own) in enumerate(states):
        row = slice(number * width, (number + 1) * width)
        label = _Behaviour(accepting, name, tuple(given[row]) * outputs, own if keep_form else None)
        moves.append(tuple(targets[row]))
        labels.append(shared.setdefault(label, label))
    return Dfa(tuple(moves), tuple(labels), (numbers[view.initial],))


def leaders(view: View) -> dict[str, str]:
    """For each state that can be reached and is no trap, the first that is equivalent to it."""
    dfa, names = as_dfa(view, view.inputs, view.has_outputs, keep_form=True), list(view.states)
    classes = equivalence(dfa, lambda seen: view.has_outputs or seen.accepting)
    first: dict[int | None, int] = {classes[dfa.starts[0]]: dfa.starts[0]}
    return {
        names[state]: names[first.setdefault(classes[state], state)]
        for state in sorted(dfa.reachable(dfa.starts))
        if classes[state] is not None
    }


def merged_states(view: View) -> dict[str, list[str]]:
    """For each state that minimising keeps, those that it stands for."""
    groups: dict[str, list[str]] = {}
    for state, leader in leaders(view).items():
        groups.setdefault(leader, []).append(state)
    return groups or {view.initial: [view.initial]}


def minimized(model: AnyModel) -> AnyModel:
    view = View(model)
    view.refuse_stack("minimised")
    leader = leaders(view)
    kept = set(leader.values()) or {view.initial}
    moves = []
    for move in view.transitions:
        if move.source in kept and move.target in leader:
            moves.append(Transition(move.source, move.input, leader[move.target], move.output))
        elif move.source in kept and view.stays:  # Leaving it out would now mean to stay.
            moves.append(Transition(move.source, move.input, None, action="reject"))
    states = tuple(state for name, state in view.states.items() if name in kept)
    return replace(model, _states=states, _transitions=tuple(moves))


def shortest_difference(one: Model, other: Model) -> tuple[str, ...] | None:
    views = View(one), View(other)
    for view in views:
        view.refuse_stack("compared")
    inputs = list(dict.fromkeys(one.inputs + other.inputs))
    if any(view.stays for view in views):  # One more stands for all that neither machine names.
        inputs.append(next(char for char in map(chr, count(ord("?"))) if char not in inputs))
    outputs = any(view.has_outputs for view in views)
    # Two minimal machines that agree have only as many pairs of states as each has states.
    left, right = (
        minimize(as_dfa(view, inputs, outputs, keep_form=False), lambda s: outputs or s.accepting)
        for view in views
    )

    def edges(pair: tuple[int, int]) -> Iterator[tuple[int, tuple[int, int]]]:
        here, there = left.label(pair[0]), right.label(pair[1])
        for symbol in range(len(inputs)):
            targets = left.move(pair[0], symbol), right.move(pair[1], symbol)
            if targets == (DEAD, DEAD):
                continue
            gives = outputs and here and there and (here.outputs[symbol], there.outputs[symbol])
            yield symbol, _APART if gives and (DEAD in targets or gives[0] != gives[1]) else targets

    def differ(pair: tuple[int, int]) -> bool:
        if pair == _APART:
            return True
        here, there = left.label(pair[0]), right.label(pair[1])
        return (here or (False, None))[:2] != (there or (False, None))[:2]

    path = Search([(left.starts[0], right.starts[0])], edges).shortest(differ)
    return None if path is None else tuple(inputs[symbol] for symbol in path)
