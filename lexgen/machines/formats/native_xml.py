"""lexgen's own XML, the one format that holds every machine."""

from collections.abc import Iterator, Mapping

from lexgen.errors.diagnostics import Problem, Span, suggest
from lexgen.machines.draft import Draft, named
from lexgen.machines.formats.elements import Element
from lexgen.machines.model import Output, Record, State, Transition, View, check_size
from lexgen.text.charset import UNICODE, CharSet
from lexgen.text.quoting import escape, listing

_ROOT = "the root"
# What each element may have: its attributes (None for any) and its children.
_ALLOWED: dict[str, tuple[list[str] | None, list[str]]] = {
    _ROOT: (["initial", "unhandled", "name"], ["state", "input", "transition"]),
    "<input>": (["name"], []),
    "<state>": (["name", "accepting", "label", "output"], ["transition", "output"]),
    "<transition>": (["input", "target", "push", "pop", "reject", "output"], ["output"]),
    "<output>": (None, []),
}
_FORBIDDEN = UNICODE - CharSet.spanning(
    "\t\n", "\r", " \ud7ff", "\ue000\ufffd", "\U00010000\U0010ffff"
)


def read(root: Element, draft: Draft) -> None:
    _check_names(root, _ROOT, draft)
    draft.report.raise_errors()
    moves = [move for parent in (root, *root.children) for move in parent.children]
    inputs = {move.attributes.get("input") for move in moves if move.tag == "transition"}
    check_size(sum(child.tag == "state" for child in root.children), len(inputs), root.place)
    unhandled = root.attributes.get("unhandled", "error")
    if unhandled not in ("stay", "error"):
        message = f"unhandled cannot be {named(unhandled)}"
        draft.error("bad-value", message, root.place, 'write "stay" or "error"')
    draft.stays = unhandled == "stay"
    if "initial" in root.attributes:
        draft.set_initial(root.attributes["initial"], root.place)
    from_any: list[tuple[Transition, Span]] = []
    for element in root.children:
        with draft.report.collecting():
            if element.tag == "transition":
                from_any.append((_transition("", element), element.place))
            elif element.tag == "input":
                draft.inputs[_required(element, "name")] = None
            else:
                _read_state(_required(element, "name"), element, draft)
    draft.add_from_any_state(from_any)


def _check_names(element: Element, what: str, draft: Draft) -> None:
    attributes, children = _ALLOWED[what]
    for name in element.attributes:
        if attributes and name not in attributes and not name.startswith(("xml", "xsi:")):
            hint = suggest(name, attributes) or f"it takes {listing(attributes, 'and')}"
            message = f"{what} has no attribute {named(name)}"
            draft.error("unknown-name", message, element.place, hint)
    if text := element.text.strip():
        message = f"{what} holds the text {named(text)}"
        draft.error("bad-xml", message, element.place, 'values go in attributes: output="..."')
    for child in element.children:
        if child.tag in children:
            _check_names(child, f"<{child.tag}>", draft)
        else:
            hint = suggest(child.tag, children) or f"it may hold {listing(children) or 'nothing'}"
            draft.error("unknown-name", f"{what} cannot hold <{child.tag}>", child.place, hint)


def _required(element: Element, name: str) -> str:
    if not element.attributes.get(name):
        message = f"<{element.tag}> needs a {name} that is not empty"
        raise Problem("bad-value", message, element.place, f'write {name}="..."')
    return element.attributes[name]


def _flag(element: Element, name: str) -> bool:
    value = element.attributes.get(name, "false")
    if value.strip().lower() not in ("true", "false", "1", "0"):
        message = f"{name} cannot be {named(value)}"
        raise Problem("bad-value", message, element.place, 'write "true" or "false"')
    return value.strip().lower() in ("true", "1")


def _output(element: Element) -> Output | None:
    found: list[Output] = [Record(c.attributes) for c in element.children if c.tag == "output"]
    found += [element.attributes["output"]] if "output" in element.attributes else []
    if len(found) > 1:
        hint = "put all values in one <output> element"
        raise Problem("bad-value", f"<{element.tag}> has two outputs", element.place, hint)
    return found[0] if found else None


def _read_state(name: str, element: Element, draft: Draft) -> None:
    accepting, label = _flag(element, "accepting"), element.attributes.get("label")
    if label is not None and "accepting" in element.attributes and not accepting:
        message = "only an accepting state can have a label"
        draft.error("bad-value", message, element.place, "remove the label, or make it accept")
    draft.add_state(State(name, accepting, label, _output(element)), element.place)
    for child in element.children:
        if child.tag == "transition":
            with draft.report.collecting():
                draft.add_transition(_transition(name, child), child.place)


def _transition(source: str, element: Element) -> Transition:
    if "input" not in element.attributes:
        hint = 'write input="..."; an empty move has input=""'
        raise Problem("bad-value", "<transition> needs an input", element.place, hint)
    move = Transition(source, element.attributes["input"], None, _output(element))
    moves = []
    if "target" in element.attributes:
        moves.append(move._replace(target=_required(element, "target")))
    if "push" in element.attributes:
        moves.append(move._replace(target=_required(element, "push"), action="push"))
    if _flag(element, "pop"):
        moves.append(move._replace(action="pop"))
    if _flag(element, "reject"):
        moves.append(move._replace(action="reject", output=None))
    if len(moves) != 1:
        message = '<transition> needs exactly one of target, push, pop="true" and reject="true"'
        raise Problem("bad-value", message, element.place, "to stay, make the state its own target")
    return moves[0]


def write(view: View) -> str:
    root = {"initial": view.initial, "unhandled": "stay" if view.stays else None}
    used = (symbol for name in view.states for symbol in view.listed(name))
    lines: list[str] = []
    if tuple(dict.fromkeys(used)) != view.inputs:
        lines += (line for symbol in view.inputs for line in _element("input", {"name": symbol}))
    for name, state in view.states.items():
        moves = [line for move in view.listed(name).values() for line in _move_element(move)]
        values = {"name": name, "accepting": "true" if state.accepting else None}
        lines += _element("state", values | {"label": state.label}, state.output, moves)
    text = "\n".join(_element("machine", root, None, lines)) + "\n"
    if forbidden := CharSet.of(set(text)) & _FORBIDDEN:
        message = f"XML cannot hold the character {escape(chr(next(iter(forbidden))))}"
        raise view.refusal("cannot-write", message, "a .csv file can")
    return text


def _move_element(move: Transition) -> Iterator[str]:
    key = "target" if move.action == "goto" else move.action
    return _element("transition", {"input": move.input, key: move.target or "true"}, move.output)


def _element(
    tag: str,
    values: Mapping[str, str | None],
    output: Output | None = None,
    inside: list[str] | None = None,
) -> Iterator[str]:
    if isinstance(output, Record):
        inside = [*_element("output", output.spellings), *(inside or [])]
    elif output is not None:
        values = {**values, "output": output}
    from xml.sax.saxutils import quoteattr  # It imports urllib, which reading does not need.

    attributes = "".join(f" {k}={quoteattr(v)}" for k, v in values.items() if v is not None)
    yield f"<{tag}{attributes}{'' if inside else ' /'}>"
    if inside:
        yield from ("  " + line for line in inside)
        yield f"</{tag}>"
