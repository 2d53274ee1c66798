"""Minimising, converting, comparing and synthesising, on random machines."""

import dataclasses
import pickle
import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from lexgen.machines import distinguish, read
from lexgen.machines.logic import synthesize
from tests.machines.tables import from_text, module_behaviour, rewritten, tables, words

UNNAMED = "?"


def assert_behaves(machine, table):
    module, outputs = machine.compile(), table.has_outputs
    for word in [*words(table.inputs, 5), *words([*table.inputs, UNNAMED], 3)]:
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
    mealy = table.machine().to_mealy()
    assert_behaves(mealy, table)
    assert table.stays or all(state.output is None for state in mealy._states)
    try:
        moore = table.machine().to_moore()
    except lexgen.SpecError as error:
        assert (table.stays, error.diagnostics[0].code) == (True, "cannot-convert")
        return
    for machine in (moore, moore.to_mealy(), mealy.to_moore()):
        assert_behaves(machine, table)
    assert all(move.output is None for move in moore._transitions)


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
        for word in [*words(table.inputs, 8), *words([*table.inputs, UNNAMED], 5)]
        if table.behaviour(word, outputs) != other.behaviour(word, outputs)
    ]
    found = distinguish(table.machine(), other.machine())
    assert (found is None) == (not differing)
    if found is not None:
        assert table.behaviour(found, outputs) != other.behaviour(found, outputs)
        assert len(found) <= min(map(len, differing))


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


def test_stay_differs_from_its_listed_self_loops():
    xml = '<m {}><state name="p" accepting="true"><transition input="a" target="p"/></state></m>'
    assert distinguish(from_text(xml.format('unhandled="stay"')), from_text(xml.format(""))) == (
        "?",
    )


def test_states_and_numbers_keep_their_codes():
    gray = "state,0,1,output\n00,00,01,3\n01,01,11,2\n*11,11,10,1\n10,10,00,0"
    logic = synthesize(from_text(gray, ".csv"))
    assert logic.states == {code: code for code in ("00", "01", "11", "10")}
    assert logic.outputs == {"0": "00", "1": "01", "2": "10", "3": "11"}
    assert logic.accepting == "z1 & z2"
    assert [evaluate(logic.output, "0", code) for code in ("00", "11")] == ["11", "01"]


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ("0 X 1", {"0": "0", "-": "-", "1": "1"}),
        ("0d x1 11", {"0-": "0-", "-1": "-1", "11": "11"}),
        ("01 X 10", {"01": "01", "-": "--", "10": "10"}),
        ("0 'X' 1", {"0": "00", "X": "01", "1": "10"}),
        ("x y d", {"x": "00", "y": "01", "d": "10"}),
        ("5 - 10", {"5": "0101", "-": "----", "10": "1010"}),
        ("3 X 0", {"3": "11", "-": "--", "0": "00"}),
        ("2 02 1", {"2": "00", "02": "01", "1": "10"}),
    ],
)
@pytest.mark.parametrize(
    "form", ["state,a,b,c\nA,A/{},A/{},A/{}", "state,a,output\n>A,A,{}\nB,B,{}\nC,C,{}"]
)
def test_the_codes_of_outputs(form, cells, codes):
    machine = from_text(form.format(*cells.split()), ".csv")
    assert synthesize(machine).outputs == codes
    assert rewritten(machine, ".csv") == machine


@pytest.mark.parametrize("heading", ["ε", "λ"])
def test_a_column_of_empty_moves(heading):
    table = "{},a,b,{}\n{}p,p,,q\n*q,,q,"
    for corner, mark in (("state", "→"), ("state", ""), ("", ">")):
        assert from_text(table.format(corner, heading, mark), ".csv").compile().accepts("ab")
    with pytest.warns(lexgen.SpecWarning, match="ambiguous-table"):
        as_input = from_text(table.format("state", heading, ">"), ".csv")
    assert as_input.inputs == ("a", "b", heading)
    with warnings.catch_warnings(action="error"):
        assert rewritten(as_input, ".csv") == as_input


def test_minimising_says_what_it_did(cli, tmp_path):
    (tmp_path / "m.csv").write_text("state,x,y\na,b,trap\n*b,c,\n*c,b,\ntrap,trap,trap\nfar,a,a")
    assert cli("convert", "m.csv", "--minimize").stderr.splitlines()[-3:] == [
        "lexgen: note: merged 'b' and 'c' as 'b'",
        "lexgen: note: dropped 'far', which no input leads to",
        "lexgen: note: dropped 'trap', from which nothing is accepted",
    ]
    assert "minimal already" in cli("convert", "parity", "--minimize").stderr
