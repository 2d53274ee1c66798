"""A recognizer spec as a machine whose inputs are characters."""

from lexgen import limits
from lexgen.automata.dfa import DEAD
from lexgen.automata.labels import accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.automata.minimize import minimize
from lexgen.automata.subset import Budget
from lexgen.automata.whole import whole_text_dfa
from lexgen.errors.diagnostics import Problem, Source, Span, reporting
from lexgen.machines.machine import StateMachine
from lexgen.machines.model import Origin, State, Transition, check_size


def from_spec(
    source: Source, automaton: Automaton, budget: Budget, labelled: bool = True
) -> StateMachine:
    """The minimal machine. If it is `labelled`, each accepting state has its kind as its label."""
    spec, alphabet = automaton.spec, automaton.alphabet
    kinds = [(r.kind if labelled else "") if r.action.error is None else None for r in spec.rules]
    with reporting(source):
        if not spec.recognizer:
            hint = "add the line `recognizer`, or give a machine's file"
            raise Problem("unknown-format", "only a recognizer's spec is a machine too", 0, hint)
        whole = whole_text_dfa(automaton, budget)
        dfa = whole.relabel(lambda label: next((kinds[n] for n in accepts_before(label, 0)), None))
        dfa = minimize(dfa, lambda kind: kind is not None)
        chars = alphabet.chars(
            {symbol for state in range(len(dfa)) for symbol, _ in dfa.edges(state)}
        )
        if len(chars) > (most := limits.SPEC_INPUTS):
            message = f"the rules name {len(chars):,} characters, above the limit of {most}"
            raise Problem(
                "limit", message, 0, r"write [0-9] for \d, and list what . or [^...] stands for"
            )
        check_size(len(dfa), len(chars), Span())
    states = [State(f"q{n}", kind is not None, kind or None) for n, kind in enumerate(dfa.labels)]
    symbols = {chr(point): alphabet.symbol(point) for point in chars}
    moves = tuple(
        Transition(state.name, char, states[row[symbol]].name)
        for state, row in zip(states, dfa.moves, strict=True)
        for char, symbol in symbols.items()
        if row[symbol] != DEAD
    )
    return StateMachine(
        tuple(states or [State("q0")]), moves, tuple(symbols), "q0", False, Origin(source, {})
    )
