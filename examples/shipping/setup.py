"""Adds the compiled loop to the wheel, if `lexgen generate --native` has written its source."""

from pathlib import Path

from setuptools import Extension, setup

SOURCE = "src/shapes/_tokens_native.c"

# `optional` lets the build go on where there is no compiler.
loop = Extension("shapes._tokens_native", [SOURCE], optional=True)
setup(ext_modules=[loop] if Path(SOURCE).exists() else [])
