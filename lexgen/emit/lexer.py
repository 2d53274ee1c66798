"""Decides what a lexer's or a recognizer's module holds."""

from collections.abc import Iterable, Iterator

from lexgen import limits
from lexgen.emit.assemble import assemble, runtime_file, split
from lexgen.emit.captures import CaptureTables
from lexgen.emit.native import interface_format
from lexgen.emit.packing import pack_numbers, pack_rows
from lexgen.emit.rendering import bracket, literal, long_literal, render, table
from lexgen.emit.spellings import spellings
from lexgen.emit.tables import Tables
from lexgen.patterns.rules import Action, Spec
from lexgen.text import unicode

_RECOGNIZER_NAMES = [
    "KINDS",
    "NATIVE",
    "SPELLINGS",
    "Kind",
    "Rejection",
    "accepts",
    "explain",
    "groupdict",
    "recognize",
    "recognize_all",
]
_LEXER_NAMES = ["Columns", "LexError", "Scanner", "StreamScanner", "Token", "scan", "tokenize"]


def _scans(spec: Spec, tables: Tables) -> bool:
    return not spec.recognizer or tables.whole_start is None


def _runtime_files(spec: Spec, tables: Tables) -> list[str]:
    """Each comes after those that it imports."""
    names = ["unpacking", "dfa", "text_bytes" if spec.binary else "text_str", "wording"]
    names += ["extension", "captures" if tables.captures else "no_captures"]
    names += ["block", "errors", "buffer", "matcher"] if _scans(spec, tables) else []
    names += ["whole_by_scanning" if tables.whole_start is None else "whole_by_dfa", "recognizer"]
    if spec.recognizer:
        return names
    names += ["tokens", "conversion", "modes", "state", "actions"]
    has_until = any(rule.action.until for rule in spec.rules)
    names += ["capturing"] if has_until or tables.keeps else []
    names += ["until"] if has_until else []
    names += ["progress"] if tables.keeps or spec.hooks else []
    names += ["keep"] if tables.keeps else []
    names += ["indentation" if spec.newline else "no_indentation", "slow_path"]
    names += ["rows", "window", "fast_path", "compiled_path", "driver"]
    guards = "guards" if spec.guard_hooks else "no_guards"
    names += ["hook_lexer", guards, "hooks", "protocol"] if spec.hooks else ["no_hooks"]
    return [*names, "scanning", "streaming", "lookahead", "scanner"]


def _actions(index: int, spec: Spec, tables: Tables) -> Iterator[tuple[str, object]]:
    """The names that `runtime/actions.py` knows, with their arguments, in the order of effect."""
    rule = spec.rules[index]
    action, features = rule.action, rule.pattern.facts.features
    if action.asks:
        yield "ask", None
    has_captures = "capture" in features and not spec.recognizer
    if action.call or (has_captures and (action.error is None or action.keep)):
        yield "capture", has_captures and "assertion" in features  # It notes a token's rule.
    if until := action.until:
        entries = (spec.auxiliary_entries.get((index, side)) for side in ("prefix", "suffix"))
        yield "until", (tuple(map(spec.as_input, until.texts)), until.labels, *entries)
    if method := tables.keeps.get(index):
        yield method
    flags = {"skip": action.skip, "more": action.more, "newline": action.kind == spec.newline}
    yield from ((name, None) for name, is_set in flags.items() if is_set)
    if action.error is not None:
        yield "error", action.error
    yield from ((word, spec.mode_numbers.get(mode)) for word, mode in action.changes)


def _rules(spec: Spec, tables: Tables) -> list[str]:
    return [_rule(r.action, tuple(_actions(at, spec, tables))) for at, r in enumerate(spec.rules)]


def _context(spec: Spec) -> dict[str, list[str]]:
    """The tables for guards and hooks."""
    classes = enumerate(spec.after_classes[1:], 1)
    actions = {index: rule.action for index, rule in enumerate(spec.rules)}
    asks = {
        index + 1: (spec.auxiliary_entries[index, "alone"], tuple(map(tuple, action.asks)))
        for index, action in actions.items()
        if action.asks
    }
    return {
        "after": [f"{literal(k)}: {at * len(spec.modes)}" for at, kinds in classes for k in kinds],
        "calls": [f"{at + 1}: {literal(a.call)}" for at, a in actions.items() if a.call],
        "asks": [f"{rule}: {_argument(needs)}" for rule, needs in asks.items()],
        "rule_sets": [
            _nested((str(index + 1) for index in rule_set.rules), "()")
            for rule_set in spec.rule_sets
            if asks and rule_set.asks
        ],
    }


def _argument(value: object) -> str:
    return _nested(map(_argument, value), "()") if isinstance(value, tuple) else literal(value)


def _rule(action: Action, actions: tuple[tuple[str, object], ...]) -> str:
    whole = f"_Rule({literal(action.kind)}{', ' + literal(actions) if actions else ''})"
    if len(whole) <= 60 or not actions:
        return whole
    values = (long_literal(v, 24) if isinstance(v, str) else _argument(v) for _, v in actions)
    items = (
        f"({literal(name)}, {value})" for (name, _), value in zip(actions, values, strict=True)
    )
    return f"_Rule({literal(action.kind)}, {bracket(items, '()', 0)})".replace("\n", "\n    ")


def _packed(tables: Tables) -> dict[str, str]:
    return {
        "ranges": " ".join(f"{first:x}:{code}" for first, code in tables.ranges),
        "moves": pack_rows(tables.moves),
        "accepts": pack_numbers(tables.accepts),
        "needed": pack_numbers(tables.needed),
        "expected": pack_numbers(tables.expected),
    }


def table_bytes(tables: Tables) -> int:
    """The size of the packed tables in a module's source."""
    rows = map(pack_numbers, tables.accepts_by_next.values())
    return sum(map(len, [*_packed(tables).values(), *rows]))


def _lookaround(state: int, entry: int, behind: int, targets: dict[int, int]) -> str:
    moves = bracket((f"{accept}: {target}" for accept, target in targets.items()), "{}", 60)
    return f"{state}: ({entry}, {behind}, {moves})".replace("\n", "\n    ")


def _nested(items: Iterable[str], marks: str) -> str:
    return bracket(items, marks, 80, margin=4)


def _captures(captures: CaptureTables | None) -> dict[str, list[str]]:
    states, rules, guards = captures or ([], {}, [])
    groups = {
        rule: f"({state}, {_nested((f'{literal(n)}: {slot}' for n, slot in slots.items()), '{}')})"
        for rule, (state, slots) in rules.items()
    }
    return {
        "groups": [f"{rule}: {text}" for rule, text in groups.items()],
        "capture_moves": [_nested(map(literal, moves), "()") for moves in states],
        "guards": [_nested(map(literal, row), "()") for row in guards],
    }


def tables_source(spec: Spec, tables: Tables) -> str:
    return render(
        "tables.py.jinja",
        spec=spec,
        limits=limits,
        format=interface_format(),
        tables=tables,
        scans=_scans(spec, tables),
        rules=_rules(spec, tables),
        **_context(spec),
        spellings=[
            f"{literal(k)}: {literal(spec.as_input(t))}" for k, t in spellings(spec).items()
        ],
        **_captures(tables.captures),
        packed=_packed(tables) | {"starts": pack_rows([[0] * tables.width, *tables.starts])},
        by_next=[f"{s}: {table(pack_numbers(row))}" for s, row in tables.accepts_by_next.items()],
        lookarounds=[_lookaround(state, *test) for state, test in tables.lookarounds.items()],
        runs=[f"{state}: {steps}" for state, steps in tables.runs.items()],
    )


def protocol_source(spec: Spec) -> str:
    return render("protocol.py.jinja", spec=spec)


def emit_lexer(spec: Spec, tables: Tables, file_name: str) -> str:
    header = render(
        "header.py.jinja",
        file_name=file_name,
        unicode_version=unicode.version(),
        listing=spec.listing,
        product="recognizer" if spec.recognizer else "lexer",
    )
    public = _RECOGNIZER_NAMES + ([] if spec.recognizer else _LEXER_NAMES)
    public += ["Hooks", "Lexer"] if spec.hooks else []
    parts = [
        split(protocol_source(spec)) if name == "protocol" else runtime_file(name)
        for name in _runtime_files(spec, tables)
    ]
    return assemble(header, public, [split(tables_source(spec, tables)), *parts])
