"""A spec from the `t_` rules of a PLY module or class."""

import io
import re
import sys
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from lexgen.errors.extras import needing
from lexgen.importers.python.functions import Context, behaviour_of, write_rule
from lexgen.importers.regex_text import RegexText, any_of
from lexgen.importers.spec_text import CannotImport, SpecText, name_of, unnamed_kinds
from lexgen.patterns.rules import MAIN


class _Importer:
    def __init__(self, rules: Any, text: RegexText) -> None:
        self._rules, self._text = rules, text
        others = [state for state in rules.stateinfo if state != "INITIAL"]
        self._modes = {"INITIAL": MAIN} | {s: text.identifier(s, (MAIN,)) for s in others}
        named = [*(getattr(rules, "tokens", None) or ()), *rules.toknames.values()]
        self._context = Context(SimpleNamespace(**rules.ldict), named)
        self._literals = unnamed_kinds(rules.literals, named)

    def _kind(self, kind: str) -> str:
        """A function may give its token the type of a literal."""
        return self._literals.get(kind) or (kind if kind.isidentifier() else name_of(kind))

    def write(self) -> None:
        self._state("INITIAL")
        for state in list(self._modes)[1:]:
            with self._text.mode(self._modes[state]):
                self._state(state)

    def _state(self, state: str) -> None:
        rules, text = self._rules, self._text
        inherits = state != "INITIAL" and rules.stateinfo[state] == "inclusive"
        usual = rules.ignore.get("INITIAL", "")
        if ignore := rules.ignore.get(state, usual if inherits else ""):
            text.rule("IGNORED", text.exactly(any_of(ignore)), skip=True)
        self._own_rules(state)
        if inherits and set(usual) <= set(ignore):
            text.add(f"include {MAIN}")
        else:  # Including main would also skip what only main ignores.
            self._own_rules("INITIAL" if inherits else None)
            for literal in rules.literals:
                text.rule(self._kind(literal), text.exactly(re.escape(literal)))
        if function := rules.errorf.get(state):
            text.note(function.__name__, 'bad input raises LexError instead; see errors="token"')
        if function := rules.eoff.get(state):
            text.note(function.__name__, r"not carried over; EOF = /\Z/ gives a last token")

    def _own_rules(self, state: str | None) -> None:
        rules, text = self._rules, self._text
        for name, function in rules.funcsym.get(state, ()):
            does = behaviour_of(
                function, rules.toknames[name].removeprefix("ignore_"), self._context
            )
            does.kind = self._kind(does.kind)
            if isinstance(regex := getattr(function, "regex", function.__doc__), str):
                write_rule(text, name, regex, does, self._modes)
            else:
                text.note(name, "left out, as it has no regular expression")
        for name, regex in rules.strsym.get(state, ()):
            text.rule(rules.toknames[name].removeprefix("ignore_"), regex, "ignore_" in name)


def as_written(names: Mapping[str, Any]) -> Any:
    """The rules that PLY would collect from some names, with its default flags."""
    copies = [m for m in list(sys.modules.values()) if "LexerReflect" in getattr(m, "__dict__", ())]
    if not copies:
        with needing("ply"):
            import ply.lex

        copies = [ply.lex]
    rules = copies[0].LexerReflect(dict(names), copies[0].PlyLogger(io.StringIO()), int(re.VERBOSE))
    rules.get_all()
    return rules


def from_ply(rules: Any, source: str, doubt: str | None) -> SpecText:
    """`rules` is PLY's `LexerReflect`, and `doubt` says why they may not be the real ones."""
    if not any([*rules.funcsym.values(), *rules.strsym.values()]):
        why = doubt or "if they are in a class, add :CLASS"
        raise CannotImport(f"{source} has no rules named t_...; {why}")
    text = RegexText(source, rules.reflags)
    if doubt:
        text.note(source, doubt)
    _Importer(rules, text).write()
    return text
