"""In this spec, no hook is a guard."""

from lexgen.runtime.hook_lexer import _HookLexer

_OwnLexer = _HookLexer
