"""JFLAP's files of finite automata, Mealy and Moore machines."""

import re

from lexgen.errors.diagnostics import Problem, Span
from lexgen.machines.draft import Draft, named
from lexgen.machines.formats.elements import Element
from lexgen.machines.model import State, Transition, check_size, unused_name

_EMPTY_MOVE = ("ε", "ϵ", "λ")
_RANGE = re.compile(r"\[(.)-(.)(?=.*\])")


def _text(element: Element, tag: str) -> str | None:
    child = element.child(tag)
    return child.text if child else None


def read(root: Element, draft: Draft) -> None:
    kind = (_text(root, "type") or "").strip()
    if kind not in ("fa", "mealy", "moore"):
        hint = "lexgen reads JFLAP's finite automata, Mealy and Moore machines"
        message = f"a JFLAP file of type {named(kind)} cannot be read"
        raise Problem("unknown-format", message, (root.child("type") or root).place, hint)
    automaton = root.child("automaton") or root  # Older versions have no such element.
    names: dict[str, str] = {}
    taken = {child.attributes.get("name", "") for child in automaton.children}
    for element in (child for child in automaton.children if child.tag == "state"):
        key = element.attributes.get("id", "").strip()
        if key in names:
            message = f"two states have the id {named(key)}"
            draft.error("duplicate-name", message, element.place, "save the file again in JFLAP")
        name = element.attributes.get("name") or f"q{key}"
        # JFLAP knows a state by its id, and so lets two share a name.
        name = names[key] = unused_name(name, taken) if name in draft.states else name
        output = (_text(element, "output") or "") if kind == "moore" else None
        draft.add_state(State(name, bool(element.child("final")), None, output), element.place)
        if element.child("initial"):
            draft.set_initial(name, element.place)
    if names and not draft.initial:
        draft.error("bad-machine", "no state is initial", automaton.place, "mark one in JFLAP")
    taken = set(names.values())
    for element in (child for child in automaton.children if child.tag == "transition"):
        with draft.report.collecting():
            source, target = (_state(element, end, names) for end in ("from", "to"))
            label = _text(element, "read") or ""
            if kind == "fa":
                for word in _alternatives(label, element.place, draft):
                    _spell(Transition(source, word, target), element.place, draft, taken)
            else:
                output = (_text(element, "transout") or "") if kind == "mealy" else None
                draft.add_transition(Transition(source, label, target, output), element.place)


def _state(element: Element, end: str, names: dict[str, str]) -> str:
    key = (_text(element, end) or "").strip()
    if key not in names:
        message = f"<{end}> names the id {named(key)}, which no state has"
        raise Problem("unknown-state", message, element.place, "save the file again in JFLAP")
    return names[key]


def _alternatives(label: str, place: Span, draft: Draft) -> list[str]:
    words = [word.strip() for word in label.split(",") if word.strip()]
    if "," not in label or not words or (len(label) == 5 and _RANGE.match(label)):
        return _expanded(label, place, draft)
    message = f"{named(label)} is read as alternatives, though JFLAP takes it as one sequence"
    draft.warn("comma-in-label", message, place, "draw one transition for each alternative")
    return [char for word in words for char in _expanded(word, place, draft)]


def _expanded(label: str, place: Span, draft: Draft) -> list[str]:
    """A label with a range in it stands for one character of that range, and for nothing else."""
    if label.strip() in _EMPTY_MOVE:
        message = f"{named(label)} is read as an empty move, though JFLAP takes it as a letter"
        draft.warn("epsilon-in-label", message, place, "leave the label empty")
        return [""]
    if not (found := _RANGE.search(label)):
        return [label]
    first, last = map(ord, found.groups())
    if len(label) > len("[a-z]") or first > last:
        message = f"as in JFLAP, {named(label)} stands only for the range {named(found[0] + ']')}"
        message += ", which is empty" if first > last else ""
        draft.warn("range-in-label", message, place, "draw one transition for each range")
    check_size(len(draft.states), len(draft.inputs) + last - first, place)
    return list(map(chr, range(first, last + 1)))


def _spell(move: Transition, place: Span, draft: Draft, taken: set[str]) -> None:
    """Add a move on several characters as a chain of moves on one."""
    source = move.source
    for char in move.input[:-1]:
        between = unused_name(f"{move.source}.{len(taken)}", taken)
        draft.add_state(State(between), place)
        draft.add_transition(Transition(source, char, between), place)
        source = between
    draft.add_transition(Transition(source, move.input[-1:], move.target), place)
