"""A spec from the `t_` rules of a PLY module or class."""

import io
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from lexgen.errors.extras import needing
from lexgen.importers.names import name_of, spec_name, unnamed_kinds
from lexgen.importers.python.functions import (
    Behaviour,
    Context,
    behaviour_of,
    needs_hook,
    recovers,
    write_rule,
)
from lexgen.importers.regex_text import RegexText
from lexgen.importers.spec_text import CannotImport, SpecText, code_lines
from lexgen.patterns.rules import MAIN, Action

_STEER = "Do what this code does to the tokens. To start in another mode, give `modes=`."


class _Importer:
    def __init__(self, rules: Any, text: RegexText) -> None:
        self._rules, self._text = rules, text
        others = [state for state in rules.stateinfo if state != "INITIAL"]
        self._modes = {"INITIAL": MAIN} | {s: text.identifier(s, (MAIN,)) for s in others}
        self._tokens = list(getattr(rules, "tokens", None) or ())
        named = [*self._tokens, *rules.toknames.values()]
        self._context = Context(SimpleNamespace(**rules.ldict), named)
        self._literals = unnamed_kinds(rules.literals, named)
        self._does = {
            name: behaviour_of(
                function, rules.toknames[name].removeprefix("ignore_"), self._context
            )
            for functions in rules.funcsym.values()
            for name, function in functions
        }

    def _kind(self, kind: str) -> str:
        """A function may give its token the type of a literal."""
        return self._literals.get(kind) or (kind if kind.isidentifier() else name_of(kind))

    def _inherits(self, state: str) -> bool:
        return state != "INITIAL" and self._rules.stateinfo[state] == "inclusive"

    def _ignored(self, state: str) -> str:
        usual = self._rules.ignore.get("INITIAL", "") if self._inherits(state) else ""
        return str(self._rules.ignore.get(state, usual))

    def write(self, outside: str) -> None:
        """`outside` is code that may steer the lexer, though it is no rule."""
        text, usual = self._text, set(self._ignored("INITIAL"))
        # Including main would also skip what only main ignores.
        fits = all(usual <= set(self._ignored(s)) for s in self._modes if self._inherits(s))
        common = MAIN if fits else spec_name("common", self._modes.values(), ())
        for state, mode in self._modes.items():
            with text.mode(mode):
                self._state(state, common)
        if common != MAIN:
            with text.mode(common):
                self._own_rules("INITIAL")
                self._write_literals()
        entered = {state for does in self._does.values() for _, state in does.changes}
        if not (outside or text.hooks) and (
            unused := [*self._modes.keys() - {"INITIAL", *entered}]
        ):
            outside = f"No rule enters the state {min(unused)}, so some other code must."
        if outside:
            text.call_everywhere(text.hook("on_token", "code outside the rules", _STEER, outside))
        recovering = (f.__name__ for f in self._rules.errorf.values() if f and recovers(f))
        text.recovery = next(recovering, "")
        if text.hooks:
            text.declare(text.identifier(self._kind(kind)) for kind in self._tokens)

    def _state(self, state: str, common: str) -> None:
        rules, text = self._rules, self._text
        if ignore := self._ignored(state):
            text.ignore(ignore)
        has_own = state != "INITIAL" or common == MAIN
        if has_own:
            self._own_rules(state)
        function = rules.eoff.get(state)
        does = (
            behaviour_of(function, "END", self._context) if function else Behaviour("", skip=True)
        )
        if needs_hook(does, {}) or not does.skip or does.error:
            hook = text.hook("on_end", function.__name__, "Do what this function does.", does.code)
            text.write_rule(
                function.__name__,
                r"/\Z/",
                Action("END_OF_INPUT", True, call=hook),
                code_lines(does.code),
            )
        if self._inherits(state) or not has_own:
            text.add(f"include {common}")
        else:
            self._write_literals()

    def _write_literals(self) -> None:
        for literal in self._rules.literals:
            self._text.literal(literal, self._kind(literal))

    def _own_rules(self, state: str) -> None:
        rules, text = self._rules, self._text
        for name, function in rules.funcsym.get(state, ()):
            if not isinstance(regex := getattr(function, "regex", function.__doc__), str):
                raise CannotImport(f"{name} has no regular expression")
            does = replace(self._does[name], kind=self._kind(self._does[name].kind))
            write_rule(text, name, regex, does, self._modes)
        for name, regex in rules.strsym.get(state, ()):
            kind = rules.toknames[name].removeprefix("ignore_")
            text.rule(regex, Action(kind, skip="ignore_" in name), name)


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


def from_ply(rules: Any, source: str, doubt: str | None, outside: str) -> SpecText:
    """`rules` is PLY's `LexerReflect`, and `doubt` says why they may not be the real ones."""
    if not any([*rules.funcsym.values(), *rules.strsym.values()]):
        why = doubt or "if they are in a class, add :CLASS"
        raise CannotImport(f"{source} has no rules named t_...; {why}")
    if doubt:
        raise CannotImport(f"{source}: {doubt}; import a file that builds just the lexer you mean")
    text = RegexText(source, rules.reflags)
    _Importer(rules, text).write(outside)
    return text
