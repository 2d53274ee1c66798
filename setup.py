"""Builds the compiled loops with the package. Where that fails, everything runs in Python."""

import sys
from glob import glob

from setuptools import Extension, setup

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
