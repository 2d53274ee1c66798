"""Binary codes for a machine's inputs, states and outputs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from lexgen.machines.model import Output, View

Name = TypeVar("Name", bound=Hashable)
_MOST_DIGITS = 100  # A longer text is a name, and no number.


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


def _own(spellings: Mapping[Name, str]) -> dict[Name, str] | None:
    """If names are spelt as different bit strings of one length, those."""
    texts = list(spellings.values())
    if common_width(texts, "01") and len(set(texts)) == len(texts):
        return dict(sorted(spellings.items(), key=lambda pair: pair[1]))
    return None


def _by_value(texts: Sequence[str]) -> dict[str, str] | None:
    if not all(text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS for text in texts):
        return None
    bits = max(map(int, texts), default=0).bit_length()
    return _own({text: f"{int(text):0{bits}b}" for text in texts})


def _output_codes(outputs: Sequence[Output]) -> Mapping[Any, str] | None:
    """Among bit strings or whole numbers, a lone `-` leaves every bit free."""
    texts = sorted(output for output in outputs if isinstance(output, str))
    if len(texts) < len(outputs):
        return None
    if common_width(texts, "01-"):
        return {text: text for text in texts}
    given = [text for text in texts if text != "-"]
    codes = {text: text for text in given} if common_width(given, "01-") else _by_value(given)
    return codes and codes | {text: "-" * width(codes) for text in texts if text == "-"}


def assign_codes(view: View) -> Codes:
    """Bit strings, inputs such as `xy=01`, and outputs that are numbers keep their codes.

    Other names count up from 0.
    """
    given = [view.gives(step) for step in view.steps()]
    given += (state.output for state in view.states.values() if view.is_moore)
    outputs = list(dict.fromkeys(output for output in given if output is not None))
    return Codes(
        _own({name: name.rpartition("=")[2].strip() for name in view.inputs})
        or _counted(view.inputs),
        _own({name: name for name in view.states}) or _counted(list(view.states)),
        dict(_output_codes(outputs) or _counted(outputs)),
    )
