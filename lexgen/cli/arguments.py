"""The arguments that several commands take, and what they name."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from lexgen import files, pipeline
from lexgen.cli import terminal
from lexgen.diagnostics import Source
from lexgen.emit.modules import execute

STDIN = "<stdin>"
_SPEC_HELP = "A file, a bundled name, or - for standard input."

Spec = Annotated[str, typer.Argument(metavar="SPEC", help=_SPEC_HELP)]
Specs = Annotated[list[str], typer.Argument(metavar="SPEC...", help=_SPEC_HELP)]
Json = Annotated[bool, typer.Option("--json", help="Write JSON, one object to a line.")]
MaxStates = Annotated[int, typer.Option(min=1, metavar="N", help="The limit on DFA states.")]


def read(argument: str) -> Source:
    if argument == "-":
        return files.decode(STDIN, sys.stdin.buffer.read())
    return files.read_source(files.locate(argument))


def build(argument: str, max_states: int) -> pipeline.Build:
    source = read(argument)
    with terminal.progress(f"building {argument}"):
        return pipeline.build(source, max_states)


def module_source(built: pipeline.Build) -> str:
    return built.module_source(Path(built.source.name).name)


def module(built: pipeline.Build) -> ModuleType:
    return execute(module_source(built))
