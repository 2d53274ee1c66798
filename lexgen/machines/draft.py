"""A machine as a file lists it. Every format fills in a draft, and the checks are made here."""

from collections import defaultdict

from lexgen import limits
from lexgen.automata.dfa import reachable_from
from lexgen.errors.diagnostics import Diagnostic, Problem, Report, Span, suggest
from lexgen.machines.determinize import determinized
from lexgen.machines.model import Model, Origin, State, Transition, check_size
from lexgen.text.quoting import clip, quote

_SUGGESTIONS = 20  # Each costs a pass over all names.


def named(text: str) -> str:
    return quote(clip(text))


class Draft:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.states: dict[str, State] = {}
        self.inputs: dict[str, None] = {}
        self.initial: tuple[str, Span] | None = None
        self.stays = False
        self._places: dict[str, Span] = {}
        self._moves: dict[Transition, Span] = {}
        self._warnings: list[Diagnostic] = []

    def error(self, code: str, message: str, place: Span, hint: str | None = None) -> None:
        self.report.add(Problem(code, message, place, hint))

    def warn(self, code: str, message: str, place: Span, hint: str) -> None:
        self._warnings.append(self.report.source.diagnostic("warning", code, message, place, hint))

    def add_state(self, state: State, place: Span) -> None:
        if state.name in self.states:
            message = f"the state {named(state.name)} is declared twice"
            hint = f"the first is on line {self._places[state.name].line}; merge or rename them"
            self.error("duplicate-name", message, place, hint)
            return
        self.states[state.name] = (
            state._replace(accepting=True) if state.label is not None else state
        )
        self._places[state.name] = place

    def set_initial(self, name: str, place: Span) -> None:
        if self.initial and self.initial[0] != name:
            message = f"both {named(self.initial[0])} and {named(name)} are marked as initial"
            self.error("bad-machine", message, place, "a machine starts in one state")
        self.initial = self.initial or (name, place)

    def add_transition(self, move: Transition, place: Span) -> None:
        self._moves.setdefault(move, place)
        if move.input:
            self.inputs[move.input] = None

    def add_from_any_state(self, moves: list[tuple[Transition, Span]]) -> None:
        """Give moves to each state that has none of its own on their input."""
        own = {(move.source, move.input) for move in self._moves} if moves else set()
        every = [*self._moves, *(move for move, _ in moves)] if moves else []
        names = dict.fromkeys([*self.states, *(move.target for move in every if move.target)])
        for move, place in moves:
            check_size(len(names), len(moves), place)
            for name in (name for name in names if (name, move.input) not in own):
                self.add_transition(move._replace(source=name), place)

    def warn_of_missing_outputs(self) -> None:
        """For a Mealy machine's table, where a cell with no output is most often a slip."""
        silent = [move for move in self._moves if move.output is None]
        is_moore = any(state.output is not None for state in self.states.values())
        for move in () if is_moore or len(silent) == len(self._moves) else silent[:_SUGGESTIONS]:
            message = f"from {named(move.source)}, the move on {named(move.input)} has no output"
            hint = "write the cell as target/output, like the others"
            self.warn("missing-output", message, self._moves[move], hint)

    @property
    def is_complete(self) -> bool:
        """Whether each target has been declared."""
        return all(move.target in self.states for move in self._moves)

    def finish(self, max_states: int = limits.DFA_STATES) -> Model:
        self.report.raise_errors()
        if not self.states:
            raise Problem("bad-machine", "the machine has no states", Span(), "add at least one")
        initial, place = self.initial or (next(iter(self.states)), Span())
        self._declare_targets()
        if initial not in self.states:
            message = f"the initial state {named(initial)} does not exist"
            raise Problem("unknown-state", message, place, suggest(initial, self.states))
        check_size(len(self.states), len(self.inputs), Span())
        self._warn_unreachable(initial)
        origin = Origin(self.report.source, self._places, tuple(self._warnings))
        states, moves = tuple(self.states.values()), tuple(self._moves)
        model = Model(states, moves, tuple(self.inputs), initial, self.stays, origin)
        return model if self._is_deterministic() else determinized(model, max_states)

    def _declare_targets(self) -> None:
        declared = list(self.states)
        for move, place in self._moves.items():
            if move.target is not None and move.target not in self.states:
                near = len(self._warnings) < _SUGGESTIONS and suggest(move.target, declared)
                message = f"the state {named(move.target)} is never declared, so it has no way out"
                self.warn("undeclared-state", message, place, near or "declare it if that is meant")
                self.add_state(State(move.target), place)

    def _warn_unreachable(self, initial: str) -> None:
        targets = defaultdict(set)
        for move in self._moves:
            targets[move.source].add(move.target or initial)
        reached = reachable_from([initial], targets.__getitem__)
        for name in (name for name in self.states if name not in reached):
            message = f"no input leads from {named(initial)} to the state {named(name)}"
            hint = "add a transition to it, or remove it"
            self.warn("unreachable-state", message, self._places[name], hint)

    def _is_deterministic(self) -> bool:
        """Only an acceptor or a recognizer may be otherwise; for the rest it is an error."""
        first: dict[tuple[str, str], Transition] = {}
        clashes = [
            (first[move.source, move.input], move)
            for move in self._moves
            if first.setdefault((move.source, move.input), move) is not move or not move.input
        ]
        plain = all(move.output is None and move.action == "goto" for move in self._moves)
        if plain and all(state.output is None for state in self.states.values()):
            return not clashes
        hint = "only a machine with no outputs and no stack may be nondeterministic"
        for one, other in {self._moves[other]: (one, other) for one, other in clashes}.values():
            message = f"the state {named(one.source)} has a move on no input"
            if one.input:
                message = f"the state {named(one.source)} has two moves on {named(one.input)}: "
                message += f"{self._describe(one)} and {self._describe(other)}"
            self.error("nondeterministic", message, self._moves[other], hint)
        self.report.raise_errors()
        return True

    def _describe(self, move: Transition) -> str:
        words: list[str] = ["to" if move.action == "goto" else move.action]
        words += [named(move.target)] if move.target is not None else []
        words += [f"with output {named(str(move.output))}"] if move.output is not None else []
        return f"{' '.join(words)} (line {self._moves[move].line})"
