"""`lexgen generate`."""

import keyword
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from lexgen.builds import Build, SpecBuild
from lexgen.cli import arguments, options, terminal
from lexgen.cli.changed import concerned, is_minimal, why_stale
from lexgen.cli.progress import progress
from lexgen.cli.terminal import BAD_CALL, NEGATIVE
from lexgen.emit.direct import direct_source
from lexgen.emit.native import BuildFailure, build_extension, c_source, extension_name
from lexgen.emit.rendering import MARK
from lexgen.errors.diagnostics import SpecError
from lexgen.errors.failures import Failure
from lexgen.storage import files


@options.command()
@options.specs
@options.output(
    "Where to write; - for standard output. By default, beside the spec.", "FILE_OR_FOLDER"
)
@options.flag("--check", "Write nothing, and fail if a module is stale.")
@options.flag("--native", "Also write and build the optional compiled loop.")
@click.option(
    "--minimal/--full",
    default=None,
    help="Write only the tables and the loop, or everything. By default, a module keeps its form.",
)
@options.flag("--force", "Overwrite a file that lexgen did not write.")
@options.max_states
@options.flag("--changed", "Take any changed files, and find the specs to use.")
def generate(
    specs: Sequence[str],
    output: str | None,
    check: bool,
    native: bool,
    minimal: bool | None,
    force: bool,
    max_states: int,
    changed: bool,
) -> None:
    """Write a standalone Python module for each spec or machine.

    \b
    Examples:
      lexgen generate calc.lexgen                # writes calc.py
      lexgen generate json_tokens -o src/ --native
      lexgen generate specs/*.lexgen -o lexers/ --check
    """
    pairs = concerned(specs, lambda spec: _target(spec, output)) if changed else {}
    specs = list(pairs.values()) if changed else list(specs)
    if output == "-" or (output is None and specs == ["-"]):
        if len(specs) > 1 or check or native or changed:
            raise Failure("standard output takes one module and no other option; use -o FILE")
        [module] = _build_all(specs, [bool(minimal)], max_states)
        sys.stdout.buffer.write(module.source.encode())
        return
    contents: dict[Path, str] = {}
    compiled: dict[Path, str] = {}
    targets = list(pairs) or [_target(spec, output) for spec in specs]
    forms = [is_minimal(target) if minimal is None else minimal for target in targets]
    if native and any(forms):
        raise Failure("a minimal module has no compiled loop; give --full with --native")
    modules = _build_all(specs, forms, max_states)
    for spec, target, form, (source, built) in zip(specs, targets, forms, modules, strict=True):
        if contents.setdefault(target, source) != source:
            raise Failure(f"two specs would both be written to {target}")
        if not isinstance(built, SpecBuild):
            if native:
                terminal.say("note", f"{spec} is a machine, and has no compiled loop")
        elif native or (_c_file(target).is_file() and not form):
            compiled[target] = _c_source(spec, target, built)
    if check:
        _compare(contents, compiled)
    elif native:
        _write(contents | {_c_file(target): source for target, source in compiled.items()}, force)
        for target, source in compiled.items():
            _compile(target, source)
    else:
        _write(contents, force)
        for message in _stale_loops(compiled):
            terminal.say("warning", message)


class _Module(NamedTuple):
    source: str
    built: Build


def _build_all(specs: list[str], minimal: list[bool], max_states: int) -> list[_Module]:
    """If any spec is bad, all errors are shown and nothing is written."""
    modules = []
    for spec, is_wanted_minimal in zip(specs, minimal, strict=True):
        try:
            built = arguments.build(spec, max_states)
            with progress(f"checking {spec}"):
                warnings = built.warnings()
                write = built.minimal_source if is_wanted_minimal else built.module_source
                modules.append(_Module(write(Path(built.source.name).name), built))
            terminal.show_diagnostics(warnings, built.source)
        except (SpecError, OSError) as error:
            terminal.complain(error)
    if len(modules) < len(specs):
        sys.exit(BAD_CALL)
    return modules


def _compare(modules: dict[Path, str], loops: dict[Path, str]) -> None:
    messages = []
    for target, source in modules.items():
        if (old := _text_of(target)) != source:
            state = "missing" if old is None else f"stale: {why_stale(old, source)}"
            messages.append(f"{target} is {state}; generate it again without --check")
    messages += _stale_loops(loops)
    for message in messages:
        terminal.say("error", message)
    sys.exit(NEGATIVE if messages else 0)


def _stale_loops(loops: dict[Path, str]) -> Iterator[str]:
    for module, source in loops.items():
        if (old := _text_of(_c_file(module))) != source:
            state = "missing" if old is None else "stale"
            yield f"{_c_file(module)} is {state}; generate {module} again with --native"


def _c_file(module: Path) -> Path:
    return module.parent / f"{extension_name(module.stem)}.c"


def _write(contents: dict[Path, str], force: bool) -> None:
    for target in contents:
        _check_target(target, force)
    for target, source in contents.items():
        _warn_about_name(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        files.write_atomically(target, source)
        terminal.say("note", f"wrote {target}")


def _c_source(spec: str, module: Path, built: SpecBuild) -> str:
    direct = direct_source(built.automaton.spec, built.tables)
    if not (direct or built.automaton.spec.recognizer):
        terminal.say(
            "note", f"the DFA of {spec} is too large to compile, so its loop goes by tables"
        )
    return c_source(module.stem, direct)


def _compile(module: Path, source: str) -> None:
    try:
        with progress("compiling"):
            name, content = build_extension(module.stem, source)
    except BuildFailure as error:
        raise Failure(f"{error}; {module} works without its compiled loop") from None
    try:
        files.write_atomically(module.with_name(name), content)
    except PermissionError as error:  # Windows locks an extension that is loaded.
        hint = f"if a program has imported {module.stem}, end it and try again"
        raise Failure(f"{module.with_name(name)}: {error.strerror}; {hint}") from None
    terminal.say("note", f"wrote {module.with_name(name)}")


def _target(spec: str, output: str | None) -> Path:
    path = Path(spec)
    if output is None:
        folder = path.parent
    else:
        folder = Path(output)
        is_file = folder.suffix or folder.exists()
        if is_file and not folder.is_dir() and not output.endswith(("/", os.sep)):
            return folder
    if spec == "-":
        raise Failure("a spec from standard input has no name; give one with -o NAME.py")
    return folder / f"{path.stem}.py"


def _text_of(target: Path) -> str | None:
    # Read as text, so that a checkout with CRLF line ends is not stale.
    return target.read_text(encoding="utf-8-sig", errors="replace") if target.is_file() else None


def _check_target(target: Path, force: bool) -> None:
    if target.is_dir():
        raise Failure(f"{target} is a folder")
    if target.is_file() and not force:
        with target.open("rb") as file:
            if MARK.encode() not in file.readline(200):
                raise Failure(f"{target} was not written by lexgen; --force overwrites it")


def _warn_about_name(target: Path) -> None:
    name = target.stem
    if target.suffix.lower() not in (".py", ".pyw", ".c", "") or (
        target.suffix == ".c" and name[0] != "_"
    ):
        message = f"{target} gets Python, whatever its ending"
        terminal.say(
            "warning", f"{message}; `lexgen convert` writes Verilog and a machine's formats"
        )
    elif name in sys.stdlib_module_names:
        terminal.say(
            "warning", f"{target} would hide the standard module {name}; rename it with -o"
        )
    elif not name.isidentifier() or keyword.iskeyword(name):
        terminal.say("warning", f"`import {name}` will not work; choose another name with -o")
