"""Decides what a lexer's or a recognizer's module holds. The templates only format it."""

from dataclasses import dataclass

from lexgen import limits
from lexgen.automata.backing_up import reads_far_in_vain
from lexgen.automata.lexer import Automaton
from lexgen.emit.packing import pack_numbers, pack_rows
from lexgen.emit.rendering import literal, long_literal, render
from lexgen.emit.tables import Tables
from lexgen.patterns import unicode
from lexgen.patterns.rules import Action, Spec


@dataclass(frozen=True)
class Uses:
    """The parts of the templates that a spec needs. A module carries no other."""

    tokens: bool
    binary: bool
    wide: bool  # More codes than fit in a byte.
    stand_in: bool  # Every character beyond ASCII has the code of "?".
    runs: bool
    memory: bool
    behind: bool
    depends: bool
    questions: bool
    changes: bool
    more: bool
    error: bool
    until: bool
    empty: bool
    indent: bool

    @property
    def events(self) -> bool:
        """Whether the fast loop meets rules that do more than make a token."""
        return self.changes or self.indent


def _uses(automaton: Automaton, tables: Tables) -> Uses:
    spec = automaton.spec
    actions = [rule.action for rule in spec.rules]
    wide = tables.width > 256
    question_mark = [code for first, code in tables.ranges if first <= ord("?")][-1]
    last_first, last_code = tables.ranges[-1]
    return Uses(
        tokens=not spec.recognizer,
        binary=spec.binary,
        wide=wide,
        stand_in=last_first <= 0x80 and last_code == question_mark,
        runs=bool(tables.runs) and not wide,
        memory=bool(automaton.lookaheads) or reads_far_in_vain(automaton.minimal),
        behind=tables.looks_behind,
        depends=bool(tables.depends),
        questions=bool(automaton.lookaheads),
        changes=any(action.change for action in actions),
        more=any(action.more for action in actions),
        error=any(action.error is not None for action in actions),
        until=any(action.until for action in actions),
        empty=any(not rule.pattern.facts.shortest for rule in spec.rules),
        indent=spec.newline is not None,
    )


def _rule(action: Action, spec: Spec) -> str:
    arguments = [literal(action.kind)]
    if action.skip:
        arguments.append("skip=True")
    if action.change:
        arguments.append(f"change={literal(action.change)}")
    if action.mode:
        arguments.append(f"mode={spec.mode_numbers[action.mode]}")
    if action.more:
        arguments.append("more=True")
    if action.error is not None:
        arguments.append(f"error={long_literal(action.error, taken=len(action.kind) + 30)}")
    if until := action.until:
        pieces = tuple(map(spec.as_input, until.pieces))
        arguments.append(f"until={literal((pieces, until.before, until.after))}")
    return f"_Rule({', '.join(arguments)})"


def _packed(tables: Tables) -> dict[str, str]:
    return {
        "ranges": " ".join(f"{first:x}:{code}" for first, code in tables.ranges),
        "moves": pack_rows(tables.moves),
        "verdicts": pack_numbers(tables.verdicts),
        "awaited": pack_numbers(tables.awaited),
        "continuations": pack_numbers(tables.continuations),
    }


def table_bytes(tables: Tables) -> int:
    """The size of the packed tables in a module's source."""
    rows = map(pack_numbers, tables.depends.values())
    return sum(map(len, [*_packed(tables).values(), *rows]))


def emit_lexer(automaton: Automaton, tables: Tables, file_name: str) -> str:
    spec = automaton.spec
    uses = _uses(automaton, tables)
    starts = [pack_numbers(row) for row in tables.starts]
    return render(
        "lexer/module.py.jinja",
        file_name=file_name,
        unicode_version=unicode.version(),
        spec=spec,
        uses=uses,
        limits=limits,
        tables=tables,
        Text="bytes" if spec.binary else "str",
        Codes="list[int]" if uses.wide else "bytes",
        b="b" * spec.binary,
        rules=[_rule(rule.action, spec) for rule in spec.rules],
        depends={state: pack_numbers(row) for state, row in tables.depends.items()},
        starts=starts if uses.behind else pack_numbers(row[0] for row in tables.starts),
        runs=[f"{state}: {patience}" for state, patience in tables.runs.items()],
        **_packed(tables),
    )
