"""A bundled grammar's module, once in pure Python and once with the compiled loop."""

import os
from functools import cache
from types import ModuleType
from unittest import mock

import lexgen
from lexgen import sources


@cache
def pure_and_native(name: str) -> tuple[ModuleType, ModuleType | None]:
    """The second is None if lexgen was installed without its compiled loop."""
    pure, default = ModuleType(name), lexgen.load(name)
    with mock.patch.dict(os.environ, LEXGEN_PURE="1"):
        exec(lexgen.generate(sources.read_bytes(sources.locate(name)).decode()), vars(pure))
    return pure, default if default.NATIVE else None
