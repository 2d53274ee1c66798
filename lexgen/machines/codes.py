"""Binary codes for a machine's inputs, states and outputs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from lexgen.machines.model import Output, View

Name = TypeVar("Name", bound=Hashable)


class Codes(NamedTuple):
    """In an output's code, `-` is a bit that may be either."""

    inputs: dict[str, str]
    states: dict[str, str]
    outputs: dict[Output, str]


def common_width(texts: Iterable[object], digits: str) -> int | None:
    """The length of the texts, if all are strings of these digits with one length."""
    widths = {len(t) if isinstance(t, str) and not t.strip(digits) else 0 for t in texts}
    return widths.pop() or None if len(widths) == 1 else None


def width(codes: Mapping[Any, str]) -> int:
    return max(map(len, codes.values()), default=0)


def _counted(names: Sequence[Name]) -> dict[Name, str]:
    bits = max(1, (len(names) - 1).bit_length())
    return {name: f"{number:0{bits}b}" for number, name in enumerate(names)}


def _own_or_counted(spellings: Mapping[Name, object], digits: str) -> dict[Name, str]:
    texts = list(spellings.values())
    if common_width(texts, digits) and len(set(texts)) == len(texts):
        codes = {name: str(text) for name, text in spellings.items()}
        return {name: codes[name] for name in sorted(codes, key=codes.__getitem__)}
    return _counted(list(spellings))


def assign_codes(view: View) -> Codes:
    """Bit strings, and inputs such as `xy=01`, keep their codes. Other names count up from 0."""
    given = [view.gives(step) for step in view.steps()]
    given += (state.output for state in view.states.values() if view.is_moore)
    outputs = {output: output for output in given if output is not None}
    inputs = {name: name.rpartition("=")[2].strip() for name in view.inputs}
    states = _counted(list(view.states))
    return Codes(_own_or_counted(inputs, "01"), states, _own_or_counted(outputs, "01-"))
