"""Minimising, converting, comparing and synthesising, on random machines."""

import dataclasses
import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from lexgen.machines import distinguish, read
from lexgen.machines.logic import synthesize
from tests.machines.tables import from_text, module_behaviour, rewritten, tables, words


def assert_behaves(machine, table):
    module, outputs = machine.compile(), table.has_outputs
    for word in words(table.inputs, 5):
        assert module_behaviour(module, word, outputs) == table.behaviour(word, outputs), word


@given(tables())
def test_minimising_keeps_behaviour_and_reaches_the_minimum(table):
    machine = table.machine()
    reduced = machine.minimize()
    assert_behaves(machine, table)
    assert_behaves(reduced, table)
    assert len(reduced.states) == table.minimum()
    assert distinguish(machine, reduced) is None
    assert rewritten(reduced, ".xml") == reduced


@given(tables())
def test_converting_keeps_behaviour(table):
    moore, mealy = table.machine().to_moore(), table.machine().to_mealy()
    for machine in (moore, mealy, moore.to_mealy(), mealy.to_moore()):
        assert_behaves(machine, table)
    assert all(move.output is None for move in moore._transitions)
    assert all(state.output is None for state in mealy._states)


@given(tables(most=4), st.data())
def test_distinguish_is_shortest(table, data):
    key = data.draw(st.sampled_from([(s, i) for s in table.states for i in table.inputs]))
    target = data.draw(st.sampled_from(list(table.states)))
    move = target, table.moves.get(key, (None, None))[1]
    changed = dataclasses.replace(table, moves=table.moves | {key: move})
    other = data.draw(st.one_of(st.just(changed), tables(most=4)))
    outputs = table.has_outputs or other.has_outputs
    differing = [
        word
        for word in words(table.inputs, 8)
        if table.behaviour(word, outputs) != other.behaviour(word, outputs)
    ]
    found = distinguish(table.machine(), other.machine())
    assert (found in differing and len(found) == len(differing[0])) if differing else found is None


@given(tables(odd=True))
def test_xml_round_trips_any_names(table):
    assert rewritten(table.machine(), ".xml") == table.machine()
    assert_behaves(table.machine(), table)


@given(tables(odd=True, stays=False), st.sampled_from([".csv", ".tsv"]))
def test_tables_round_trip_any_names(table, ending):
    assert rewritten(table.machine(), ending) == table.machine()


@given(tables(forms=["mealy"], stays=False))
def test_kiss2_round_trips(table):
    assert rewritten(table.machine(), ".kiss2") == table.machine()


def evaluate(expressions, input_bits, state_bits):
    bits = {
        f"{v}{n}": int(b)
        for v, code in zip("xz", (input_bits, state_bits), strict=True)
        for n, b in enumerate(code, 1)
    }
    return "".join(str(eval(expression, bits) & 1) for expression in expressions)


@given(tables())
def test_the_functions_reproduce_the_table(table):
    logic = synthesize(table.machine())
    for state, code in logic.states.items():
        assert evaluate([logic.accepting or "0"], "", code) == str(int(table.states[state][0]))
        for symbol, bits in logic.inputs.items():
            target, output = table.step(state, symbol)
            assert evaluate([logic.defined or "1"], bits, code) == str(int(target is not None))
            if target is not None:
                assert evaluate(logic.next_state, bits, code) == logic.states[target]
                if all(given is None for _, given in table.moves.values()):  # A Moore machine.
                    output = table.states[state][2]
                assert output is None or evaluate(logic.output, bits, code) == logic.outputs[output]


def test_the_functions_use_the_free_rows():
    logic = synthesize(read("comparator"))
    assert logic.next_state == logic.output == ["z1 | x1 & ~x2 & ~z2", "z2 | ~x1 & x2 & ~z1"]
    assert {row.next_state + row.output for row in logic.table if row.state == "11"} == {"****"}


@given(
    st.lists(
        st.tuples(st.sampled_from("pqr"), st.sampled_from(["a", "b", ""]), st.sampled_from("pqr"))
    )
)
def test_a_nondeterministic_acceptor_is_determinised(moves):
    xml = "".join(
        f'<state name="{name}" accepting="{name == "r"}">'
        + "".join(f'<transition input="{i}" target="{t}"/>' for s, i, t in moves if s == name)
        + "</state>"
        for name in "pqr"
    )
    accepts = from_text(xml).compile().accepts
    for word in words("ab", 4):
        states = {"p"}
        for symbol in [None, *word]:
            states = {t for s, i, t in moves if s in states and i == symbol} if symbol else states
            for _ in "pqr":
                states |= {t for s, i, t in moves if s in states and not i}
        assert accepts(word) == ("r" in states)


def test_submachines_tell_states_apart():
    adder = read("serial_adder")
    assert distinguish(adder.submachine("q0"), adder.submachine("q1")) == ("00",)
    assert read("comparator").submachine("q2").states == ("q2",)
    with pytest.raises(lexgen.SpecError, match="did you mean q"):
        adder.submachine("q11")


@pytest.mark.parametrize("operation", ["minimize", "to_moore", "to_mealy", "distinguish"])
def test_a_stack_machine_is_refused(operation):
    ant = read("ant")
    with pytest.raises(lexgen.SpecError, match=re.escape("a stack machine cannot be")):
        distinguish(ant, ant) if operation == "distinguish" else getattr(ant, operation)()


def test_a_machine_is_an_immutable_value():
    machine = read("emotions")
    assert {machine, pickle.loads(pickle.dumps(machine))} == {read("emotions")}
    with pytest.raises(AttributeError):
        machine.states = ()
