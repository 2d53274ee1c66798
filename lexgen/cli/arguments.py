"""What the arguments of several commands name, built afresh."""

from lexgen import pipeline
from lexgen.builds import Build, SpecBuild
from lexgen.cli import reading, terminal
from lexgen.cli.progress import progress
from lexgen.cli.reading import STDIN
from lexgen.machines.machine import StateMachine, parse_machine
from lexgen.machines.model import View


def build(argument: str, max_states: int) -> Build:
    name, data = reading.source(argument)
    with progress(f"building {argument}"):
        return pipeline.build_file(name, data, max_states, reads_files=True)


def build_and_warn(argument: str, max_states: int) -> Build:
    """For a command that does not show all the warnings itself."""
    built = build(argument, max_states)
    terminal.show_diagnostics(built.misreadings(), built.source)
    return built


def machine(argument: str, max_states: int) -> StateMachine:
    """Read a machine, and show its warnings. A recognizer's spec is one too."""
    name, data = reading.source(argument)
    with progress(f"reading {argument}"):
        is_spec = name.lower().endswith(".lexgen") or (
            name == STDIN and b"recognizer" in data.split()
        )
        built = pipeline.build_file(name, data, max_states, reads_files=True) if is_spec else None
        found = (
            built.as_machine()
            if isinstance(built, SpecBuild)
            else parse_machine(name, data, max_states)
        )
    if built:
        terminal.show_diagnostics(built.misreadings(), built.source)
    origin = View(found).origin
    terminal.show_diagnostics(origin.warnings, origin.source)
    return found


def warn_if_without_effect(argument: str, found: StateMachine) -> None:
    """For a command that takes states to be the same if no input shows a difference."""
    if View(found).has_no_effect:
        message = (
            f"{argument} has no outputs and no accepting state, so all its states count as one"
        )
        terminal.say("warning", f"{message}; give each state an output to keep them apart")
