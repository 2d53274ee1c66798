"""`lexgen import`."""

import importlib
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from lexgen import files, sources
from lexgen.cli import options, terminal
from lexgen.failures import Failure
from lexgen.importers.from_lark import from_lark
from lexgen.importers.from_ply import from_ply


@options.command()
@options.argument("source", "SOURCE", "GRAMMAR.lark, FILE.py, FILE.py:CLASS or module:CLASS.")
@click.option("--output", "-o", type=Path, metavar="FILE", help="By default, standard output.")
@options.flag("--force", "Overwrite a file that exists.")
def import_rules(source: str, output: Path | None, force: bool) -> None:
    """Write a spec from a lark grammar, or from the rules of a PLY module, which is imported.

    \b
    Examples:
      lexgen import calc.lark -o calc.lexgen
      lexgen import pycparser.c_lexer:CLexer -o c.lexgen
    """
    output = None if str(output) == "-" else output
    if output and output.suffix.lower() in (".py", ".lark"):
        raise Failure(f"{output} would get a spec; give it the ending .lexgen")
    if output and output.is_file() and not force:
        raise Failure(f"{output} exists, and may hold your own changes; --force overwrites it")
    if source.lower().endswith(".lark"):
        grammar = files.decode(source, sources.read_bytes(Path(source))).text
        with terminal.progress(f"reading {source}"):
            spec = from_lark(grammar, source, Path(source).name)
    else:
        spec = from_ply(_names_in(source), Path(source).name)
    for note in spec.notes:
        terminal.say("warning", note)
    if output:
        files.write_atomically(output, str(spec))
        terminal.say("note", f"wrote {output}")
    else:
        print(spec, end="")


def _names_in(source: str) -> dict[str, Any]:
    place, _, owner = source.rpartition(":")
    if not (place and owner.isidentifier()):
        place, owner = source, ""
    is_file = place.endswith(".py")
    if is_file:
        Path(place).stat()
    elif Path(place).is_file() or not all(map(str.isidentifier, place.split("."))):
        raise Failure(f"{source} is no GRAMMAR.lark, FILE.py or module:CLASS")
    terminal.say("note", f"importing {place}, which runs its code")
    sys.path.insert(0, str(Path(place).parent) if is_file else "")
    try:
        with redirect_stdout(sys.stderr):
            names = (
                runpy.run_path(place, run_name=Path(place).stem)
                if is_file
                else vars(importlib.import_module(place))
            )
    except (Exception, SystemExit) as error:
        raise Failure(f"importing {place} failed: {type(error).__name__}: {error}") from None
    if not owner:
        return names
    if owner not in names:
        raise Failure(f"{place} has no class {owner}")
    return {name: getattr(names[owner], name, None) for name in dir(names[owner])}
