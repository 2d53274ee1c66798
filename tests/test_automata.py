"""Each stage agrees with `re`, and the minimiser with a slow one."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from lexgen.automata.labels import may_match, rewrite
from lexgen.automata.nfa import Accept, Fork, Step
from lexgen.automata.search import Search
from lexgen.pipeline import build_file
from tests import reference, strategies
from tests.support import COSTLY

SHORT_TEXTS = list(strategies.all_texts("abé\n", 4))


def automaton_of(spec):
    return build_file("spec", spec.encode()).automaton


def nfa_accepts(nfa, symbols):
    def closure(states):
        found = set(states)
        while forks := {
            target
            for state in found
            if isinstance(nfa.nodes[state], Fork)
            for target in nfa.nodes[state].targets
            if target not in found
        }:
            found |= forks
        return [nfa.nodes[state] for state in found]

    nodes = closure(nfa.entries[0])
    for symbol in symbols:
        nodes = closure(n.target for n in nodes if isinstance(n, Step) and symbol in n.symbols)
    return any(isinstance(node, Accept) for node in nodes)


def dfa_accepts(dfa, symbols):
    state = dfa.starts[0]
    for symbol in symbols:
        state = dfa.move(state, symbol)
    return bool(dfa.label(state))


@given(strategies.regexes(), st.lists(strategies.texts, max_size=5))
def test_every_stage_agrees_with_re(regex, texts):
    spec = f"recognizer\nR = /{regex}/"
    automaton, module = automaton_of(spec), lexgen.compile(spec)
    for text in SHORT_TEXTS + texts:
        wanted = bool(re.fullmatch(regex, text))
        symbols = [automaton.alphabet.symbol(ord(char)) for char in text]
        assert nfa_accepts(automaton.nfa, symbols) == wanted
        assert dfa_accepts(automaton.dfa, symbols) == wanted
        assert dfa_accepts(automaton.minimal, symbols) == wanted
        assert module.accepts(text) == wanted


@given(st.one_of(strategies.plain_specs(), strategies.plain_specs(strategies.rich_regexes())))
def test_the_minimal_dfa_is_as_small_as_a_slow_minimiser_makes_it(spec):
    automaton = automaton_of(spec.spelling())
    winners = automaton.dfa.relabel(lambda label: rewrite(label, lambda offers: offers[:1]))
    if not automaton.nfa.lookarounds:  # The slow one knows no Lookaround.
        assert len(automaton.minimal) == reference.slow_minimal_size(winners, may_match)
        assert len(automaton.minimal) == reference.slow_minimal_size(automaton.minimal)


@given(*[strategies.regexes(leaves=4)] * 3)
def test_set_operators(a, b, c):
    module = lexgen.compile(f'recognizer\nR = (/{a}/ & ~(/{b}/) - /{c}/) "b"?')

    def inside(text):
        return re.fullmatch(a, text) and not re.fullmatch(b, text) and not re.fullmatch(c, text)

    for text in SHORT_TEXTS:
        assert module.accepts(text) == bool(inside(text) or inside(text.removesuffix("b")))


@pytest.mark.usefixtures("both_loops")
@COSTLY
@given(strategies.plain_specs(strategies.rich_regexes()), st.booleans())
def test_recognize_gives_the_earliest_rule_that_matches_the_whole_text(spec, recognizer):
    rules = [reference.Rule(rule.kind, rule.regex) for rule in spec.modes["main"]]
    module = lexgen.compile(
        "recognizer\n" * recognizer + reference.Spec({"main": rules}).spelling()
    )
    accepted = []
    for text in strategies.all_texts("ab \n", 4):
        kinds = [
            rule.kind for rule in rules if reference.match_end(rule.regex, text, 0) == len(text)
        ]
        assert module.recognize(text) == next(iter(kinds), None)
        accepted += [text] * bool(kinds)
    for text in accepted:
        for cut in range(len(text)):
            rejection = module.explain(text[:cut])
            assert rejection is None or rejection.offset == cut


def test_a_search_avoids_symbols_only_among_the_shortest_paths():
    graph = {"s": [(0, "p"), (1, "q")], "p": [(9, "t")], "q": [(2, "t"), (9, "u")], "t": [(3, "u")]}

    def path_to(goal):
        return Search(["s"], lambda node: graph.get(node, []), avoided={9}).shortest(goal.__eq__)

    assert (path_to("t"), path_to("u"), path_to("nowhere")) == ([1, 2], [1, 9], None)
