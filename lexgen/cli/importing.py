"""`lexgen import`."""

from pathlib import Path

import click

from lexgen.cli import options, terminal
from lexgen.cli.progress import progress
from lexgen.errors.diagnostics import Source
from lexgen.errors.failures import Failure
from lexgen.importers.antlr.importer import from_antlr
from lexgen.importers.flex.importer import from_flex
from lexgen.importers.lark.importer import from_lark
from lexgen.importers.python.importer import from_python
from lexgen.importers.spec_text import SpecText
from lexgen.storage import files, sources
from lexgen.text.quoting import listing


def _from_lark(source: Source) -> SpecText:
    return from_lark(source.text, source.name, Path(source.name).name)


_GRAMMARS = {".g4": from_antlr, ".lark": _from_lark} | dict.fromkeys(
    [".l", ".ll", ".lex", ".flex"], from_flex
)


@options.command()
@options.argument(
    "source", "SOURCE", "A .g4, .l or .lark file, FILE.py, FILE.py:CLASS or module:CLASS."
)
@click.option("--output", "-o", type=Path, metavar="FILE", help="By default, standard output.")
@options.flag("--force", "Overwrite a file that exists.")
def import_rules(source: str, output: Path | None, force: bool) -> None:
    """Write a spec from the lexer of ANTLR, flex, lark, PLY or SLY.

    A Python module is imported, so its code runs.

    \b
    Examples:
      lexgen import JavaLexer.g4 -o java.lexgen
      lexgen import scan.l
      lexgen import pycparser.c_lexer:CLexer -o c.lexgen
    """
    output = None if str(output) == "-" else output
    if output and output.suffix.lower() in (".py", *_GRAMMARS):
        raise Failure(f"{output} would get a spec; give it the ending .lexgen")
    if output and output.is_file() and not force:
        raise Failure(f"{output} exists, and may hold your own changes; --force overwrites it")
    # In a dotted name such as ply.lex, the last part is no ending.
    importer = _GRAMMARS.get(Path(source).suffix.lower())
    if importer and (Path(source).exists() or not source.endswith(".lex")):
        try:
            with progress(f"reading {source}"):
                spec = importer(files.decode(source, sources.read_bytes(source)))
        except RecursionError:
            raise Failure(f"the rules of {source} nest too deeply to be read") from None
    else:
        spec = from_python(*_module_and_class(source), Path(source).name)
    for note in spec.notes:
        terminal.say("warning", note)
    if output:
        files.write_atomically(output, str(spec))
        terminal.say("note", f"wrote {output}")
    else:
        print(spec, end="")


def _module_and_class(source: str) -> tuple[str, str]:
    place, _, owner = source.rpartition(":")
    if not (place and owner.isidentifier()):
        place, owner = source, ""
    if place.endswith(".py"):
        Path(place).stat()
    elif Path(place).is_file() or not all(map(str.isidentifier, place.split("."))):
        raise Failure(f"{source} is no {listing(list(_GRAMMARS))} file, FILE.py or module:CLASS")
    terminal.say("note", f"importing {place}, which runs its code")
    return place, owner
