"""What a parser does with a scanner, and a whole parse of JSON beside other ways to write it."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any

from benchmarks import peers
from benchmarks.loops import pure_and_native
from benchmarks.peers import Absent, Peer
from benchmarks.rules import JSON, LANGUAGES
from benchmarks.timing import print_speeds, print_table, race, times
from benchmarks.workloads import Workload, workloads

Parser = Callable[[str], object]

_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}


def _peek_and_next(module: ModuleType, text: str) -> None:
    scanner = module.Scanner(text)
    while scanner.peek():
        token = next(scanner)
        _kind, _text = token.kind, token.text


def _with_modes(module: ModuleType, text: str) -> None:
    scanner = module.Scanner(text)
    for token in scanner:
        _kind, _text, _modes = token.kind, token.text, scanner.modes


def _steps(workload: Workload) -> dict[str, Callable[[], object]]:
    pure, native = pure_and_native(f"{workload.language}_tokens")
    runs = {"re": peers.re_loop(LANGUAGES[workload.language]).consume}
    runs["pure peek"] = partial(_peek_and_next, pure)
    if native:
        runs["tokenize"] = Peer(native.tokenize, "kind and text").consume
        runs["iterate"] = Peer(native.Scanner, "kind and text").consume
        runs["peek"] = partial(_peek_and_next, native)
        runs["modes"] = partial(_with_modes, native)
    return {name: partial(run, workload.text) for name, run in runs.items()}


def _going_back(module: ModuleType, text: str) -> None:
    scanner = module.Scanner(text)
    while True:
        mark = scanner.mark()
        if next(scanner, None) is None:
            return
        scanner.peek()
        scanner.reset(mark)
        token = next(scanner)
        _kind, _text = token.kind, token.text


def _setting_modes(module: ModuleType, text: str) -> None:
    scanner = module.Scanner(text)
    while scanner.peek():
        token = next(scanner)
        _kind, _text = token.kind, token.text
        scanner.set_mode(scanner.modes[-1])


def _measure_steering() -> None:
    [text] = (load.text for load in workloads() if load.language == "python")
    loops = {"`mark`, `next`, `peek`, `reset`, `next`": _going_back, "`set_mode`": _setting_modes}
    runs, (pure, native) = {"": _peek_and_next, **loops}, pure_and_native("python_tokens")
    results = {
        heading: race(
            {name: partial(run, module, text) for name, run in runs.items()},
            rounds=5,
        )
        for heading, module in {"Compiled": native, "Pure Python": pure}.items()
        if module
    }
    rows = ([name, *(times(t[name] / t[""]) for t in results.values())] for name in loops)
    title = "At each token of Python source: time over a loop of `peek` and `next`"
    print_table(title, ["", *results], rows)


def _string(text: str) -> str:
    return str(json.loads(text)) if "\\" in text else text[1:-1]


def _with_scanner(module: ModuleType, text: str) -> object:
    scanner = module.Scanner(text, convert={"NUMBER": float, "STRING": _string})

    def value() -> object:
        token = next(scanner)
        if token.kind == "LBRACKET":
            items = []
            while not scanner.accept("RBRACKET"):
                if items:
                    scanner.expect("COMMA")
                items.append(value())
            return items
        if token.kind == "LBRACE":
            members = {}
            while not scanner.accept("RBRACE"):
                if members:
                    scanner.expect("COMMA")
                name = scanner.expect("STRING").value
                scanner.expect("COLON")
                members[name] = value()
            return members
        return _CONSTANTS.get(token.kind, token.value)

    return value()


def _with_re(lexer: Peer, source: str) -> object:
    """The same parser, with the lookahead that its author would write."""
    tokens: Iterator[tuple[str, str]] = iter(lexer.tokens(source))
    kind, text = next(tokens)

    def accept(wanted: str) -> str | None:
        nonlocal kind, text
        if kind != wanted:
            return None
        taken = text
        kind, text = next(tokens, ("END", ""))
        return taken

    def expect(wanted: str) -> str:
        if (taken := accept(wanted)) is None:
            raise ValueError(f"expected {wanted}")
        return taken

    def value() -> object:
        first = kind
        taken = accept(first) or ""
        if first == "LBRACKET":
            items = []
            while not accept("RBRACKET"):
                if items:
                    expect("COMMA")
                items.append(value())
            return items
        if first == "LBRACE":
            members = {}
            while not accept("RBRACE"):
                if members:
                    expect("COMMA")
                name = _string(expect("STRING"))
                expect("COLON")
                members[name] = value()
            return members
        if first == "NUMBER":
            return float(taken)
        return _string(taken) if first == "STRING" else _CONSTANTS[first]

    return value()


def _appended(items: list[object], item: object) -> list[object]:
    items.append(item)
    return items


_PRODUCTIONS: dict[str, Callable[[Any], object]] = {
    "value : STRING": lambda p: _string(p[1]),
    "value : NUMBER": lambda p: float(p[1]),
    "value : TRUE\n| FALSE\n| NULL": lambda p: _CONSTANTS[p[1].upper()],
    "value : LBRACKET RBRACKET": lambda p: [],
    "value : LBRACKET items RBRACKET": lambda p: p[2],
    "value : LBRACE RBRACE": lambda p: {},
    "value : LBRACE members RBRACE": lambda p: dict(p[2]),
    "items : value": lambda p: [p[1]],
    "items : items COMMA value": lambda p: _appended(p[1], p[3]),
    "members : STRING COLON value": lambda p: [(_string(p[1]), p[3])],
    "members : members COMMA STRING COLON value": lambda p: _appended(p[1], (_string(p[3]), p[5])),
}


def _with_ply() -> Parser:
    yacc, lexer = peers.library("ply.yacc"), peers.ply(JSON)

    def action(production: str) -> Callable[[Any], None]:
        def reduce(p: Any) -> None:
            p[0] = build(p)

        build, reduce.__doc__ = _PRODUCTIONS[production], production
        return reduce

    actions = {f"p_{number}": action(production) for number, production in enumerate(_PRODUCTIONS)}
    grammar = SimpleNamespace(
        tokens=list(JSON.regexes), start="value", __file__=__file__, **actions
    )
    parser = yacc.yacc(module=grammar, debug=False, write_tables=False, errorlog=yacc.NullLogger())

    def parse(text: str) -> object:
        return parser.parse(lexer=SimpleNamespace(token=partial(next, lexer.tokens(text), None)))

    return parse


def _with_lark() -> Parser:
    lark = peers.library("lark")
    string, number = (JSON.regexes[kind].replace("/", r"\/") for kind in ("STRING", "NUMBER"))
    grammar = f"""
        ?start: STRING -> string | NUMBER -> number | CONSTANT -> constant
              | "[" (start ("," start)*)? "]" -> array | "{{" (pair ("," pair)*)? "}}" -> object
        pair: STRING ":" start
        CONSTANT: "true" | "false" | "null"
        STRING: /{string}/
        NUMBER: /{number}/
        %ignore /[ \\t\\r\\n]+/
    """
    builders = SimpleNamespace(
        string=lambda parts: _string(parts[0]),
        number=lambda parts: float(parts[0]),
        constant=lambda parts: _CONSTANTS[parts[0].upper()],
        pair=lambda parts: (_string(parts[0]), parts[1]),
        array=list,
        object=dict,
    )
    parse: Parser = lark.Lark(grammar, parser="lalr", lexer="basic", transformer=builders).parse
    return parse


def _parses(workload: Workload) -> dict[str, Callable[[], object]]:
    pure, native = pure_and_native("json_tokens")
    parsers: dict[str, Parser] = {"`re` loop": partial(_with_re, peers.re_loop(JSON))}
    parsers["lexgen, pure Python"] = partial(_with_scanner, pure)
    if native:
        parsers["lexgen"] = partial(_with_scanner, native)
    for name, make in (("PLY", _with_ply), ("lark", _with_lark)):
        with suppress(Absent):
            parsers[name] = make()
    wanted = json.loads(workload.text)
    for name, parse in parsers.items():
        if parse(workload.text) != wanted:
            raise SystemExit(f"{name} gives another value for {workload.name}")
    return {name: partial(parse, workload.text) for name, parse in parsers.items()}


def measure() -> None:
    duels = [
        ("`peek` and `next`, relative to the `re` loop", "peek", "re"),
        ("The same in pure Python", "pure peek", "re"),
        ("Iterating a `Scanner`, relative to `tokenize`", "iterate", "tokenize"),
        ("With `modes` read at each token, relative to `tokenize`", "modes", "tokenize"),
    ]
    results = {load.name: race(_steps(load), rounds=5) for load in workloads()}
    print_speeds("A scanner under a parser", results, duels)
    _measure_steering()
    texts = (load for load in workloads() if load.language == "json")
    results = {load.name: race(_parses(load), rounds=3) for load in texts}
    duels = [(name, name, "`re` loop") for name in ("lexgen", "lexgen, pure Python", "PLY", "lark")]
    print_speeds("A whole parse of JSON, relative to one over the `re` loop", results, duels)
