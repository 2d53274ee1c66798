"""Builds the compiled loop with the package. Where that fails, everything runs in Python."""

import sys
from glob import glob

from setuptools import Extension, setup

SOURCES = "lexgen/runtime/native"
loop = Extension(
    "lexgen._native", [f"{SOURCES}/module.c"], depends=sorted(glob(f"{SOURCES}/*")), optional=True
)
setup(ext_modules=[loop] if sys.implementation.name == "cpython" else [])
