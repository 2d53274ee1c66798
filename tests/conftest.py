import atexit
import gc
import importlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, settings

from lexgen.cli.app import run
from lexgen.matching.lazy_rules import lazy_rules
from lexgen.storage.sources import bundled

# "quick" tries the same cases on every run, and does not shrink, which can take minutes here.
# `--hypothesis-profile=thorough` explores, and shrinks what it finds.
BASE = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("thorough", BASE, max_examples=2000, report_multiple_bugs=False)
settings.register_profile(
    "quick",
    BASE,
    max_examples=100,
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    report_multiple_bugs=False,
)
settings.load_profile("quick")
gc.set_threshold(50_000)  # Building automata makes many objects, and few cycles.

KNOWN_STATES = "lexgen.matching._known_states"
try:
    EXTENSION, LAZY_EXTENSION = map(importlib.import_module, ["lexgen._native", KNOWN_STATES])
except ImportError:
    EXTENSION = LAZY_EXTENSION = None
# Until a test asks for the extension, this process is like an installation with no compiler.
sys.modules["lexgen._native"] = sys.modules[KNOWN_STATES] = None
COMPILED = {}


def pytest_configure(config):
    """The user's cache is left alone, also by what is saved at exit. The workers share one."""
    if not hasattr(config, "workerinput"):
        folder = os.environ["LEXGEN_CACHE_DIR"] = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    config.add_cleanup(lambda: os.environ.update(LEXGEN_NO_CACHE="1"))
    os.environ.pop("LEXGEN_NO_CACHE", None)


@pytest.fixture(params=["pure", "native"])
def loop(request, monkeypatch):
    """Runs a test of the adapters' engine with each of its loops."""
    if request.param == "native":
        request.getfixturevalue("extension")
        monkeypatch.setitem(sys.modules, KNOWN_STATES, LAZY_EXTENSION)
    lazy_rules.cache_clear()
    return request.param


@pytest.fixture(scope="session")
def extension():
    return EXTENSION or pytest.skip("lexgen was installed without its compiled loop")


@pytest.fixture
def with_loop(extension):
    """Imports a module again, in place and with the extension there, for the length of a test."""
    pure = {}

    def change(module):
        if getattr(module, "NATIVE", True):
            return module
        pure[module] = dict(vars(module))
        if module not in COMPILED:
            with mock.patch.dict(sys.modules, {"lexgen._native": extension}):
                exec(module.__loader__.get_source(module.__name__), vars(module))
            COMPILED[module] = dict(vars(module))
        vars(module).update(COMPILED[module])
        return module

    yield change
    for module, names in pure.items():
        vars(module).update(names)


def forget_compiled_specs():
    for name in [name for name in sys.modules if name.startswith("_lexgen_")]:
        del sys.modules[name]


@pytest.fixture(params=["pure", "native"])
def both_loops(request, monkeypatch):
    """Runs a test twice: as it is, and with the compiled loop in every module that it uses."""
    if request.param == "native":
        for name in bundled():
            request.getfixturevalue("with_loop")(importlib.import_module(f"generated.{name}"))
        monkeypatch.setitem(sys.modules, "lexgen._native", EXTENSION)
        forget_compiled_specs()
        request.addfinalizer(forget_compiled_specs)


def run_here(arguments, stdin):
    streams = {
        name: io.TextIOWrapper(io.BytesIO(data), "utf-8", "backslashreplace")
        for name, data in (("stdin", stdin), ("stdout", b""), ("stderr", b""))
    }
    with mock.patch.multiple(sys, path=sys.path[:], **streams):
        status = run(arguments)
    outputs = (streams[name].detach().getvalue() for name in ("stdout", "stderr"))
    return subprocess.CompletedProcess(arguments, status, *outputs)


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in an empty folder: in this process, or with `env` in its own."""

    def call(*arguments, stdin=b"", env=None):
        arguments = list(map(str, arguments))
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        with chdir(tmp_path):
            if env is None:
                result = run_here(arguments, stdin)
            else:
                command = [sys.executable, "-m", "lexgen", *arguments]
                env = os.environ | {"PYTHONUTF8": "1"} | env
                result = subprocess.run(command, input=stdin, capture_output=True, env=env)
        result.stdout = result.stdout.decode().replace(os.linesep, "\n")
        result.stderr = result.stderr.decode().replace(os.linesep, "\n")
        assert "Traceback" not in result.stderr
        return result

    known = set(sys.modules)
    yield call
    for name in sys.modules.keys() - known:  # `import` and `--hooks` run a user's files.
        if str(getattr(sys.modules[name], "__file__", "")).startswith(str(tmp_path)):
            del sys.modules[name]
