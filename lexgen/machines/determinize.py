"""Makes an acceptor or a recognizer deterministic, with the lexers' subset construction."""

from lexgen.automata.dfa import DEAD, Dfa, TooLarge
from lexgen.automata.labels import StateLabel, accepts_before
from lexgen.automata.nfa import Accept, Fork, Nfa, Node, Step
from lexgen.automata.search import Search
from lexgen.automata.subset import Budget, determinize
from lexgen.errors.diagnostics import Diagnostic, Problem, Span, SpecError
from lexgen.machines.model import Model, State, Transition, View, check_size, unused_name
from lexgen.text.quoting import clip, quote


def _nfa(view: View) -> Nfa:
    """Each state accepts with its own number, so that a subset's label lists its members."""
    numbers = {name: number for number, name in enumerate(view.states)}
    symbols = {symbol: number for number, symbol in enumerate(view.inputs)}
    count = len(numbers)
    forks = [[count + number] for number in range(count)]
    nodes: list[Node] = list(map(Accept, range(count)))
    for move in view.transitions:
        target = numbers[move.target or ""]
        if move.input:
            nodes.append(Step((symbols[move.input],), target))
        forks[numbers[move.source]].append(count + len(nodes) - 1 if move.input else target)
    states = (*(Fork(tuple(targets)) for targets in forks), *nodes)
    return Nfa(states, ((numbers[view.initial],),), max(len(symbols), 1))


def determinized(model: Model, max_states: int) -> Model:
    """A state of the result is named after its members, as `{a,b}`."""
    view = View(model)
    try:
        dfa = determinize(_nfa(view), Budget(max_states))
    except TooLarge as error:
        message = f"made deterministic, the machine needs more than the limit of {error.limit}"
        raise Problem("limit", message, Span(), "raise the limit with --max-states") from None
    check_size(len(dfa), len(view.inputs), Span())
    old = list(view.states.values())
    taken, places = set(view.states), dict(view.origin.places)
    states = []
    for number, subset in enumerate(dfa.labels):
        members = [old[index] for index in accepts_before(subset, 0)]
        name = ",".join(member.name for member in members)
        name = name if len(members) == 1 else unused_name(f"{{{name}}}", taken)
        places[name] = places[members[0].name]
        labelled = list({m.label: m for m in members if m.label is not None}.values())
        if len(labelled) > 1:
            raise _two_labels(view, dfa, number, labelled)
        label = labelled[0].label if labelled else None
        states.append(State(name, any(member.accepting for member in members), label))
    moves = tuple(
        Transition(state.name, symbol, states[target].name)
        for state, row in zip(states, dfa.moves, strict=True)
        for symbol, target in zip(view.inputs, row, strict=False)
        if target != DEAD
    )
    origin = view.origin._replace(places=places, as_written=model)
    return Model(tuple(states), moves, view.inputs, states[0].name, view.stays, origin)


def _two_labels(view: View, dfa: Dfa[StateLabel], state: int, members: list[State]) -> SpecError:
    path = Search(dfa.starts, dfa.edges).shortest(state.__eq__) or []
    one, other = (f"{quote(clip(m.label or ''))} in {quote(clip(m.name))}" for m in members[:2])
    error = Diagnostic(
        "error",
        "two-labels",
        f"one sequence gets two labels: {one} and {other}",
        *view.place(members[1].name),
        example=tuple(view.inputs[symbol] for symbol in path),
        hint="give both states one label, or keep the sequence from reaching both",
        file=view.origin.source.name,
    )
    return SpecError([error], view.origin.source)
