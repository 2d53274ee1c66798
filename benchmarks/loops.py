"""A bundled grammar's module, once as it is and once with its compiled loop."""

import importlib.util
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from types import ModuleType

import lexgen


@cache
def pure_and_native(name: str) -> tuple[ModuleType, ModuleType | None]:
    """The second is None if the loop cannot be built here."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lexgen", "generate", name, "--native", "-o", folder]
        subprocess.run(command, capture_output=True)
        found = importlib.util.spec_from_file_location(name, Path(folder, f"{name}.py"))
        module = importlib.util.module_from_spec(found)
        found.loader.exec_module(module)
    return lexgen.load(name), module if module.NATIVE else None
