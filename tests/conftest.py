import importlib
import importlib.util
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

from lexgen import builds
from lexgen.emit.modules import execute
from lexgen.emit.native import BuildFailure, build_extension
from lexgen.files import bundled

# "quick" tries the same cases on every run, and does not shrink, which can take minutes here.
# `--hypothesis-profile=thorough` explores, and shrinks what it finds.
BASE = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("thorough", BASE, max_examples=2000, report_multiple_bugs=False)
settings.register_profile(
    "quick",
    BASE,
    max_examples=40,
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    report_multiple_bugs=False,
)
settings.load_profile("quick")

# In this process modules scan in Python, until a test gives them the loop of `extension`.
sys.modules["lexgen._native"] = None
LOOPS = {}


@pytest.fixture(scope="session")
def extension(tmp_path_factory):
    """The compiled loop. It is the same for every spec, so one build serves all tests."""
    try:
        name, content = build_extension("test")
    except BuildFailure as error:
        if "is missing" in str(error) or "are missing" in str(error):
            pytest.skip(str(error))
        raise
    path = tmp_path_factory.mktemp("extension") / name
    path.write_bytes(content)
    found = importlib.util.spec_from_file_location("_test_native", path)
    module = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module


@pytest.fixture
def with_loop(extension, monkeypatch):
    """Gives a module the compiled loop, for the length of a test."""

    def change(module):
        if hasattr(module, "_LOOP") and module._LOOP is None:
            loop = LOOPS[module] = LOOPS.get(module) or module._compile(extension)
            monkeypatch.setattr(module, "_LOOP", loop)
            if hasattr(module, "Token"):
                monkeypatch.setattr(module, "_Block", loop.Block)
                for name in ("Token", "_DetailedToken"):
                    monkeypatch.setattr(module, name, loop.token_type(module._BaseToken))
        return module

    return change


@pytest.fixture(params=["pure", "native"])
def both_loops(request, monkeypatch):
    """Runs a test twice: as it is, and with the compiled loop in every module that it uses."""
    if request.param == "native":
        with_loop = request.getfixturevalue("with_loop")
        monkeypatch.setattr(builds, "execute", lambda *arguments: with_loop(execute(*arguments)))
        for name in bundled():
            with_loop(importlib.import_module(f"generated.{name}"))


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in an empty folder, and checks that it shows no traceback."""

    def run(*arguments, stdin=b"", env=None):
        result = subprocess.run(
            [sys.executable, "-m", "lexgen", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        )
        result.stdout = result.stdout.decode().replace(os.linesep, "\n")
        result.stderr = result.stderr.decode().replace(os.linesep, "\n")
        assert "Traceback" not in result.stderr
        return result

    return run
