"""This spec has no hooks."""

from lexgen.runtime.driver.turns import _Driver
from lexgen.runtime.slow.path import _Turn

_GivenHooks = object


def _check_hooks(hooks: object) -> None:
    pass


def _all_tokens(driver: _Driver) -> _Turn:
    return driver.tokens(driver.converter)
