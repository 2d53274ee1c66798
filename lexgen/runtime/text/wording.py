"""The parts of messages."""

from lexgen.runtime.tables.spec import _PHRASES
from lexgen.runtime.tables.text_str import _Text


def _show(text: _Text) -> str:
    """The start of a text, quoted for a message."""
    return repr(text[:20]).removeprefix("b") + ("..." if len(text) > 20 else "")


def _expecting(phrase: int, at_start: bool) -> str:
    is_useless = at_start and len(_PHRASES[phrase]) > 60  # It lists how any token can begin.
    return f": expected {_PHRASES[phrase]}" if phrase and not is_useless else ""
