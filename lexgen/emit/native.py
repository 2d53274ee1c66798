"""The compiled loop: its C source, and building that into an extension."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.resources import files
from pathlib import Path

_SETUP = """
import sys
from setuptools import Extension, setup
name = sys.argv.pop(1)
setup(name="loop", py_modules=[], ext_modules=[Extension(name, [name + ".c"])])
"""


class BuildFailure(Exception):
    pass


def extension_name(module_name: str) -> str:
    return f"_{module_name}_native"


def c_source(module_name: str) -> str:
    """All of the loop as one file, for a module to have its own extension."""
    if not (module_name.isascii() and module_name.isidentifier()):
        raise BuildFailure(f"{module_name} cannot name a C extension; choose a name with -o")
    folder, lines = files("lexgen.runtime").joinpath("native"), []
    for line in folder.joinpath("module.c").read_text(encoding="ascii").split("\n"):
        if line.startswith('#include "'):
            line = folder.joinpath(line.split('"')[1]).read_text(encoding="ascii")
        elif line.startswith("#define MODULE "):
            line = f"#define MODULE {extension_name(module_name)}"
        lines.append(line)
    return "\n".join(lines)


def build_extension(module_name: str) -> tuple[str, bytes]:
    """The file name and the content of the extension, for this interpreter."""
    name = extension_name(module_name)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{name}.c").write_text(c_source(module_name), encoding="ascii")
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
