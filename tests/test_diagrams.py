"""Diagrams and their labels."""

import re
import shutil
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgen
from lexgen.automata.dfa import reachable_from
from lexgen.diagrams.diagram import Diagram, render_diagram
from lexgen.machines.drawing import machine_diagram
from lexgen.patterns.spelling import spell_set
from lexgen.pipeline import build_file
from lexgen.text.charset import UNICODE
from scripts import pictures
from tests.machines.tables import from_text
from tests.support import ROOT, assert_snapshot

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
    spec = 'A = /^a+(?=bc)/\nB = /[ab]\\b/ | "c"'
    diagrams = [lexgen.draw(spec, stage=stage) for stage in ("nfa", "dfa", "minimal", None)]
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
    diagram = lexgen.draw('order first\nA = "a"\nEOF = /\\Z/', stage="nfa")
    assert {lines[1] for shape, lines in diagram.nodes if shape == "accepting"} == {"A", "EOF"}


@pytest.mark.parametrize(
    "spec",
    [
        "A = /ab|c(d|e)*f/",
        "A = /a*?b(cd)+?e/",
        "A = /(a|b+)+c?/\nB = /d(e(fg)?)*h/",
        "A = /a(?=bc)d/",
    ],
)
def test_the_nfa_is_numbered_as_the_pattern_is_read(spec):
    edges = sorted(lexgen.draw(spec, stage="nfa").edges)
    letters = [edge.lines[0] for edge in edges if edge.lines and not edge.dashed]
    assert [label for label in letters if len(label) == 1] == re.findall("[a-h]", spec)


def sets_in(diagram):
    states = (lines for shape, lines in diagram.nodes if shape != "point")
    return {int(lines[0]): set(map(int, re.findall(r"\d+", lines[1]))) for lines in states}


def moves_in(diagram):
    """By state and character, or by "" for an arrow that enters and "ε"."""
    moves = defaultdict(set)
    for source, target, lines, _ in diagram.edges:
        for label in re.findall("[abcε]", lines[0].replace("a-c", "abc")) if lines else [""]:
            moves[source if label else None, label].add(target)
    return moves


small_regexes = st.recursive(
    st.sampled_from("abc"),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}{}", "({}|{})", "({})*{}"]), inner, inner
    ),
    max_leaves=5,
)


@given(small_regexes, small_regexes)
def test_each_picture_follows_from_the_one_before(one, other):
    stages = ("nfa", "dfa", "minimal")
    nfa, dfa, minimal = (lexgen.draw(f"A = /{one}/\nB = /{other}/", stage=s) for s in stages)
    nfa_moves, dfa_moves, minimal_moves = map(moves_in, (nfa, dfa, minimal))
    subsets, merged = sets_in(dfa), sets_in(minimal)
    assert sorted(state for states in merged.values() for state in states) == list(subsets)

    def following(moves, states, label):
        return {target for state in states for target in moves[state, label]}

    def closed(states):
        reached = reachable_from(states, lambda state: nfa_moves[state, "ε"])
        return {state for state in reached if not nfa_moves[state, "ε"]}

    subsets[None] = merged[None] = {None}
    for label in ("", "a", "b", "c"):
        for state, members in subsets.items():
            wanted = closed(following(nfa_moves, members, label))
            assert [subsets[to] for to in dfa_moves[state, label]] == [wanted] * bool(wanted)
        for state, members in merged.items():
            targets = [merged[to] for to in minimal_moves[state, label]]
            assert following(dfa_moves, members, label) <= set().union(*targets)


def test_only_a_stage_that_is_named_shows_sets(cli, tmp_path):
    assert "{" not in cli("draw", "number").stdout.partition("{")[2]
    spec, table = "A = /ab*|cb*/", "state,x\n*p,q\n*q,p"
    assert "{1,2}" in cli("draw", "-", "--stage", "minimal", stdin=spec).stdout
    (tmp_path / "m.csv").write_text(table)
    assert "{p,q}" in cli("draw", "m.csv", "--stage", "minimal").stdout


def test_a_long_set_is_shortened():
    spec = "\n".join(f'K{n} = "a{n}"' for n in range(30))
    assert lexgen.draw(spec, stage="dfa").nodes[0][1][1] == "{0,3,6,9,12,15,…,106} (30)"


def test_the_library_draws_a_mode_or_a_kind(tmp_path):
    spec = 'A = "a" -> push m\nmode m {\nB = "b"\nC = "c" -> pop\n}'
    diagram = lexgen.draw(spec, mode="m", kind="C")
    diagram.write(tmp_path / "c.mmd")
    assert re.findall(r"\b[ABC]\b", (tmp_path / "c.mmd").read_text()) == ["C"]
    assert repr(diagram) == "<Diagram: 2 states, 2 edges>"
    for options in ({"mode": "n"}, {"kind": "D"}, {"stage": "DFA"}):
        with pytest.raises(ValueError, match=next(iter(options))):
            lexgen.draw(spec, **options)
    with pytest.raises(ValueError, match="must end in"):
        diagram.write(tmp_path / "c.jpg")


@needs_dot
def test_a_notebook_shows_a_diagram_unless_it_is_too_large(tmp_path):
    assert "<svg" in lexgen.draw('A = "a"')._repr_svg_()
    large = lexgen.draw("A = /a{200}/")
    assert large._repr_svg_() is None
    with pytest.raises(ValueError, match="201 states is too large"):
        large.write(tmp_path / "large.svg")


def test_a_machine_writes_its_picture(cli, tmp_path):
    lexgen.machines.read("serial_adder").write(tmp_path / "adder.dot")
    assert (tmp_path / "adder.dot").read_text() == cli("draw", "serial_adder").stdout


@needs_dot
def test_the_pictures_in_the_manual_are_current(tmp_path):
    def content(path):  # The layout depends on the version of Graphviz.
        groups = ElementTree.parse(path).iterfind(".//{*}g/{*}g")
        parts = [[*g.iterfind("{*}title"), *g.iterfind("{*}text")] for g in groups]
        return sorted([part.text for part in group] for group in parts)

    pictures.draw_all(tmp_path)
    drawn = {path.name: content(path) for path in tmp_path.iterdir()}
    assert (len(drawn), all(drawn.values())) == (5, True)
    assert drawn == {name: content(ROOT / "docs/images" / name) for name in drawn}
