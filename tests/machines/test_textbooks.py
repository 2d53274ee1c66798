"""Tables as textbooks print them, and other files as people write them."""

import json
import shutil

import pytest

import lexgen
from lexgen.machines import distinguish, read
from lexgen.machines.logic import synthesize
from tests.machines.tables import from_text, rewritten

MEALY = "state,0,1\nA,A/0,B/0\nB,A/0,B/1"
MOORE = "state,0,1,output\nA,A,B,0\nB,A,B,1"
SPLIT, OWN = "\nA,A,B,0,0\nB,A,B,0,1", "\nA,A,B,0\nB,A,B,1"
PAIRS = '\nA,"A,0","B, 0"\nB,"(A,0)","B,1"'


@pytest.mark.parametrize(
    ("table", "plain"),
    [
        ("Present state,Next state x=0,Next state x=1,Output x=0,Output x=1" + SPLIT, MEALY),
        ("PS,NS (X = 0),NS (X = 1),Z (X = 0),Z (X = 1)" + SPLIT, MEALY),
        ("q,next 0,next 1,out 0,out 1" + SPLIT, MEALY),
        ("Table 5.2\n\nPresent state,Next state,,Output,\n,x=0,x=1,x=0,x=1" + SPLIT, MEALY),
        (",Next State,,Output z,\nPresent State,w = 0,w = 1,w = 0,w = 1" + SPLIT, MEALY),
        ("Present,Next state,Next state,Output,Output\nstate,0,1,0,1" + SPLIT, MEALY),
        (",x=0,,x=1,\nPS,NS,Z,NS,Z\nA,A,0,B,0\nB,A,0,B,1", MEALY),
        ("state,NS x=0,Z x=0,NS x=1,Z x=1\nA,A,0,B,0\nB,A,0,B,1", MEALY),
        ("NS x=0,NS x=1,Present state,Z x=0,Z x=1\nA,B,A,0,0\nA,B,B,0,1", MEALY),
        ("state,0,1" + PAIRS, MEALY),
        ("PS,x=0,x=1" + PAIRS, MEALY),
        ('PS,"NS, z",\n,x=0,x=1' + PAIRS, MEALY),
        ("Present state,Input,Next state,Output\nA,0,A,0\n,1,B,0\nB,0,A,0\nB,1,B,1", MEALY),
        ("PS,Input,NS,Z\nA,0,A,0\nA,1,B,X\nB,X,A,1", "state,0,1\nA,A/0,B/-\nB,A/1,A/1"),
        ("PS,NS x=0,NS x=1,Z x=0,Z x=1\nA,A,-,d,1", "state,0,1\nA,A/-,"),
        ("state,0,1\nA/0,A,B\nB / 1,A,B", MOORE),
        ("state,a,z1,z2\nA,B,0,1\nB,A,1,0", "state,a,output\nA,B,01\nB,A,10"),
        ("state,0,1,z" + OWN, MOORE),
        ("state,x=0,x = 1,Z" + OWN, MOORE),
        ("State,Z,0,1\nA,0,A,B\nB,1,A,B", MOORE),
        ("State,Input,,Output\n,0,1," + OWN, MOORE),
        ("State,Input,\n,0,1\nA,A/0,B/0\nB,A/0,B/1", MEALY),
        ("State,f,,g,\n,0,1,0,1" + SPLIT, MEALY),
        ("Input,Present state,Next state,Output\n0,A,A,0\n1,A,B,0\n0,B,A,0\n1,B,B,1", MEALY),
        ("State,Event,Next State,Action\nA,0,A,0\nA,1,B,0\nB,0,A,0\nB,1,B,1", MEALY),
        ("PS,x1,x2,NS,Z\nA,0,X,A,0\nA,1,0,A,1", "state,00,01,10\nA,A/0,A/0,A/1"),
        ("state,input,next state\nq,a,p\n>p,a,q\n*p,b,p\n>p,c,p", "state,a,b,c\nq,p\n>*p,q,p,p"),
        ("Input,state,next state\na,p,q\n,*q,\nThe end", "state,a\np,q\n*q,"),
        ("state,input,next state\np,'-',q\n*q,0,q", "state,'-',0\np,q,\n*q,,q"),
        ("PS,NS x=0 y=1,NS (x=1 and y=0),Z" + OWN, MOORE.replace("0,1", "01,10")),
        ("PS,NS x=0,NS x=1,Z1,Z0\nA,A,B,,1\nB,A,B,0,", "state,0,1,output\nA,A,B,-1\nB,A,B,0-"),
        ("PS,NS x=0,Out red,Out green\nA,A,on,off", "state,0,output\nA,A,on off"),
        ("state,0,1,Lamp" + OWN, MOORE),
        ("PS,NS x=0,NS x=1,Output (Z)" + OWN, MOORE),
        ("Present state,Next state,,Output\n,x=0,x=1," + OWN, MOORE),
        ("Present state,Next state,,Output\n,x=0,x=1,z" + OWN, MOORE),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda t: "\ufeff" + t.replace("\n", ",,\r\n,\r\n")])
def test_a_textbooks_table(table, plain, saved):
    assert from_text(saved(table), ".csv") == from_text(plain, ".csv")
    is_inferred = table.startswith(("state,0,1", "state,a,", "state,x=0", "State,Z", "PS,x=0"))
    codes = [found.code for found in lexgen.check(saved(table), name="m.csv")]
    assert codes == ["ambiguous-table"] * is_inferred


@pytest.mark.parametrize(
    "table",
    [
        "state,t,light\nr,g,stop\ng,r,go",
        "state,0,1,Final" + OWN,
    ],
)
def test_a_doubtful_column_of_outputs_gets_a_warning(cli, tmp_path, table):
    plain = table.replace(table.split("\n")[0].split(",")[-1], "output")
    assert from_text(table, ".csv") == from_text(plain, ".csv")
    (tmp_path / "m.csv").write_text(table)
    result = cli("check", "--strict", "m.csv")
    assert result.returncode == 1 and "head it `output`" in result.stdout + result.stderr


@pytest.mark.parametrize(
    "table",
    [
        "PS,NS0,NS1,Z0,Z1" + SPLIT,
        "state,0,1,Z0,Z1" + SPLIT,
        "PS,Next state,,Output,\n,0,1,O,1" + SPLIT,
        "state,next 0,next 1,output0,output1" + SPLIT,
        "PS,Next state 0,Next state 1,Output x 0,Output x 1" + SPLIT,
        *(f"state,input,next state\np,{sign},q\n*q,0,q\n*q,1,q" for sign in "-xd"),
    ],
)
def test_an_ambiguous_table_is_refused(table):
    assert [(d.severity, d.code) for d in lexgen.check(table, name="m.csv")] == [
        ("error", "ambiguous-table")
    ]


def test_a_transition_with_no_input_is_no_header():
    table = "Input,Present state,Next state,Output\n,A,A,0\n1,A,A,1"
    assert [(d.message, d.line) for d in lexgen.check(table, name="m.csv")] == [
        ("this row names no input", 2)
    ]


@pytest.mark.parametrize("table", ["state, ,a\nA,A,A", "state,a, \nA,A,A"])
def test_a_blank_heading_gets_a_hint(table):
    assert "written ' '" in lexgen.check(table, name="m.csv")[0].hint


@pytest.mark.parametrize("heading", ["Z", "output"])
def test_headings_in_gray_order_keep_their_codes(heading):
    table = f"PS,xy=00,xy=01,xy=11,xy=10,{heading}\nA,A,A,B,A,0\nB,A,A,B,A,1"
    assert synthesize(from_text(table, ".csv")).next_state == ["x1 & x2"]


@pytest.mark.parametrize(("empty", "nothing"), ["ɛφ", "∈Φ", "Λ∅"])
def test_other_signs_for_empty_moves_and_sets(empty, nothing):
    machine = from_text(f"state,a,{empty}\n>p,{nothing},{{q}}\n*q,q,{nothing}", ".csv")
    assert machine.inputs == ("a",) and machine.compile().accepts("aa")


@pytest.mark.parametrize("cell", ['"{p,q}"', "{p,q}", '"{ p, q }"', '"p,q"'])
def test_a_nondeterministic_table(cell):
    table = f"state,a,b,ε\n>p,{cell},p,∅\nq,{{}},{{r}},\nr,,,s\n*s,,,"
    machine = from_text(table, ".csv")
    assert list(filter(machine.compile().accepts, ["ab", "bab", "aba", ""])) == ["ab", "bab"]
    assert rewritten(machine, ".csv") == machine


@pytest.mark.parametrize(
    ("table", "inputs"),
    [
        ("state,a,ε\n>p,q,q\n*q,,", ("a", "ε")),
        ("state,0,1,z\n0,0,1,0\n1,0,1,1", ("0", "1", "z")),
        ("state,next x=0,next x=1\nA,A,B\nB,A,B", ("next x=0", "next x=1")),
        ("state,y,z\n*p,p,dead", ("y", "z")),
        ("state,next,back\np,q,p\nq,gone,p", ("next", "back")),
        ("state,next,out\np,q,p\nq,gone,p", ("next", "out")),
        ("state,a,' '\np,p,p", ("a", " ")),
        ("state,x,y\nA,B,C\nB,A,D", ("x", "y")),
        ("state,coin,push\nlocked,open,Locked\nopen,open,lockd", ("coin", "push")),
        ("state,on,next\np,q,p\nq,p,q", ("on", "next")),
    ],
)
def test_a_plain_table_keeps_its_meaning(table, inputs):
    assert from_text(table, ".csv").inputs == inputs


def jflap(label, names="pq"):
    states = f'<state id="0" name="{names[0]}"><initial/></state>'
    states += f'<state id="1" name="{names[1]}"><final/></state>'
    move = f"<transition><from>0</from><to>1</to><read>{label}</read></transition>"
    return from_text(f"<structure><type>fa</type>{states}{move}</structure>", ".jff")


@pytest.mark.parametrize(
    ("label", "accepted"),
    [("[0-2]", "0 1 2"), ("[,-.]", ", ."), ("[0-1],a", "0 1 a"), ("[0-1a-z]", "0 1"), ("[", "[")],
)
def test_jflap_ranges(label, accepted):
    words = ["0", "1", "2", "3", "a", ",", ".", "[", "[0-2]"]
    assert list(filter(jflap(label).compile().accepts, words)) == accepted.split()


def test_jflap_states_may_share_a_name():
    assert jflap("a", "qq").transitions == (("q", "a", "q_2", None, "goto"),)


def test_kiss2_rows_that_agree():
    machine = from_text(".i 2\n.o 2\n1- a a 1-\n-1 a a -0\n11 a a --", ".kiss2")
    assert machine.compile().Machine().simulate(["11", "10", "01"]) == ["10", "1-", "-0"]
    with pytest.raises(lexgen.SpecError, match="two moves"):
        from_text(".i 1\n.o 2\n1 a a 1-\n- a a -0\n1 a a -1", ".kiss2")


def test_kiss2_with_no_input_bits():
    machine = from_text(".i 0\n.o 1\na b 0\nb a 1", ".kiss2")
    assert machine.compile().Machine().simulate(["tick"] * 3) == ["0", "1", "0"]
    assert rewritten(machine, ".kiss2") == machine


def test_a_transition_from_any_state():
    machine = from_text(
        '<transition input="hit" target="down" output="fall"/><state name="up"/>'
        '<state name="down"><transition input="hit" target="gone" output="leave"/></state>'
    )
    assert machine.compile().Machine().simulate(["hit"] * 3) == ["fall", "leave", "fall"]


def test_a_moore_machines_output_depends_on_its_state_alone():
    found = synthesize(from_text(MOORE, ".csv"))
    assert (found.next_state, found.output) == (["x1"], ["z1"])


def test_a_recognizer_is_a_machine(cli, tmp_path):
    assert cli("convert", "number", "-o", "n.csv").returncode == 0
    table = read(tmp_path / "n.csv")
    assert (len(table.states), table.compile().recognize("-1.e5")) == (8, "REAL")
    assert distinguish(table, table.minimize()) is None
    assert cli("diff", "number", "n.csv").returncode == 0
    (tmp_path / "bits.lexgen").write_text('recognizer\nZ = "0"\nN = /1[01]*/')
    (tmp_path / "right.csv").write_text("state,0,1\na,b,c\n*b,,\n*c,c,c")
    (tmp_path / "wrong.csv").write_text("state,0,1\na,c,c\n*c,c,c")
    assert cli("diff", "right.csv", "bits.lexgen").returncode == 0
    found = json.loads(cli("diff", "bits.lexgen", "wrong.csv", "--json").stdout)
    assert (found["example"], found["old"]) == ("00", "rejects")
    assert "limit of 256" in cli("convert", "-", stdin="recognizer\nA = /./").stderr


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_a_notebook_gets_a_diagram():
    assert ">odd</text>" in read("parity")._repr_svg_()


def test_the_file_to_blame_is_named(cli):
    assert "m.v gets Python" in cli("generate", "parity", "-o", "m.v").stderr
    assert cli("convert", "parity", "-o", "p.lexgen").stderr.startswith("p.lexgen:")


def test_run_writes_only_json(cli):
    machine = '<state name="a"><output v="1e999"/><transition input="x" target="a"/></state>'
    assert '"v": "1e999"' in cli("run", "-", "x", "--json", stdin=machine).stdout


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("source,trigger,dest", "{0},{1},{2}"),
        ("From,Symbol,To", "{0},{1},{2}"),
        ("trigger,source,dest", "{1},{0},{2}"),
        ("source,target,label", "{0},{2},{1}"),
        ("from_state,event,to_state", "{0},{1},{2}"),
        (",src,on,dst", "7,{0},{1},{2}"),
    ],
)
def test_a_list_of_edges(header, row):
    edges = [("p", "coin", "q"), ("q", "output", "p"), ("q", "a=b", "end")]
    table = "\n".join([header, *(row.format(*edge) for edge in edges)])
    assert [move[:3] for move in from_text(table, ".csv").transitions] == edges
    assert lexgen.check(table, name="m.csv") == []


def test_edges_may_be_nondeterministic_and_mark_their_targets():
    module = from_text("from,symbol,to\np,a,p\np,a,*q", ".csv").compile()
    assert [module.accepts("a" * n) for n in range(3)] == [False, True, True]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("source,trigger,dest,conditions\np,a,q,ok", "'conditions' has no use"),
        ("source,trigger,dest,output\np,a,q,1\np,a,p,2", "two rows"),
    ],
)
def test_a_bad_list_of_edges(table, cause):
    assert cause in lexgen.check(table, name="m.csv")[0].message
