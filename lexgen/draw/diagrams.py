"""A graph of states as DOT, Mermaid, SVG or PNG."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from lexgen.errors.failures import Failure
from lexgen.text.quoting import clip, visible

if TYPE_CHECKING:
    import graphviz  # Each function imports it, so that building a lexer need not.

Shape = Literal["state", "accepting", "lookaround", "point"]
ENDINGS = (".dot", ".gv", ".mmd", ".mermaid", ".svg", ".png")

_LONGEST_LINE = 70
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


@dataclass
class Diagram:
    """Nodes go by number, so a user's text appears only in labels."""

    caption: str = ""
    nodes: list[tuple[Shape, list[str]]] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    def add(self, shape: Shape, *lines: str) -> int:
        self.nodes.append((shape, list(lines)))
        return len(self.nodes) - 1

    def enter(self, node: int, *lines: str) -> None:
        self.edges.append(Edge(self.add("point"), node, list(lines)))


class NoGraphviz(Failure):
    pass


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
