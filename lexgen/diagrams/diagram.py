"""A graph of states as DOT, Mermaid, SVG or PNG."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from lexgen import limits
from lexgen.errors.failures import BadChoice, Failure
from lexgen.storage import files
from lexgen.storage.sources import StrPath
from lexgen.text.quoting import clip, listing, visible

if TYPE_CHECKING:
    import graphviz  # Each function imports it, so that building a lexer need not.

Shape = Literal["state", "accepting", "lookaround", "point"]
ENDINGS = (".dot", ".gv", ".mmd", ".mermaid", ".svg", ".png")

_LONGEST_LINE = 70
_MOST_MEMBERS = 12
_DOT_SHAPES: dict[Shape, dict[str, str]] = {
    "state": {},
    "accepting": {"peripheries": "2", "fillcolor": "#e3f1e3"},
    "lookaround": {"shape": "diamond", "fillcolor": "#fdf3d7"},
    "point": {"shape": "point", "fillcolor": "black", "width": "0.08"},
}
_MERMAID_SHAPES: dict[Shape, str] = {
    "state": '(["{}"])',
    "accepting": '((("{}")))',
    "lookaround": '{{"{}"}}',
    "point": '((" "))',
}
# What Mermaid acts on even inside quotes or as entities, and a spelling that only looks the same.
_MERMAID_MARKUP = {
    "direction ": "direction\N{NO-BREAK SPACE}",  # Makes its whole line a layout statement.
    "  ": "\N{NO-BREAK SPACE}" * 2,
    "\\n": "\\\N{WORD JOINER}n",
    "$$": "$\N{WORD JOINER}$\N{WORD JOINER}",  # A formula.
    ":fa-": ":\N{WORD JOINER}fa-",  # An icon.
    "\ufb02°": "\ufb02\N{WORD JOINER}°",  # Its own stand-ins for the two ends of an entity.
    "¶ß": "¶\N{WORD JOINER}ß",
}


class Edge(NamedTuple):
    source: int
    target: int
    lines: list[str]
    dashed: bool = False


@dataclass(repr=False)
class Diagram:
    """Nodes go by number, so a user's text appears only in labels."""

    caption: str = ""
    nodes: list[tuple[Shape, list[str]]] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Diagram: {self.states:,} states, {len(self.edges):,} edges>"

    @property
    def states(self) -> int:
        return sum(shape != "point" for shape, _ in self.nodes)

    def _repr_svg_(self) -> str | None:
        """For notebooks. They show `repr` instead for a large diagram, or with no Graphviz."""
        with suppress(NoGraphviz):
            if not excess(self.states, len(self.edges)):
                return render_diagram(self, ".svg").decode()
        return None

    def write(self, path: StrPath) -> None:
        """Save as DOT, Mermaid, SVG or PNG, by the file's ending."""
        ending = ending_of(path)
        if ending in (".svg", ".png") and (problem := excess(self.states, len(self.edges))):
            raise BadChoice(f"{problem}, and could take hours to lay out; write a .dot file")
        files.write_atomically(Path(path), render_diagram(self, ending))

    def add(self, shape: Shape, *lines: str) -> int:
        self.nodes.append((shape, list(lines)))
        return len(self.nodes) - 1

    def enter(self, node: int, *lines: str) -> None:
        self.edges.append(Edge(self.add("point"), node, list(lines)))


class NoGraphviz(Failure):
    pass


def excess(states: int, edges: int) -> str | None:
    """In words, that a diagram is too large, if it is."""
    if states <= limits.DIAGRAM_STATES and edges <= limits.DIAGRAM_EDGES:
        return None
    many_edges = f" and {edges:,} edges" if edges > limits.DIAGRAM_EDGES else ""
    return f"a diagram of {states:,} states{many_edges} is too large to read"


def ending_of(path: StrPath) -> str:
    if (ending := Path(path).suffix.lower()) not in ENDINGS:
        raise BadChoice(f"{path} must end in {listing(list(ENDINGS))}")
    return ending


def set_label(members: Sequence[object]) -> str:
    """`{1,2,4}`. A long set shows its first members, its last, and how many there are."""
    names = list(map(str, members))
    if len(names) <= _MOST_MEMBERS:
        return "{" + ",".join(names) + "}"
    return "{" + ",".join([*names[: _MOST_MEMBERS // 2], "…", names[-1]]) + f"}} ({len(names):,})"


def _dot_label(lines: list[str]) -> str:
    shown = (visible(clip(line, _LONGEST_LINE)).replace("&", "&amp;") for line in lines)
    import graphviz

    label: str = graphviz.nohtml("\\n".join(map(graphviz.escape, shown)))
    return label


def _dot(diagram: Diagram) -> "graphviz.Digraph":
    font = {"fontname": "Helvetica", "fontsize": "12"}
    import graphviz

    graph = graphviz.Digraph(
        graph_attr={"rankdir": "LR", "label": _dot_label([diagram.caption]), **font},
        node_attr={"style": "filled", "fillcolor": "white", "width": "0.5", **font},
        edge_attr={"arrowsize": "0.7", **font},
    )
    for number, (shape, lines) in enumerate(diagram.nodes):
        graph.node(f"n{number}", _dot_label(lines), **_DOT_SHAPES[shape])
    for source, target, lines, dashed in diagram.edges:
        graph.edge(
            f"n{source}", f"n{target}", _dot_label(lines), style="dashed" if dashed else None
        )
    return graph


def _mermaid_text(line: str) -> str:
    shown = visible(clip(line, _LONGEST_LINE))
    for markup, lookalike in _MERMAID_MARKUP.items():
        shown = shown.replace(markup, lookalike)
    return "".join(c if c.isalnum() or c in " -/,.=?" else f"#{ord(c)};" for c in shown)


def _mermaid_label(lines: list[str]) -> str:
    return "<br>".join(map(_mermaid_text, lines))


def _mermaid(diagram: Diagram) -> str:
    rows = ["flowchart LR"]
    for number, (shape, lines) in enumerate(diagram.nodes):
        rows.append(f"    n{number}" + _MERMAID_SHAPES[shape].format(_mermaid_label(lines) or " "))
    for source, target, lines, dashed in diagram.edges:
        label = f'|"{_mermaid_label(lines)}"|' if lines else ""
        rows.append(f"    n{source} {'-.->' if dashed else '-->'}{label} n{target}")
    if diagram.caption:
        rows.append(f'    caption["{_mermaid_label([diagram.caption])}"]')
    return "\n".join(rows) + "\n"


def render_diagram(diagram: Diagram, ending: str) -> bytes:
    if ending in (".mmd", ".mermaid"):
        return _mermaid(diagram).encode()
    if ending in (".dot", ".gv"):
        return str(_dot(diagram).source).encode()
    import graphviz

    try:
        return bytes(_dot(diagram).pipe(format=ending[1:], quiet=True))
    except graphviz.ExecutableNotFound:
        raise NoGraphviz(
            f"a {ending} file needs Graphviz's dot: `apt install graphviz` or "
            "`brew install graphviz`; a .dot or .mmd file needs nothing"
        ) from None
    except graphviz.CalledProcessError as error:
        raise NoGraphviz(
            f"Graphviz's dot failed: {error.stderr.decode(errors='replace')}"
        ) from None
