"""A bundled grammar's module, with each of the loops."""

import importlib
import os
import subprocess
import sys
from functools import cache
from types import ModuleType
from unittest import mock

import lexgen
from benchmarks.processes import FOLDER
from lexgen.storage import sources


def from_spec(spec: str) -> tuple[ModuleType, ModuleType | None]:
    """The second is None if lexgen was installed without its compiled loop."""
    pure, default = ModuleType("pure"), lexgen.compile(spec)
    with mock.patch.dict(os.environ, LEXGEN_PURE="1"):
        exec(lexgen.generate(spec), vars(pure))
    return pure, default if default.NATIVE else None


@cache
def pure_and_native(name: str) -> tuple[ModuleType, ModuleType | None]:
    return from_spec(sources.read_bytes(sources.locate(name)).decode())


@cache
def direct(name: str) -> ModuleType | None:
    """With an extension of its own, as `--native` builds it. None if there is no compiler."""
    command = [sys.executable, "-m", "lexgen", "generate", name, "--native", "-o", f"{FOLDER}/"]
    if subprocess.run(command, capture_output=True).returncode:
        return None
    with mock.patch.object(sys, "path", [str(FOLDER), *sys.path]):
        importlib.invalidate_caches()
        return importlib.import_module(name)


@cache
def minimal(name: str) -> ModuleType:
    module, spec = ModuleType("minimal"), sources.read_bytes(sources.locate(name)).decode()
    exec(lexgen.generate(spec, minimal=True), vars(module))
    return module
