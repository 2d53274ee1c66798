"""Diagrams and their labels."""

import re
import shutil
from xml.etree import ElementTree

import pytest

import lexgen
from lexgen.draw.diagrams import Diagram, render_diagram
from lexgen.draw.stages import Stages
from lexgen.machines.drawing import machine_diagram
from lexgen.patterns.spelling import spell_set
from lexgen.pipeline import build_file
from lexgen.text.charset import UNICODE
from tests.machines.tables import from_text
from tests.support import assert_snapshot

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
NAMES = ['a"b\\', "<b>&amp;</b>", "\\N\\l", '"]; x -> y; //', "end|#;`", "\x1b\n"]


def automaton_of(spec):
    return build_file("spec", spec.encode()).automaton


@pytest.mark.parametrize(
    ("regex", "label"),
    [
        (r"\x2e", "'.'"),
        (r"[\-+]", "[+-]"),
        ("[0123456789]", "0-9"),
        ("[eE]", "[Ee]"),
        (r'[^\\"]', r'[^"\\]'),
        (".", r"[^\n]"),
        (r"[\s\S]", "any"),
        (r"\p{XIDS}", r"\p{XID_Start}"),
        (r"[_\p{XID_Start}]", r"[\p{XID_Start}_]"),
        (r"[^\Wf]", r"\w - [f]"),
        (r"\D", r"[^\d]"),
        (r"[\p{Greek}\p{Cyrillic}]", r"[\p{Greek}\p{Cyrillic}]"),
    ],
)
def test_labels_read_as_a_person_writes_them(regex, label):
    assert spell_set(automaton_of(f"A = /{regex}/").spec.rules[0].pattern.chars, UNICODE) == label


def test_every_stage():
    automaton = automaton_of('A = /^a+(?=bc)/\nB = /[ab]\\b/ | "c"')
    stages = Stages(automaton, 0)
    diagrams = [stages.nfa(), stages.dfa(automaton.dfa), stages.dfa(automaton.minimal)]
    assert_snapshot("stages.mmd", "".join(render_diagram(d, ".mmd").decode() for d in diagrams))


def test_a_machine(cli):
    assert_snapshot("serial_adder.dot", cli("draw", "serial_adder").stdout)


def odd_diagram():
    cells = [repr(name).replace('"', '""') for name in NAMES]
    table = "state,i\n" + "".join(f'"{cell}","{cells[0]}"\n' for cell in cells)
    return machine_diagram(from_text(table, ".csv"))


@needs_dot
def test_names_stay_text_in_dot():
    picture = ElementTree.fromstring(render_diagram(odd_diagram(), ".svg"))
    shown = {text.text for text in picture.iterfind(".//{*}text")}
    assert shown == {*NAMES[:-1], "\\x1b\\n", "i"}


def decode_entities(label):
    return re.sub(r"#(\d+);", lambda m: chr(int(m[1])), label)


def test_names_stay_text_in_mermaid():
    labels = re.findall(r'\(\["(.*)"\]\)', render_diagram(odd_diagram(), ".mmd").decode())
    assert not set("".join(labels)) & set('"<>|`&')
    assert [decode_entities(label) for label in labels][:-1] == NAMES[:-1]


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("direction TB", r"direction +TB"),
        ("direction   LR", r"direction +LR"),
        ("a   b", "  "),
        (r"[\t\n]", r"\\n"),
        ("$$$x$$$$", r"\$\$"),
        ("fab:fa-car", ":fa-"),
        ("\ufb02°°60¶ß", "\ufb02°|¶ß"),
    ],
)
def test_mermaid_finds_no_markup_behind_the_entities(text, markup):
    source = render_diagram(Diagram(caption=text), ".mmd").decode()
    shown = decode_entities(source.split('"')[1])
    assert not re.search(markup, shown)
    assert shown.replace("\N{WORD JOINER}", "").replace("\N{NO-BREAK SPACE}", " ") == text


@needs_dot
def test_a_picture(cli, tmp_path):
    assert cli("draw", "ant", "-o", "ant.png").returncode == 0
    assert (tmp_path / "ant.png").read_bytes().startswith(b"\x89PNG")


def test_without_graphviz(cli, tmp_path):
    result = cli("draw", "number", "-o", "n.svg", env={"PATH": ""})
    assert (result.returncode, "apt install graphviz" in result.stderr) == (2, True)
    assert cli("draw", "number", "-o", "n.mmd", env={"PATH": ""}).returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["n.mmd"]


def test_a_large_diagram_says_how_to_narrow_it(cli):
    result = cli("draw", "c_tokens")
    assert (result.returncode, "--kind" in result.stderr) == (2, True)
    narrowed = cli("draw", "c_tokens", "--kind", "NUMBER").stdout
    assert [kind for kind in lexgen.load("c_tokens").KINDS if kind in narrowed] == ["NUMBER"]


@pytest.mark.parametrize("stage", ["nfa", "minimal"])
def test_a_rule_for_the_end_is_drawn(cli, stage):
    result = cli("draw", "-", "--stage", stage, stdin='A = "a"\nEOF = /\\Z/')
    assert ("EOF" in result.stdout, "at the end of the input" in result.stdout) == (True, True)


def test_an_empty_match_that_does_not_count_is_drawn_as_no_accept():
    diagram = Stages(automaton_of('order first\nA = "a"\nEOF = /\\Z/'), 0).nfa()
    assert {lines[0] for shape, lines in diagram.nodes if shape == "accepting"} == {"A", "EOF"}
