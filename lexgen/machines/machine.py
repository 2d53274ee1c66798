"""The machine that users hold."""

from dataclasses import dataclass, fields
from pathlib import Path
from types import ModuleType

from lexgen import files, limits
from lexgen.emit.modules import execute
from lexgen.machines import conversions, equivalence, formats
from lexgen.machines.generation import module_source
from lexgen.machines.model import Model


@dataclass(frozen=True, repr=False)
class StateMachine(Model):
    """An immutable machine with `states`, `inputs` and `initial`. `read` makes one.

    A method that cannot do its work, such as `minimize` on a stack machine, raises SpecError.
    """

    def __repr__(self) -> str:
        return f"<StateMachine: {len(self.states)} states, {len(self.inputs)} inputs>"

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

    def write(self, path: files.StrPath) -> None:
        """Save as XML, CSV or KISS2, by the file's ending."""
        files.write_atomically(Path(path), formats.write(self, Path(path).suffix))

    def compile(self) -> ModuleType:
        """The generated module, ready to use."""
        identity = repr((self._states, self._transitions, self.inputs, self.initial, self._stays))
        return execute(identity, lambda: module_source(self, Path(self._origin.source.name).name))


def parse_machine(name: str, data: bytes, max_states: int = limits.DFA_STATES) -> StateMachine:
    model = formats.read(name, data, max_states)
    return StateMachine(*(getattr(model, field.name) for field in fields(model)))


def read(path_or_name: files.StrPath, *, max_states: int = limits.DFA_STATES) -> StateMachine:
    """Read an XML, CSV, KISS2 or JFLAP file, or the bundled machine with that name."""
    path = files.locate(path_or_name)
    return parse_machine(str(path), files.read_bytes(path), max_states)


def distinguish(a: StateMachine, b: StateMachine) -> tuple[str, ...] | None:
    """None if two machines are equivalent, else a shortest input sequence that tells them apart."""
    return equivalence.shortest_difference(a, b)
