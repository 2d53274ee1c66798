"""Whole processes, timed side by side, each with a cache of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

_SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(_SCRATCH.name)  # Where they run.
# For a comparison with another version: the Python of an environment that has it.
BASELINE = os.environ.get("LEXGEN_BASELINE")


def process(program: str, warm: bool = True, python: str = sys.executable) -> Callable[[], object]:
    """Unless it is `warm`, each run starts with an empty cache."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    kept = tempfile.mkdtemp(dir=FOLDER)

    def run() -> None:
        variables = environment | {
            "LEXGEN_CACHE_DIR": kept if warm else tempfile.mkdtemp(dir=FOLDER)
        }
        command = [python, "-c", program]
        subprocess.run(command, cwd=FOLDER, env=variables, stdout=subprocess.DEVNULL, check=True)

    run()
    return run
