"""The object that `--hooks FILE.py:Class` names."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from lexgen.errors.failures import Failure


def hooks_object(argument: str, spec: str, module: ModuleType) -> object:
    """In the file, importing the spec's name gives the module that is being run."""
    path, _, name = argument.rpartition(":")
    if not (path and name.isidentifier()):
        raise Failure(f"--hooks takes a file and a class, as in hooks.py:Hooks, not {argument}")
    if not Path(path).is_file():
        raise Failure(f"there is no file {path}")
    sys.path.insert(0, str(Path(path).parent))
    if (stem := Path(spec).stem) != Path(path).stem:
        sys.modules.setdefault(stem, module)
    with blaming(argument):
        found = runpy.run_path(path, run_name=Path(path).stem).get(name)
        if not callable(found):
            raise Failure(f"{path} has no class {name}")
        return found()


@contextmanager
def blaming(argument: str) -> Iterator[None]:
    """Report an exception of the user's code in one line, at its place in their file."""
    try:
        yield
    except (Failure, BrokenPipeError):
        raise
    except Exception as error:
        path = argument.rpartition(":")[0]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f":{frame.lineno}" for frame in frames if frame.filename == path]
        raise Failure(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
