"""The compiled loop: its C source, and building that into an extension."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from lexgen.errors.failures import Failure

_SETUP = """
import os, sys
from setuptools import Extension, setup
if "CFLAGS" in os.environ:  # It replaces Python's own flags, the optimiser among them.
    os.environ["CFLAGS"] = "-O3 -DNDEBUG " + os.environ["CFLAGS"]
name = sys.argv.pop(1)
options = [] if sys.platform == "win32" else ["-g0"]  # Debugging data takes a third of the time.
loop = Extension(name, [name + ".c"], extra_compile_args=options)
setup(name="loop", py_modules=[], ext_modules=[loop])
"""


class BuildFailure(Failure):
    pass


def extension_name(module_name: str) -> str:
    return f"_{module_name}_native"


def _c_file(name: str) -> str:
    return files("lexgen.runtime").joinpath("native", name).read_text(encoding="ascii")


@cache
def interface_format() -> int:
    """The number that stands for all that passes between a module and the compiled loop."""
    return int(_c_file("interface.h").partition("#define FORMAT ")[2].split()[0])


def _flattened(text: str, direct: str | None, included: set[str]) -> Iterator[str]:
    """The lines of a file, with each of our own files in the place of its first #include."""
    for line in text.split("\n"):
        if not line.startswith('#include "'):
            yield line
        elif (name := line.split('"')[1]) not in included:
            included.add(name)
            yield from _flattened(
                (name == "direct.h" and direct) or _c_file(name), direct, included
            )


def c_source(module_name: str, direct: str | None = None) -> str:
    """All of the loop as one file, for a module to have its own extension, and its own walk."""
    if not (module_name.isascii() and module_name.isidentifier()):
        raise BuildFailure(f"{module_name} cannot name a C extension; choose a name with -o")
    source = "\n".join(_flattened(_c_file("module.c"), direct, set()))
    return source.replace("#define MODULE _native", f"#define MODULE {extension_name(module_name)}")


def build_extension(module_name: str, source: str) -> tuple[str, bytes]:
    """The file name and the content of the extension, for this interpreter."""
    name = extension_name(module_name)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{name}.c").write_text(source, encoding="ascii")
        command = [sys.executable, "-c", _SETUP, name, "--quiet", "build_ext", "--build-lib", "out"]
        result = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace"
        )
        if result.returncode:
            raise BuildFailure(_cause(result.stderr))
        [built] = Path(folder, "out").iterdir()
        return built.name, built.read_bytes()


def _cause(errors: str) -> str:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "")
    if compiler and not shutil.which(compiler[0]):
        return f"the C compiler {compiler[0]} is missing (on Debian: apt install gcc)"
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return "Python's C headers are missing (on Debian: apt install python3-dev)"
    return "the C compiler failed: " + " ".join(errors.strip().splitlines()[-3:])
