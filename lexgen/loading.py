"""Modules that are ready to use: from this process, else from the cache, else newly built."""

import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING

from lexgen import cache
from lexgen.emit.modules import Program, program_of, run

if TYPE_CHECKING:
    from lexgen.builds import Build

_LOADED: dict[str, str] = {}  # By key, the module's name.


def module_for(inputs: tuple[object, ...], build: Callable[[], "Build"]) -> ModuleType:
    """`inputs` are all that the result of `build` depends on."""
    key = cache.key_of(*inputs)
    if module := sys.modules.get(_LOADED.get(key, "")):
        return module
    if entry := cache.fetch(key):
        program = Program(*entry)
    else:
        built = build()
        source = built.module_source(os.path.basename(built.source.name))
        program = program_of(built.identity, source)
        cache.store(key, tuple(program))
    _LOADED[key] = program.name
    return run(program)


def module_of_file(name: str, data: bytes, max_states: int) -> ModuleType:
    def build() -> "Build":
        from lexgen.pipeline import build_file

        return build_file(name, data, max_states)

    return module_for(("file", os.path.basename(name), data, repr(max_states)), build)


def takes_bytes(module: ModuleType) -> bool:
    """Of a recognizer or a lexer of any release."""
    try:
        module.accepts("")
    except TypeError:
        return True
    return False
