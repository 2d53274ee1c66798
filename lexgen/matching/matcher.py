"""One match at a time, from any offset and in any mode, with a memo that keeps time linear."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from lexgen.emit.modules import run_source
from lexgen.emit.native import border_format
from lexgen.emit.tables import Tables
from lexgen.patterns.rules import Spec

# From a mode and an offset to the next match that is not skipped: its rule, counted from 1 and 0 if
# there is none, its start, and its text.
Match = Callable[[int, int], tuple[int, int, Any]]


def matcher_for(spec: Spec, tables: Tables) -> Callable[[Any], Match]:
    """A function from a text to its `Match`."""
    with suppress(ImportError):
        if os.environ.get("LEXGEN_PURE") != "1":
            return _compiled(import_module("lexgen._native"), spec, tables)
    from lexgen.emit.lexer import emit_lexer  # Only this way needs a module, and so jinja2.

    source = emit_lexer(spec, replace(tables, whole_start=None), "rules")
    return partial(_in_python, run_source("_lexgen_rules", source))


def _compiled(extension: Any, spec: Spec, tables: Tables) -> Callable[[Any], Match]:
    actions = ([("skip", None)] if rule.action.skip else [] for rule in spec.rules)
    starts, codes = zip(*tables.ranges, strict=True)
    loop = extension.Loop(
        format=border_format(), binary=spec.binary, kinds=("K", "ERROR"),
        rules=[SimpleNamespace(kind="K", actions=own) for own in ([], *actions)],
        modes=len(spec.modes), range_starts=starts, range_codes=codes, end_code=tables.width - 1,
        moves=tables.moves, accepts=tables.accepts, accepts_by_next=tables.accepts_by_next,
        lookarounds=tables.lookarounds, starts=tables.starts, whole_start=0,
    )  # fmt: skip
    return lambda text: loop.matcher(loop.Block(text, 0, 1, 1)).match


def _in_python(module: Any, text: Any) -> Match:
    text = module._checked(text)
    slow_path, codes = module._Matcher(module._Buffer(text)), module._classify(text)
    codes += [module._END] if module._WIDE else bytes([module._END])  # It is also before the start.
    memo, starts, moves, accepts = slow_path.memo, module._STARTS, module._MOVES, module._ACCEPTS
    skips = [bool(rule.actions) for rule in module._RULES]

    def match(mode: int, at: int) -> tuple[int, int, Any]:
        while True:
            rule, end = 0, at
            if at >= memo.end:
                state = starts[mode][codes[at - 1]]
                while (target := moves[state][codes[end]]) > 1:
                    state = target
                    end += 1
                rule = 0 if target else accepts[state]
            if not rule:
                rule, end, _, _ = slow_path.match_now(mode, at)
            if end == at or not skips[rule]:
                return rule, at, text[at:end]
            at = end

    return match
