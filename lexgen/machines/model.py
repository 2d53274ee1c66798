"""What a machine is. Invariant: it is deterministic, and every state that it names exists."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from lexgen import limits
from lexgen.automata.dfa import reachable_from
from lexgen.errors.diagnostics import Diagnostic, Problem, Source, Span, SpecError, in_file_order

Value = str | int | float


class Record(Mapping[str, Value]):
    """The attributes of an `<output>` element. Those that spell JSON numbers are numbers."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self._spellings = tuple(spellings.items())
        self._values = {key: _value(text) for key, text in spellings.items()}

    @property
    def spellings(self) -> dict[str, str]:
        return dict(self._spellings)

    def __getitem__(self, key: str) -> Value:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return repr(self._values)

    def __str__(self) -> str:
        return " ".join(f"{key}={text}" for key, text in self._spellings)


def _value(text: str) -> Value:
    try:
        number: Value = json.loads(text) if set(text) <= set("0123456789+-.eE") else text
    except ValueError:
        return text
    return number


Output = str | Record


class State(NamedTuple):
    name: str
    accepting: bool = False
    label: str | None = None
    output: Output | None = None


class Transition(NamedTuple):
    """A move from a state on an input. `pop` and `reject` have no target.

    `reject` is the absence of a transition, for a machine that would otherwise stay.
    """

    source: str
    input: str
    target: str | None
    output: Output | None = None
    action: Literal["goto", "push", "pop", "reject"] = "goto"


class Origin(NamedTuple):
    """The file that a machine came from, for messages."""

    source: Source
    places: Mapping[str, Span]
    warnings: tuple[Diagnostic, ...] = ()
    as_written: "Model | None" = None  # If that was nondeterministic.

    @property
    def misreadings(self) -> list[Diagnostic]:
        """The warnings that the file probably does not mean what its author thinks."""
        return in_file_order(found for found in self.warnings if found.code != "unreachable-state")


@dataclass(frozen=True)
class Model:
    _states: tuple[State, ...]
    _transitions: tuple[Transition, ...]
    inputs: tuple[str, ...]
    initial: str
    _stays: bool
    _origin: Origin = field(compare=False)

    @cached_property
    def states(self) -> tuple[str, ...]:
        """The names of the states, in the order of the file."""
        return tuple(state.name for state in self._states)


class View:
    """What this package needs to know of a model, kept off the class that users see."""

    def __init__(self, model: Model) -> None:
        self.inputs, self.initial, self.stays = model.inputs, model.initial, model._stays
        self.transitions, self.origin = model._transitions, model._origin
        self.states = {state.name: state for state in model._states}

    @property
    def identity(self) -> str:
        states = tuple(self.states.values())
        return repr((states, self.transitions, self.inputs, self.initial, self.stays))

    @cached_property
    def has_outputs(self) -> bool:
        return any(state.output is not None for state in self.states.values()) or any(
            move.output is not None for move in self.transitions
        )

    @property
    def has_labels(self) -> bool:
        return any(state.label is not None for state in self.states.values())

    @cached_property
    def is_moore(self) -> bool:
        return self.has_outputs and all(move.output is None for move in self.transitions)

    @property
    def has_no_effect(self) -> bool:
        """Whether it neither gives nor accepts anything, so that all its states are equivalent."""
        return not (self.has_outputs or any(state.accepting for state in self.states.values()))

    @cached_property
    def stack_move(self) -> Transition | None:
        return next((move for move in self.transitions if move.action in ("push", "pop")), None)

    @cached_property
    def _rows(self) -> dict[str, dict[str, Transition]]:
        rows: dict[str, dict[str, Transition]] = {name: {} for name in self.states}
        for move in self.transitions:
            rows[move.source][move.input] = move
        return rows

    def listed(self, state: str) -> Mapping[str, Transition]:
        """A state's transitions as the file has them, by input."""
        return self._rows[state]

    def reachable(self, start: str) -> set[str]:
        return reachable_from([start], lambda s: (m.target or s for m in self._rows[s].values()))

    def step(self, state: str, symbol: str) -> Transition | None:
        """What happens on an input: staying is a self-loop, and rejecting is None."""
        move = self._rows[state].get(symbol)
        if move is None:
            return Transition(state, symbol, state) if self.stays else None
        return None if move.action == "reject" else move

    def steps(self) -> Iterator[Transition]:
        moves = (self.step(state, symbol) for state in self.states for symbol in self.inputs)
        return filter(None, moves)

    def gives(self, move: Transition) -> Output | None:
        """A step's output. After a pop it may instead be that of the state uncovered."""
        if move.output is not None or move.target is None:
            return move.output
        return self.states[move.target].output

    def place(self, state: str | None) -> Span:
        return self.origin.places.get(state or "", Span())

    def refusal(
        self, code: str, message: str, hint: str | None, state: str | None = None
    ) -> SpecError:
        error = self.origin.source.diagnostic("error", code, message, self.place(state), hint)
        return SpecError([error], self.origin.source)

    def refuse_stack(self, verb: str) -> None:
        if move := self.stack_move:
            hint = "a stack gives it endlessly many configurations; use target for push and pop"
            message = f"a stack machine cannot be {verb}"
            raise self.refusal("stack-machine", message, hint, move.source)


def check_size(states: int, inputs: int, place: Span) -> None:
    if states * max(inputs, 1) > limits.MACHINE_CELLS:
        message = f"{states:,} states times {inputs:,} inputs"
        message += f" is above the limit of {limits.MACHINE_CELLS:,}"
        raise Problem("limit", message, place, "split the machine, or merge inputs that act alike")


def unused_name(wanted: str, taken: set[str]) -> str:
    """A name for a new state, which is then taken too."""
    name, count = wanted, 1
    while name in taken:
        count += 1
        name = f"{wanted}_{count}"
    taken.add(name)
    return name
