"""Decides what a lexer's or a recognizer's module holds."""

from lexgen import limits
from lexgen.emit.assemble import assemble
from lexgen.emit.packing import pack_numbers, pack_rows
from lexgen.emit.rendering import bracket, literal, long_literal, render, table
from lexgen.emit.tables import Tables
from lexgen.patterns import unicode
from lexgen.patterns.rules import Action, Spec

_RECOGNIZER_NAMES = ["KINDS", "NATIVE", "Kind", "Rejection", "accepts", "explain", "recognize"]
_LEXER_NAMES = ["Columns", "LexError", "Scanner", "StreamScanner", "Token", "scan", "tokenize"]


def _runtime_files(spec: Spec) -> list[str]:
    """Each comes after those that it imports."""
    names = ["unpacking", "dfa", "text_bytes" if spec.binary else "text_str", "extension"]
    names += ["recognizer"]
    if spec.recognizer:
        return names
    names += ["block", "errors", "tokens", "buffer", "matcher", "actions"]
    names += ["until"] if any(rule.action.until for rule in spec.rules) else []
    names += ["slow_path", "fast_path", "indentation" if spec.newline else "free_form"]
    return [*names, "scanning", "scanner"]


def _actions(action: Action, spec: Spec) -> list[tuple[str, object]]:
    """The names that `runtime/actions.py` knows, with their arguments, in the order of effect."""
    found: list[tuple[str, object]] = []
    if until := action.until:
        pieces = tuple(map(spec.as_input, until.pieces))
        found.append(("until", (pieces, until.before, until.after)))
    flags = {"skip": action.skip, "more": action.more, "newline": action.kind == spec.newline}
    found += ((name, None) for name, is_set in flags.items() if is_set)
    if action.error is not None:
        found.append(("error", action.error))
    if action.change:
        found.append((action.change, spec.mode_numbers.get(action.mode or "")))
    return found


def _rule(action: Action, spec: Spec) -> str:
    actions = tuple(_actions(action, spec))
    whole = f"_Rule({literal(action.kind)}{', ' + literal(actions) if actions else ''})"
    if len(whole) <= 60 or not actions:
        return whole
    values = (long_literal(v, 24) if isinstance(v, str) else literal(v) for _, v in actions)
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


def tables_source(spec: Spec, tables: Tables) -> str:
    return render(
        "tables.py.jinja",
        spec=spec,
        limits=limits,
        tables=tables,
        rules=[_rule(rule.action, spec) for rule in spec.rules],
        packed=_packed(tables) | {"starts": pack_rows([[0] * tables.width, *tables.starts])},
        by_next=[f"{s}: {table(pack_numbers(row))}" for s, row in tables.accepts_by_next.items()],
        lookarounds=[_lookaround(state, *test) for state, test in tables.lookarounds.items()],
        runs=[f"{state}: {steps}" for state, steps in tables.runs.items()],
    )


def emit_lexer(spec: Spec, tables: Tables, file_name: str) -> str:
    header = render(
        "header.py.jinja",
        file_name=file_name,
        unicode_version=unicode.version(),
        listing=spec.listing,
        product="recognizer" if spec.recognizer else "lexer",
    )
    public = _RECOGNIZER_NAMES + ([] if spec.recognizer else _LEXER_NAMES)
    return assemble(header, public, tables_source(spec, tables), _runtime_files(spec))
