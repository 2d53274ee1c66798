"""The one-line changes: pycparser's rules on PLY, and lark's own grammar of Python."""

import os
import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

import lark
import ply.lex
from lark.indenter import PythonIndenter
from pycparser import c_lexer, c_parser

from benchmarks.timing import print_table, race, times

_FUNCTION = """
static unsigned long {0}_{1}(const struct node *{1}, int {2}[], double scale)
{{
    unsigned long total = {3}UL;
    for (int index = 0; index < {3} && {1}->next != 0; index++) {{
        if ({2}[index] >= 0x{3} || {1}->name[0] == '\\n')
            total += report("{0} is out of range: %d\\n", {2}[index]) << 2;
        else
            scale = scale * {3}.5e-3 + ({1}->flags & ~MASK_{3});
    }}
    return total ? total - 1 : sizeof(struct node);
}}
"""


def _c_source() -> str:
    chance, words = random.Random(1), ["buffer", "count", "entry", "limit", "node", "x", "value"]
    return "".join(_FUNCTION.format(*chance.sample(words, 3), n + 1) for n in range(150))


def _c_parser(swapped: bool) -> Any:
    if swapped:
        from lexgen.adapters import ply as module
    with mock.patch.object(c_lexer, "lex", module if swapped else ply.lex):
        return c_parser.CParser(lex_optimize=False)


def _lark_parser(swapped: bool) -> Any:
    options: dict[str, Any] = {"parser": "lalr", "postlex": PythonIndenter(), "start": "file_input"}
    if swapped:
        from lexgen.adapters.lark import plugins

        options["_plugins"] = plugins
    return lark.Lark.open_from_package("lark", "python.lark", ["grammars"], **options)


def _three(make: Callable[[bool], Any]) -> dict[str, Any]:
    from lexgen.matching.rule_sets import compile_rules

    found = {"peer": make(False), "native": make(True)}
    compile_rules.cache_clear()
    with mock.patch.dict(os.environ, LEXGEN_PURE="1"):
        return found | {"pure": make(True)}


def _lex(parser: Any, text: str, keep: int | None = 0) -> Any:
    parser.clex.input(text)
    parser.clex.reset_lineno()
    return deque(iter(parser.clex.lexer.token, None), keep)


def _row(title: str, parsers: dict[str, Any], run: Callable[[Any], Any], show: Any) -> list[str]:
    if len({show(parser) for parser in parsers.values()}) > 1:
        raise SystemExit(f"{title}: the results differ")
    taken = race({name: partial(run, parser) for name, parser in parsers.items()})
    return [title, *(times(taken["peer"] / taken[name]) for name in ("native", "pure"))]


def _added_seconds(name: str, pure: str) -> str:
    """In a new process, with the imports that lexgen needs."""
    command = [sys.executable, "-m", __spec__.name, name]
    environment = os.environ | {"LEXGEN_PURE": pure}
    runs = (subprocess.check_output(command, env=environment) for _ in range(5))
    ours, theirs = zip(*(map(float, output.split()) for output in runs), strict=True)
    return f"{median(ours):.2f} s on top of {median(theirs):.2f} s"


def _time_building(name: str) -> None:
    """The rules are read by PLY or lark as ever. What lexgen adds comes after that."""
    start = time.perf_counter()
    parser = _c_parser(False) if name == "c" else _lark_parser(False)
    middle = time.perf_counter()
    if name == "c":
        from lexgen.adapters._ply_rules import RuleLexer

        RuleLexer(parser.clex.lexer)
    else:
        from lexgen.adapters._lark_plugins import _Scanner

        _Scanner.of_contexts(parser.parser.lexer.lexer)
    print(time.perf_counter() - middle, middle - start)


def measure() -> None:
    c, python = _c_source(), Path(random.__file__).read_text(encoding="utf-8")
    c_parsers, lark_parsers = _three(_c_parser), _three(_lark_parser)
    rows = [
        _row("pycparser, whole parse", c_parsers, lambda p: p.parse(c), lambda p: repr(p.parse(c))),
        _row(
            "pycparser, lexing", c_parsers, lambda p: _lex(p, c), lambda p: repr(_lex(p, c, None))
        ),
        _row(
            "`python.lark`, whole parse",
            lark_parsers,
            lambda p: p.parse(python),
            lambda p: p.parse(python),
        ),
    ]
    for name, title in ("c", "pycparser"), ("lark", "`python.lark`"):
        rows.append(
            [f"{title}, added to the build", *(_added_seconds(name, pure) for pure in "01")]
        )
    print_table("Speed after the one-line change", ["", "Compiled loop", "Pure Python"], rows)


if __name__ == "__main__":
    _time_building(sys.argv[1])
