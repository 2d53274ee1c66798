"""XML as a tree whose elements know their places. No DTD is read, so no entity can be defined."""

from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from lexgen import limits
from lexgen.errors.diagnostics import Problem, Source, Span

_SEVERAL_ROOTS = expat.errors.codes[expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT]
_WRAPPER = "<machine>"


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    place: Span
    children: list["Element"] = field(default_factory=list)
    text: str = ""

    def child(self, tag: str) -> "Element | None":
        return next((child for child in self.children if child.tag == tag), None)


def parse(data: bytes, source: Source) -> Element:
    """The root element. Bare `<state>` elements get one put around them."""
    roots: list[Element] = []
    try:
        try:
            _build(data, roots)
        except expat.ExpatError as error:
            if error.code != _SEVERAL_ROOTS or roots[0].tag not in ("state", "transition"):
                raise
            data.decode()  # The source's text is these bytes, unless this fails.
            return _wrapped(source)
    except expat.ExpatError as error:
        raise _malformed(error, 0) from None
    except (ValueError, LookupError):
        message = "the file's encoding cannot be read; save it as UTF-8"
        raise Problem("encoding", message, Span()) from None
    root = roots[0]
    is_bare = root.tag == "state" and not root.child("state")
    return Element("machine", {}, root.place, [root]) if is_bare else root


def _wrapped(source: Source) -> Element:
    """The wrapper gets a line of its own, which the places then leave out."""
    text = source.text
    if text.startswith("<?xml"):
        declaration, mark, rest = text.partition("?>")
        text = "".join(char if char == "\n" else " " for char in declaration + mark) + rest
    roots: list[Element] = []
    try:
        _build(f"{_WRAPPER}\n{text}</machine>", roots, extra_lines=1)
    except expat.ExpatError as error:
        raise _malformed(error, 1) from None
    return roots[0]


def _malformed(error: expat.ExpatError, extra_lines: int) -> Problem:
    message = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
    hint = 'close every tag, put values in "straight quotes", and write &amp; and &lt; for & and <'
    return Problem("bad-xml", message, Span(error.lineno - extra_lines, error.offset + 1), hint)


def _build(data: bytes | str, roots: list[Element], extra_lines: int = 0) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    stack = [Element("", {}, Span(), roots)]

    def place() -> Span:
        return Span(max(parser.CurrentLineNumber - extra_lines, 1), parser.CurrentColumnNumber + 1)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > limits.NESTING:
            message = f"elements nest deeper than the limit of {limits.NESTING}"
            raise Problem("limit", message, place(), "is a closing tag missing?")
        element = Element(tag, attributes, place())
        stack[-1].children.append(element)
        stack.append(element)

    def add_text(text: str) -> None:
        if not (text.isspace() and stack[-1].children):
            stack[-1].text += text

    def refuse_doctype(*_: object) -> NoReturn:
        message = "XML with a DTD or entities is refused"
        raise Problem("bad-xml", message, place(), "remove the <!DOCTYPE ...>")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: stack.pop()
    parser.CharacterDataHandler = add_text
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.Parse(data, True)
