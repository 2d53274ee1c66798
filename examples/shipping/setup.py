"""Adds the compiled loop to the wheel, if `lexgen generate --native` has written its source."""

import os
from pathlib import Path

from setuptools import Extension, setup

SOURCE = "src/shapes/_tokens_native.c"

# CFLAGS replaces Python's own flags, the optimiser among them. A level that it names still wins.
if "CFLAGS" in os.environ:
    os.environ["CFLAGS"] = "-O3 -DNDEBUG " + os.environ["CFLAGS"]

# `optional` lets the build go on where there is no compiler.
loop = Extension("shapes._tokens_native", [SOURCE], optional=True)
setup(ext_modules=[loop] if Path(SOURCE).exists() else [])
