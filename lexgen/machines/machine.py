"""The machine that users hold."""

from dataclasses import dataclass, fields
from pathlib import Path
from types import ModuleType

from lexgen import limits
from lexgen.diagrams.diagram import ENDINGS, excess
from lexgen.emit.modules import execute
from lexgen.errors.diagnostics import rendered
from lexgen.errors.failures import warn_caller
from lexgen.machines import conversions, equivalence, formats
from lexgen.machines.drawing import machine_diagram
from lexgen.machines.generation import module_source
from lexgen.machines.model import Model, Transition, View
from lexgen.storage import files, sources


@dataclass(frozen=True, repr=False)
class StateMachine(Model):
    """An immutable machine with `states`, `inputs` and `initial`. `read` makes one.

    A method that cannot do its work, such as `minimize` on a stack machine, raises SpecError.
    """

    def __repr__(self) -> str:
        return f"<StateMachine: {len(self.states)} states, {len(self.inputs)} inputs>"

    @property
    def transitions(self) -> tuple[Transition, ...]:
        """Each has `source`, `input`, `target`, `output` and `action`."""
        return self._transitions

    def _repr_svg_(self) -> str | None:
        """For notebooks. They show `repr` instead for a large machine, or with no Graphviz."""
        return machine_diagram(self)._repr_svg_() if not excess(len(self.states), 0) else None

    def minimize(self) -> "StateMachine":
        """The machine with no unreachable state and no two equivalent ones."""
        return equivalence.minimized(self)

    def to_moore(self) -> "StateMachine":
        """The same outputs for every input sequence, given by states."""
        return conversions.as_moore(self)

    def to_mealy(self) -> "StateMachine":
        """The same outputs for every input sequence, given by transitions."""
        return conversions.as_mealy(self)

    def submachine(self, state: str) -> "StateMachine":
        """The part that can be reached from a state, starting there."""
        return conversions.part_from(self, state)

    def write(self, path: sources.StrPath) -> None:
        """Save as XML, CSV, KISS2, Verilog or a picture, by the file's ending."""
        if Path(path).suffix.lower() in ENDINGS:
            machine_diagram(self).write(path)
        else:
            files.write_atomically(Path(path), formats.write(self, Path(path)))

    def compile(self) -> ModuleType:
        """The generated module, ready to use."""
        return execute(
            View(self).identity, lambda: module_source(self, Path(self._origin.source.name).name)
        )


def parse_machine(name: str, data: bytes, max_states: int = limits.DFA_STATES) -> StateMachine:
    return as_state_machine(formats.read(name, data, max_states))


def as_state_machine(model: Model) -> StateMachine:
    return StateMachine(*(getattr(model, field.name) for field in fields(model)))


def read(path_or_name: sources.StrPath, *, max_states: int = limits.DFA_STATES) -> StateMachine:
    """Read an XML, CSV, KISS2 or JFLAP file, or the bundled machine with that name."""
    path = sources.locate(path_or_name)
    machine = parse_machine(path, sources.read_bytes(path), max_states)
    origin = View(machine).origin
    warn_caller(rendered(origin.misreadings, origin.source))
    return machine


def distinguish(a: StateMachine, b: StateMachine) -> tuple[str, ...] | None:
    """None if two machines are equivalent, else a shortest input sequence that tells them apart."""
    return equivalence.shortest_difference(a, b)
