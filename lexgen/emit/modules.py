"""Turns generated source into a live module."""

import hashlib
import linecache
import sys
from types import ModuleType


def execute(source: str) -> ModuleType:
    """The module is registered under a name made from its hash, so that its objects pickle."""
    name = "_lexgen_" + hashlib.sha256(source.encode()).hexdigest()[:24]
    if name in sys.modules:
        return sys.modules[name]
    module, file_name = ModuleType(name), f"<{name}>"
    linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
    exec(compile(source, file_name, "exec", dont_inherit=True), module.__dict__)
    return sys.modules.setdefault(name, module)
