"""Decides what a lexer's or a recognizer's module holds."""

from collections.abc import Iterable

from lexgen import limits
from lexgen.emit.assemble import assemble, runtime_file, split
from lexgen.emit.captures import CaptureTables
from lexgen.emit.native import interface_format
from lexgen.emit.packing import pack_numbers, pack_rows
from lexgen.emit.rendering import bracket, literal, long_literal, render, table
from lexgen.emit.spellings import spellings
from lexgen.emit.tables import Tables
from lexgen.emit.traits import Effort, Traits, calls_by_kind
from lexgen.patterns.rules import Spec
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
_LEXER_NAMES = [
    "Columns",
    "LexError",
    "Scanner",
    "StreamScanner",
    "Token",
    "UnexpectedToken",
    "scan",
    "tokenize",
]


def _scans(spec: Spec, tables: Tables) -> bool:
    return not spec.recognizer or tables.whole_start is None


def _runtime_files(spec: Spec, tables: Tables) -> list[str]:
    """Each comes after those that it imports."""
    scans, whole = _scans(spec, tables), "scanning" if tables.whole_start is None else "dfa"
    text = "text_bytes" if spec.binary else "text_str"
    folders = {
        "tables": ["unpacking", "dfa", text, "extension"],
        "text": ["wording", *["block", "errors", "buffer"] * scans],
        "matching": [
            "captures" if tables.captures else "no_captures",
            *["matcher"] * scans,
            f"whole_by_{whole}",
        ],
    }
    if not spec.recognizer:
        until = any(rule.action.until for rule in spec.rules)
        keep, hooks = any(rule.action.keep for rule in spec.rules), bool(spec.hooks)
        folders |= {
            "state": ["tokens", "value", "lexer", *["view"] * hooks],
            "slow": [
                "actions",
                *["capturing"] * (until or keep),
                *["until"] * until,
                *["progress"] * (keep or hooks),
                *["keep"] * keep,
                "indentation" if spec.newline else "no_indentation",
                "choosing",
                "guards" if spec.guard_hooks else "no_guards",
                "path",
            ],
            "fast": ["rows", "window", "python_path", "compiled_path"],
            "driver": ["conversion", "turns", *(["hooks", "protocol"] if hooks else ["no_hooks"])],
            "scanners": ["functions", "failure", "streaming", "places", "lookahead", "scanner"],
        }
    first_actions = (spec.rules[index].action for index in spec.modes[0].rules)
    is_one_match = not any(a.until or a.more or a.call or a.asks for a in first_actions)
    return [
        *(f"{folder}/{name}" for folder, names in folders.items() for name in names),
        "driver/one_match" if is_one_match else "driver/one_token",
        "scanners/recognizer",
    ]


def _context(spec: Spec) -> dict[str, list[str]]:
    """The tables for guards and hooks."""
    classes = enumerate(spec.after_classes[1:], 1)
    actions = {index: rule.action for index, rule in enumerate(spec.rules)}
    asks = {
        index + 1: (spec.auxiliary_entries[index, "alone"], tuple(map(tuple, action.asks)))
        for index, action in actions.items()
        if action.asks
    }
    ends = {at: entry for (at, role), entry in spec.auxiliary_entries.items() if role == "end"}
    return {
        "after": [f"{literal(k)}: {at * len(spec.modes)}" for at, kinds in classes for k in kinds],
        "calls": [f"{at + 1}: {literal(a.call)}" for at, a in actions.items() if a.call],
        "calls_by_kind": [f"{literal(k)}: {literal(n)}" for k, n in calls_by_kind(spec).items()],
        "asks": [f"{rule}: {_argument(needs)}" for rule, needs in asks.items()],
        "guarded_ends": [str(index + 1) for index in spec.guarded_ends],
        "end_rules": [
            _argument(tuple((at + 1, ends[at]) for at in rule_set.rules if at in ends))
            for rule_set in spec.rule_sets
            if ends and rule_set.asks
        ],
        "rule_sets": [
            _nested((str(index + 1) for index in rule_set.rules), "()")
            for rule_set in spec.rule_sets
            if asks and rule_set.asks
        ],
    }


def _argument(value: object) -> str:
    return _nested(map(_argument, value), "()") if isinstance(value, tuple) else literal(value)


def _rule(kind: str, traits: Traits) -> str:
    actions, head = traits.actions, f"_Rule({literal(kind)}, _{traits.effort.name}"
    whole = f"{head}, {literal(actions)})" if actions else f"_Rule({literal(kind)})"
    if len(whole) <= 70 or not actions:
        return whole
    values = (long_literal(v, 24) if isinstance(v, str) else _argument(v) for _, v in actions)
    items = (
        f"({literal(name)}, {value})" for (name, _), value in zip(actions, values, strict=True)
    )
    return f"{head}, {bracket(items, '()', 0)})".replace("\n", "\n    ")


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
    states, rules, looks = captures or ([], {}, [])
    groups = {
        rule: f"({state}, {_nested((f'{literal(n)}: {slot}' for n, slot in slots.items()), '{}')})"
        for rule, (state, slots) in rules.items()
    }
    return {
        "groups": [f"{rule}: {text}" for rule, text in groups.items()],
        "capture_moves": [_nested(map(literal, moves), "()") for moves in states],
        "looks": [_nested(map(literal, row), "()") for row in looks],
    }


def tables_source(spec: Spec, tables: Tables) -> str:
    return render(
        "tables.py.jinja",
        spec=spec,
        limits=limits,
        format=interface_format(),
        tables=tables,
        scans=_scans(spec, tables),
        rules=[_rule(r.kind, own) for r, own in zip(spec.rules, tables.traits, strict=True)],
        efforts=[f"_{effort.name}" for effort in Effort],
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
        split(protocol_source(spec)) if name == "driver/protocol" else runtime_file(name)
        for name in _runtime_files(spec, tables)
    ]
    return assemble(header, public, [split(tables_source(spec, tables)), *parts])
