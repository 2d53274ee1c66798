"""This spec has no hooks."""

from lexgen.runtime.driver import _Driver
from lexgen.runtime.slow_path import _Lexer

_GivenHooks = object
_OwnLexer = _Lexer
_OwnDriver = _Driver
