"""`lexgen import`."""

import sys
from pathlib import Path

import click

from lexgen import pipeline
from lexgen.cli import options, terminal
from lexgen.cli.progress import progress
from lexgen.cli.terminal import NEGATIVE
from lexgen.errors.diagnostics import Source, SpecError
from lexgen.errors.failures import Failure
from lexgen.importers.antlr.importer import from_antlr
from lexgen.importers.flex.importer import from_flex
from lexgen.importers.lark.importer import from_lark
from lexgen.importers.python.importer import from_python
from lexgen.importers.skeleton import skeleton
from lexgen.importers.spec_text import SpecText
from lexgen.storage import files, sources
from lexgen.text.quoting import counted, listing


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
@click.option("--hooks", type=Path, metavar="FILE.py", help="Write a skeleton of the hooks here.")
@options.flag("--force", "Overwrite files that exist.")
@options.max_states
def import_rules(
    source: str, output: Path | None, hooks: Path | None, force: bool, max_states: int
) -> None:
    """Write a spec from the lexer of ANTLR, flex, lark, PLY or SLY.

    The status is 0 if the spec is complete, and 1 if it needs hooks. A Python module is imported,
    so its code runs.

    \b
    Examples:
      lexgen import JavaLexer.g4 -o java.lexgen
      lexgen import scan.l -o scan.lexgen --hooks scan_hooks.py
      lexgen import pycparser.c_lexer:CLexer -o c.lexgen
    """
    output = None if str(output) == "-" else output
    _check_targets(source, output, hooks, force)
    spec = _read(source)
    with progress("checking the spec"):
        _compile(spec, max_states)
    for note in spec.notes:
        terminal.say("warning", note)
    if left := _left_behind(spec):
        terminal.say("note", left)
    if output:
        files.write_atomically(output, str(spec))
        terminal.say("note", f"wrote {output}")
    else:
        print(spec, end="")
    if hooks and spec.hooks:
        files.write_atomically(hooks, skeleton(spec, (output or Path(source)).stem))
        terminal.say("note", f"wrote {hooks}")
    elif hooks:
        terminal.say("note", f"the spec needs no hooks, so {hooks} is not written")
    if spec.hooks:
        listed = ", ".join(f"{hook.name} ({hook.source})" for hook in spec.hooks.values())
        advice = "" if hooks else "; --hooks FILE.py writes their skeleton"
        terminal.say(
            "warning", f"the spec needs {counted(len(spec.hooks), 'hook')}: {listed}{advice}"
        )
        sys.exit(NEGATIVE)


def _left_behind(spec: SpecText) -> str:
    kinds = list(spec.left_behind)
    parts = [
        f"the values of {listing(kinds, 'and')} were left behind, and convert= makes such values"
    ] * bool(kinds)
    if spec.recovery:
        parts.append(f'{spec.recovery} went on after bad input, as a scan does with errors="token"')
    return "; ".join(parts)


def _check_targets(source: str, output: Path | None, hooks: Path | None, force: bool) -> None:
    if output and output.suffix.lower() in (".py", *_GRAMMARS):
        raise Failure(f"{output} would get a spec; give it the ending .lexgen")
    if hooks and hooks.suffix != ".py":
        raise Failure(f"{hooks} would get Python; give it the ending .py")
    others = [
        Path(source.rpartition(":")[0] or source),
        *([output.with_suffix(".py")] if output else []),
    ]
    if hooks and hooks.resolve() in (other.resolve() for other in others):
        raise Failure(f"{hooks} is the source or the spec's module; name the hooks' file otherwise")
    for path in filter(None, [output, hooks]):
        if path.is_file() and not force:
            raise Failure(f"{path} exists, and may hold your own changes; --force overwrites it")


def _read(source: str) -> SpecText:
    # In a dotted name such as ply.lex, the last part is no ending.
    importer = _GRAMMARS.get(Path(source).suffix.lower())
    if not (importer and (Path(source).exists() or not source.endswith(".lex"))):
        return from_python(*_module_and_class(source), Path(source).name)
    try:
        with progress(f"reading {source}"):
            return importer(files.decode(source, sources.read_bytes(source)))
    except RecursionError:
        raise Failure(f"the rules of {source} nest too deeply to be read") from None


def _compile(spec: SpecText, max_states: int) -> None:
    try:
        pipeline.build_file("imported.lexgen", str(spec).encode(), max_states)
    except SpecError as error:
        first = error.diagnostics[0]
        place = spec.source_of(first.line or 1)
        raise Failure(f"{place}: a spec cannot say this: {first.message}; {first.hint}") from None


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
