"""Modules that are ready to use: from this process, else from the cache, else newly built."""

import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from lexgen.emit.modules import Program, program_of, run
from lexgen.storage import cache

if TYPE_CHECKING:
    from lexgen.builds import Build

_Included = tuple[tuple[str, str, str], ...]  # Each path, the real path behind it, and the text.
_LOADED: dict[str, tuple[str, "_Facts"]] = {}  # By key, with the module's name.


class _Facts(NamedTuple):
    """What is kept beside a module."""

    file: str = ""
    included: _Included = ()
    warnings: tuple[str, ...] = ()

    def hold_for(self, file: str) -> bool:
        """A copy of a file shares its module, but warnings name the file."""
        return (file == self.file or not self.warnings) and _are_unchanged(self.included)


class Loaded(NamedTuple):
    module: ModuleType
    warnings: tuple[str, ...]


def _are_unchanged(included: _Included) -> bool:
    """The key cannot cover them, since only the parser can tell which files a spec includes."""
    try:
        return all(
            os.path.realpath(path) == real_path and os.path.isfile(path) and _text_of(path) == text
            for path, real_path, text in included
        )
    except (OSError, UnicodeError):
        return False


def _absolute(path: str) -> str:
    """`os.path.abspath` would cancel a symbolic link against the `..` after it."""
    return path if os.path.isabs(path) else os.path.join(os.getcwd(), path)


def _text_of(path: str) -> str:
    with open(path, encoding="utf-8") as file:  # With LF for every line end, as in a `Source`.
        return file.read().removeprefix("\ufeff")


def module_for(file: str, inputs: tuple[object, ...], build: Callable[[], "Build"]) -> Loaded:
    """`inputs` are all that the result of `build` depends on, beside the files that it includes."""
    key = cache.key_of(*inputs)
    name, facts = _LOADED.get(key, ("", _Facts()))
    if name in sys.modules and facts.hold_for(file):
        return Loaded(sys.modules[name], facts.warnings)
    entry = cache.fetch(key)
    if not (entry and _Facts(*entry[1]).hold_for(file)):
        entry = tuple(map(tuple, _entry_for(file, build())))
        cache.store(key, entry)
    program, facts = Program(*entry[0]), _Facts(*entry[1])
    _LOADED[key] = program.name, facts
    return Loaded(run(program), facts.warnings)


def _entry_for(file: str, built: "Build") -> tuple[Program, _Facts]:
    from lexgen.errors.diagnostics import rendered

    source = built.module_source(os.path.basename(built.source.name))
    included = tuple((_absolute(path), *found) for path, found in built.source.routes.items())
    warnings = rendered(built.misreadings(), built.source)
    return program_of(built.identity, source), _Facts(file, included, warnings)


def module_of_file(name: str, data: bytes, max_states: int, reads_files: bool = True) -> Loaded:
    def build() -> "Build":
        from lexgen.pipeline import build_file

        return build_file(name, data, max_states, reads_files)

    place = _absolute(name) if reads_files and b"include" in data else os.path.basename(name)
    return module_for(name, ("file", place, data, repr(max_states), reads_files), build)


def takes_bytes(module: ModuleType) -> bool:
    return module._Text is bytes


def can_hold(module: ModuleType, character: str) -> bool:
    """Whether a text that the module accepts may hold a character. True if that is not known."""
    if not module._DFA_DECIDES:
        return True
    moves, is_live = module._MOVES, module._expected()
    code = module._classify(character.encode() if takes_bytes(module) else character)[0]
    reached, new = set(), {module._WHOLE_START}
    while new:
        reached |= new
        new = {target for state in new for target in moves[state]} - reached
    return any(is_live[moves[state][code]] for state in reached)
