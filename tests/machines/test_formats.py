"""Machine files as people and programs write them, and the commands that take them."""

import json
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgen
from lexgen.machines import distinguish, logic, read
from tests.machines.tables import from_text, rewritten, tables

TABLE = "state,a,b\n>p,q/x,p/y\n*q,,p/x\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " , ").replace("/", " / ").replace(">", "-> "),
        TABLE.replace("\n", ",,\n,,,,\n\n"),
        TABLE.replace(">", "→").replace(",,", ",-,"),
        TABLE.replace("state", ""),
        TABLE.replace("state", "Zustand"),
        "a,b,State\nq/x,p/y,>p\n,p/x,*q",
        "My machine\n\n" + TABLE,
        "My machine, second try, really\n" + TABLE,
        "Mine,v2,2024\n" + TABLE.replace("state", ""),
        "Machine, v2\n" + TABLE.replace("state", "q"),
        "Mine, all mine;;\n" + TABLE.replace(",", ";"),
        "sep=;\n" + TABLE.replace(",", ";"),
        ",Title\n" + "".join(f",{line}\n" for line in TABLE.splitlines()),
        '"state","a","b"\n">p","q/x","p/y"\n"*q","","p/x"',
    ],
)
def test_tables_load_as_spreadsheets_save_them(saved):
    assert from_text(saved, ".csv") == from_text(TABLE, ".csv")


def test_a_written_table_holds_no_formula(tmp_path):
    machine = from_text('<state name="=cmd"><transition input="@x" target="=cmd"/></state>')
    machine.write(tmp_path / "m.csv")
    assert (tmp_path / "m.csv").read_text() == "state,'@x'\n>'=cmd','=cmd'\n"


BARE = '<state name="é"><transition input="i" target="b"/></state>\n<state name="b"/>'


@pytest.mark.parametrize(
    "saved",
    [
        BARE.encode("utf-8-sig"),
        f'<?xml version="1.0"\n?>\r\n<!-- note -->{BARE}'.encode(),
        f'<?xml version="1.0" encoding="ISO-8859-1"?><fsm>{BARE}</fsm>'.encode("latin-1"),
        f'<state xmlns="urn:x">{BARE}</state>'.encode("utf-16"),
    ],
)
def test_xml_loads_however_it_is_wrapped(saved):
    assert from_text(saved) == from_text(f"<machine>{BARE}</machine>")


def test_kiss2():
    machine = from_text(
        ".i 2\n.o 2\n.r b\n1- * a 0-\n00 a b 11 # note\n01 b * --\n.e\njunk", ".kiss"
    )
    assert (machine.states, machine.inputs) == (("a", "b"), ("00", "01", "10", "11"))
    module = machine.compile()
    assert module.Machine().simulate(["11", "10", "00"]) == ["0-", "0-", "11"]
    with pytest.raises(module.NoTransition):
        module.Machine().tick("01")


def jflap(kind, second, *moves):
    transitions = "".join(
        f"<transition><from>{a}</from><to>{b}</to><read>{label}</read>"
        "<transout>t</transout></transition>"
        for a, label, b in moves
    )
    first = '<state id="0" name="s"><initial/><output>z</output></state>'
    automaton = f'<automaton>{first}<state id="1">{second}</state>{transitions}</automaton>'
    return from_text(f"<structure><type>{kind}</type>{automaton}</structure>", ".jff")


def test_jflap():
    accepts = jflap("fa", "<final/>", (0, "ab, c", 1), (1, "", 0)).compile().accepts
    assert list(filter(accepts, ["", "a", "ab", "c", "abc", "ab, c"])) == ["ab", "c", "abc"]
    assert jflap("mealy", "", (0, "go", 1)).compile().Machine().tick("go") == "t"
    assert jflap("moore", "<output>o</output>", (0, "go", 1)).compile().Machine().tick("go") == "o"


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("ant", ".csv"),
        ("emotions", ".csv"),
        ("simple_ant", ".csv"),
        ("parity", ".kiss2"),
        ("delay", ".jff"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_and_damages_nothing(tmp_path, name, ending):
    path = tmp_path / f"old{ending}"
    path.write_text("old")
    with pytest.raises(lexgen.SpecError):
        read(name).write(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_moore_machine_goes_through_kiss2():
    moore = read("serial_adder").to_moore()
    assert distinguish(rewritten(moore, ".kiss2"), moore) is None


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sympy", None)
    logic._sum_of_products.cache_clear()
    with pytest.raises(ImportError, match=r"lexgen\[logic\]"):
        logic.synthesize(read("delay"))


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_run(cli):
    assert [row["state"] for row in rows(cli("run", "parity", "1101", "--json"))] == [
        "odd",
        "even",
        "even",
        "odd",
    ]
    [row] = rows(cli("run", "emotions", "--json", stdin="noise\n"))
    assert row == {
        "input": "noise",
        "state": "surprise",
        "output": {"precision": 0.4, "delay": 0.1},
    }
    result = cli("run", "serial_adder", "11 10", "2")
    assert (result.returncode, result.stdout.split()[3:]) == (1, ["11", "q1", "0", "10", "q1", "0"])


def test_convert(cli, tmp_path):
    assert cli("convert", "delay").stdout == "state,0,1\n>saw0,saw0/0,saw1/0\nsaw1,saw0/1,saw1/1\n"
    assert cli("convert", "delay", "--to", "moore", "-o", "m.xml").returncode == 0
    assert len(read(tmp_path / "m.xml").states) == 4
    assert cli("convert", "m.xml", "--to", "mealy", "--minimize").stdout.count("\n") == 3
    assert cli("convert", "ant", "--minimize").returncode == 2


def test_logic(cli):
    [found] = rows(cli("logic", "delay", "--json"))
    assert (found["states"], found["next_state"], found["output"]) == (
        {"saw0": "0", "saw1": "1"},
        ["x1"],
        ["z1"],
    )
    result = cli("logic", "-", stdin=".i 8\n.o 1\n-------- a a 1")
    assert (result.returncode, "limit of 8" in result.stderr) == (2, True)


def test_validate(cli):
    found = rows(cli("validate", "parity", "--json", "1 0", "11", "102"))
    assert [(row["valid"], row["offset"]) for row in found] == [
        (True, None),
        (False, 2),
        (False, 2),
    ]


def test_a_misspelt_kiss2_state_is_named():
    [warning] = lexgen.check(
        ".i 1\n.o 1\n0 idle busy 0\n1 idle bussy 1\n- busy - 0", name="m.kiss2"
    )
    assert (warning.code, warning.line, warning.hint) == (
        "undeclared-state",
        4,
        "did you mean busy?",
    )


def test_a_machine_that_shows_nothing_is_not_reduced_silently(cli):
    assert "count as one" in cli("convert", "simple_ant", "--minimize").stderr
    assert "count as one" in cli("diff", "simple_ant", "simple_ant").stderr


def test_a_nondeterministic_machine_is_drawn_as_written(cli):
    xml = '<state name="a"><transition input="" target="b"/></state><state name="b"/>'
    assert "ε" in cli("draw", "-", stdin=xml).stdout
    assert "{a,b}" in cli("draw", "-", "--stage", "dfa", stdin=xml).stdout


@settings(max_examples=4 * settings().max_examples)
@given(tables(odd=True, stays=False, most=3), st.sampled_from([".csv", ".tsv", ".xml"]))
def test_awkward_names_come_back_from_every_format(table, ending):
    machine = table.machine()
    assert rewritten(machine, ending) == machine


@given(tables(odd=True, stays=False, forms=["mealy"], most=3))
def test_awkward_states_come_back_from_kiss2_or_are_refused(table):
    bits = {symbol: str(number) for number, symbol in enumerate(table.inputs)}
    table.moves = {(s, bits[i]): (target, "1") for (s, i), (target, _) in table.moves.items()}
    table.inputs = ["0", "1"]
    with tempfile.TemporaryDirectory() as folder:
        try:
            table.machine().write(path := Path(folder, "machine.kiss2"))
        except lexgen.SpecError as error:
            assert error.diagnostics[0].code == "cannot-write"
        else:
            assert distinguish(read(path), table.machine()) is None


@pytest.mark.parametrize("inputs", [("on", "to"), ("event", "dest")])
def test_inputs_named_like_the_headings_of_an_edge_list(inputs):
    machine = from_text(f"state,{','.join(inputs)}\n>a,b,a\nb,a,b\n", ".csv")
    assert (machine.inputs, machine.states) == (inputs, ("a", "b"))


def test_every_state_in_an_edge_list():
    machine = from_text("from,on,to\na,go,b\nb,go,c\n*,stop,a\nc,stop,c\n", ".csv")
    assert machine == from_text("state,go,stop\na,b,a\nb,c,a\nc,,c\n", ".csv")


def test_an_empty_move_in_jflap_may_be_spelt_out():
    accepts = jflap("fa", "<final/>", (0, "ε", 1)).compile().accepts
    assert (accepts(""), accepts("ε")) == (True, False)


def test_a_mealy_cell_with_no_output_is_found():
    [warning] = lexgen.check("state,a,b\n>p,q/x,p/y\nq,p,p/x\n", name="m.csv")
    assert (warning.code, warning.line) == ("missing-output", 3)


@pytest.mark.parametrize(
    ("symbols", "status", "verdict"), [("1", 0, "accepted"), ("11", 1, "rejected")]
)
def test_run_gives_an_acceptors_verdict(cli, symbols, status, verdict):
    result = cli("run", "parity", symbols)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (status, verdict)
    assert rows(cli("run", "parity", symbols, "--json"))[-1]["accepted"] == (not status)
