"""Builds the compiled loops with the package. Where that fails, everything runs in Python."""

import os
import sys
from glob import glob

from setuptools import Extension, setup

# CFLAGS replaces Python's own flags, the optimiser among them. A level that it names still wins.
if "CFLAGS" in os.environ:
    os.environ["CFLAGS"] = "-O3 -DNDEBUG " + os.environ["CFLAGS"]

RUNTIME, MATCHING = "lexgen/runtime/native", "lexgen/matching/native"
loops = [
    Extension(
        "lexgen._native",
        [f"{RUNTIME}/module.c"],
        depends=sorted(glob(f"{RUNTIME}/*")),
        optional=True,
    ),
    Extension(
        "lexgen.matching._known_states",
        sorted(glob(f"{MATCHING}/*.c")),
        depends=[f"{MATCHING}/lazy.h"],
        optional=True,
    ),
]
setup(ext_modules=loops if sys.implementation.name == "cpython" else [])
