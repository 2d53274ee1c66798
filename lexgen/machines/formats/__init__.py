"""The file formats of machines, chosen by a file's ending."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from lexgen import limits
from lexgen.diagrams.diagram import ENDINGS
from lexgen.errors.diagnostics import Problem, Source, Span, reporting
from lexgen.machines.draft import Draft
from lexgen.machines.formats import elements, jflap, kiss2, native_xml, table, table_writer, verilog
from lexgen.machines.model import Model, View
from lexgen.storage import files
from lexgen.text.quoting import listing

_WRITERS: dict[str, Callable[[View], str]] = {
    ".xml": native_xml.write,
    ".csv": table_writer.write,
    ".tsv": partial(table_writer.write, delimiter="\t"),
    ".kiss2": kiss2.write,
    ".kiss": kiss2.write,
}
_ENDINGS = [*_WRITERS, ".jff"]


def is_machine(name: str, data: bytes) -> bool:
    """Without a telling name, XML and KISS2 are known by a start that no spec can have."""
    ending = PurePath(name).suffix.lower()
    return ending in _ENDINGS or (ending != ".lexgen" and _guess(data) != ".csv")


def _guess(data: bytes) -> str:
    start = data.removeprefix(b"\xef\xbb\xbf").lstrip()[:2]
    return ".xml" if start[:1] == b"<" else ".kiss2" if start in (b".i", b".o") else ".csv"


def read(name: str, data: bytes, max_states: int) -> Model:
    ending = PurePath(name).suffix.lower() or _guess(data)
    with reporting(Source(name, "")):
        if ending not in _ENDINGS:
            hint = f"a machine's file ends in {listing(_ENDINGS)}"
            raise Problem("unknown-format", f"a {ending} file holds no machine", Span(), hint)
        if len(data) > limits.MACHINE_BYTES:
            message = f"the file is larger than the limit of {limits.MACHINE_BYTES // 2**20} MB"
            raise Problem("limit", message, Span(), "is this the right file?")
    is_xml = ending in (".xml", ".jff")  # The XML parser does its own decoding.
    source = Source.of(name, data.decode(errors="replace")) if is_xml else files.decode(name, data)
    with reporting(source) as report:
        draft = Draft(report)
        if is_xml:
            root = elements.parse(data, source)
            is_jflap = ending == ".jff" or (root.tag == "structure" and root.child("type"))
            (jflap if is_jflap else native_xml).read(root, draft)
        elif ending.startswith(".kiss"):
            kiss2.read(source, draft)
        else:
            draft = table.read(source, report)
        return draft.finish(max_states)


def write(model: Model, path: PurePath) -> str:
    view, ending = View(model), path.suffix.lower()
    if ending == ".v":
        return verilog.write(view, path.stem)
    with reporting(Source(str(path), "")):
        if ending not in _WRITERS:
            message = f"a machine cannot be written to a file that ends in {ending or 'nothing'}"
            raise Problem(
                "unknown-format", message, Span(), f"choose {listing([*_WRITERS, '.v', *ENDINGS])}"
            )
    return _WRITERS[ending](view)
