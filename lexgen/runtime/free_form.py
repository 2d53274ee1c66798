"""In this spec, the layout of lines has no meaning."""

from lexgen.runtime.slow_path import _SlowPath

_Lexer = _SlowPath
