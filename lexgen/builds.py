"""What the pipeline hands back: a spec or a machine, ready to be written out or examined."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from types import ModuleType

from lexgen import limits
from lexgen.analysis.findings import Subject
from lexgen.analysis.misreadings import misreadings
from lexgen.analysis.notes import notes
from lexgen.analysis.warnings import warnings
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget
from lexgen.emit.lexer import emit_lexer, table_bytes
from lexgen.emit.minimal import emit_minimal, refusals
from lexgen.emit.modules import execute
from lexgen.emit.tables import Tables
from lexgen.errors.diagnostics import Diagnostic, Source, SpecError, in_file_order, reporting
from lexgen.machines import generation
from lexgen.machines.from_spec import from_spec
from lexgen.machines.machine import StateMachine
from lexgen.machines.model import View
from lexgen.machines.notes import equivalent_states


@dataclass(frozen=True)
class SpecBuild:
    source: Source
    automaton: Automaton
    tables: Tables
    max_states: int

    @cached_property
    def _subject(self) -> Subject:
        return Subject(self.source, self.automaton, Budget(self.max_states, limits.WORK_PER_PROOF))

    def module_source(self, file_name: str) -> str:
        return emit_lexer(self.automaton.spec, self.tables, file_name)

    def minimal_source(self, file_name: str) -> str:
        with reporting(self.source) as report:
            for problem in refusals(self.automaton.spec):
                report.add(problem)
        return emit_minimal(self.automaton.spec, self.tables, file_name)

    @property
    def identity(self) -> str:
        return "\n".join(self.automaton.spec.listing)

    def module(self) -> ModuleType:
        return execute(self.identity, lambda: self.module_source(PurePath(self.source.name).name))

    def as_machine(self, labelled: bool = True) -> StateMachine:
        budget = Budget(self.max_states, limits.WORK_PER_PROOF)
        return from_spec(self.source, self.automaton, budget, labelled)

    def warnings(self) -> list[Diagnostic]:
        return in_file_order(warnings(self._subject))

    def misreadings(self) -> list[Diagnostic]:
        """The warnings that every use of the file shows."""
        return in_file_order(misreadings(self._subject))

    def notes(self) -> list[Diagnostic]:
        return in_file_order(notes(self._subject))

    def sizes(self) -> dict[str, int]:
        return {
            "NFA states": len(self.automaton.nfa.nodes),
            "DFA states": len(self.automaton.dfa),
            "minimal DFA states": len(self.automaton.minimal),
            "classes": self.tables.width - 1,
            "table bytes": table_bytes(self.tables),
        }


@dataclass(frozen=True)
class MachineBuild:
    machine: StateMachine

    @cached_property
    def _view(self) -> View:
        return View(self.machine)

    @property
    def source(self) -> Source:
        return self._view.origin.source

    def module_source(self, file_name: str) -> str:
        return generation.module_source(self.machine, file_name)

    def minimal_source(self, file_name: str) -> str:
        message, hint = "a machine's module has no minimal form", "leave out --minimal"
        error = self.source.diagnostic("error", "not-minimal", message, 0, hint)
        raise SpecError([error], self.source)

    @property
    def identity(self) -> str:
        return self._view.identity

    def module(self) -> ModuleType:
        return self.machine.compile()

    def warnings(self) -> list[Diagnostic]:
        return in_file_order(d for d in self._view.origin.warnings if d.severity == "warning")

    def misreadings(self) -> list[Diagnostic]:
        return self._view.origin.misreadings

    def notes(self) -> list[Diagnostic]:
        own = (found for found in self._view.origin.warnings if found.severity == "note")
        return in_file_order([*own, *equivalent_states(self._view)])

    def sizes(self) -> dict[str, int]:
        view = self._view
        sizes = {"states": len(view.states), "inputs": len(view.inputs)}
        sizes["transitions"] = len(view.transitions)
        if not view.stack_move:
            sizes["states when minimised"] = len(self.machine.minimize().states)
        return sizes


Build = SpecBuild | MachineBuild
