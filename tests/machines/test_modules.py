"""The generated modules of machines."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generated import ant, comparator, delay, emotions, equality, parity, serial_adder, simple_ant
from tests.machines.tables import from_text

numbers = st.integers(0, 2**40)


def bit_pairs(a, b):
    return [x + y for x, y in zip(f"{a:042b}", f"{b:042b}", strict=True)]


@given(numbers, numbers)
def test_the_adder_adds(a, b):
    assert int("".join(serial_adder.Machine().simulate(bit_pairs(a, b)[::-1]))[::-1], 2) == a + b


@given(numbers, numbers, st.booleans())
def test_the_comparators_compare(a, b, same):
    b = a if same else b
    assert comparator.Machine().simulate(bit_pairs(a, b))[-1] == f"{a > b:d}{a < b:d}"
    assert equality.Machine().simulate(bit_pairs(a, b))[-1] == f"{a != b:d}"


@given(st.text("01"))
def test_parity_and_delay(bits):
    assert parity.accepts(bits) == bool(bits.count("1") % 2)
    assert "".join(delay.Machine().simulate(bits)) == ("0" + bits)[:-1]


@pytest.mark.parametrize(
    ("module", "wanted"),
    [
        (simple_ant, "go_home go_home go_home find_leaf"),
        (ant, "go_home run_away go_home find_leaf"),
    ],
)
def test_the_ants(module, wanted):
    machine, walk = module.Machine(), "leaf_reached cursor_near cursor_far home_reached"
    assert [(machine.tick(symbol), machine.state)[1] for symbol in walk.split()] == wanted.split()


def test_outputs_are_read_only_mappings():
    machine = emotions.Machine()
    output = machine.tick("noise")
    assert output == machine.tick("unheard of") == {"precision": 0.4, "delay": 0.1}
    with pytest.raises(TypeError):
        output["delay"] = 0


def test_only_json_numbers_become_numbers():
    values = 'a="01" b="-2" c="1e3" d="NaN" e=" 1" f="1e999"'
    machine = from_text(
        f'<state name="s"><transition input="i" target="s"/><output {values}/></state>'
    )
    wanted = {"a": "01", "b": -2, "c": 1000.0, "d": "NaN", "e": " 1", "f": float("inf")}
    assert machine.compile().Machine().tick("i") == wanted


def test_no_transition_keeps_the_state():
    machine = parity.Machine()
    with pytest.raises(parity.NoTransition, match="on '2' from 'odd'") as caught:
        machine.simulate("12")
    assert (machine.state, pickle.loads(pickle.dumps(caught.value)).symbol) == ("odd", "2")


def test_the_stack():
    machine, calls = ant.Machine(), []
    machine.on("run_away", calls.append)
    machine.push_state("run_away")
    machine.push_state("run_away")
    machine.update()
    assert (machine.stack, calls) == (("find_leaf", "run_away"), [machine])
    assert [machine.pop_state(), machine.pop_state(), machine.state] == [
        "run_away",
        "find_leaf",
        None,
    ]
    machine.update()
    with pytest.raises(ant.NoTransition):
        machine.tick("cursor_far")
    with pytest.raises(IndexError):
        machine.pop_state()
    with pytest.raises(ValueError, match="no state"):
        machine.set_state("asleep")
    machine.set_state("go_home")
    assert machine.stack == ("go_home",)


def test_a_pop_gives_the_output_of_the_state_it_uncovers():
    module = from_text(
        '<state name="a" output="A" accepting="true"><transition input="(" push="b"/></state>'
        '<state name="b"><transition input=")" pop="true"/></state>'
    ).compile()
    assert module.Machine().simulate("()") == [None, "A"]
    assert list(map(module.accepts, ["()", "(", "())"])) == [True, False, False]


def test_a_symbol_sent_by_a_listener_waits_its_turn():
    machine, heard = delay.Machine(), []
    machine.subscribe(lambda output: machine.send("0") if not heard else None)
    machine.subscribe(heard.append)
    machine.send("1")
    assert heard == ["0", "1"]
    with pytest.raises(delay.NoTransition):
        machine.send("?")
    machine.send("0")
    assert heard == ["0", "1", "0"]


def test_a_recognizer_tells_its_label_and_resets():
    module = from_text("state,a,b,label\ns,t,u,\nt,,v,\n*u,,,\n*v,,,AB", ".csv").compile()
    machine, heard = module.Machine(), []
    machine.subscribe(heard.append)
    for symbol in "abbaaab":
        machine.send(symbol)
    assert (heard, machine.state) == (["AB", True, "AB"], "s")
    assert list(map(module.recognize, ["ab", "b", "a"])) == ["AB", None, None]
