"""A spec from the `t_` rules of a PLY module or class."""

import ast
import inspect
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lexgen.extras import needing
from lexgen.importers.spec_text import CannotImport, SpecText, any_of, name_of, unnamed_kinds
from lexgen.patterns.rules import MAIN
from lexgen.text.quoting import clip

_CHANGES = {"begin": "goto", "push_state": "push", "pop_state": "pop"}


@dataclass
class _Behaviour:
    """What a rule's function does, as far as a spec can say it."""

    kind: str
    skip: bool = False
    changes: list[tuple[str, list[str]]] = field(default_factory=list)
    keywords: Mapping[str, str] = field(default_factory=dict)  # The kinds of reserved words.
    rest: list[str] = field(default_factory=list)  # The statements that are not carried over.


def _reserved(lookup: ast.expr, function: Any, names: Mapping[str, Any]) -> Any:
    """The table and the default kind in `reserved.get(t.value, "NAME")`, or None."""
    match lookup:
        case ast.Call(
            ast.Attribute(owner, "get"), [ast.Attribute(attr="value"), ast.Constant(str(kind))]
        ):
            name = ast.unparse(owner).removeprefix("self.")
            table = names.get(name, function.__globals__.get(name))
            if isinstance(table, dict) and all(
                type(part) is str for pair in table.items() for part in pair
            ):
                return table, kind
    return None


def _behaviour(function: Any, kind: str, names: Mapping[str, Any]) -> _Behaviour:
    try:
        # Under `if`, a method parses whatever its strings do to its margin.
        source = textwrap.indent(inspect.getsource(function), " ")
        [outer] = ast.parse(f"if 1:\n{source}").body
        definition = next(node for node in ast.walk(outer) if isinstance(node, ast.FunctionDef))
        token = definition.args.args[-1].arg
    except (OSError, TypeError, SyntaxError, StopIteration, IndexError):
        return _Behaviour(kind, rest=["(its source is not available)"])
    returns = (node.value for node in ast.walk(definition) if isinstance(node, ast.Return))
    found = _Behaviour(
        kind, all(value is None or ast.unparse(value) == "None" for value in returns)
    )
    if hasattr(function, "__wrapped__"):
        found.rest.append("(its decorator)")
    for statement in definition.body:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
                pass
            case ast.Return(ast.Name(name)) if name == token:
                pass
            case ast.AugAssign(ast.Attribute(attr="lineno")):  # Every token has its line anyway.
                pass
            case ast.Assign([ast.Attribute(ast.Name(name), "type")], ast.Constant(str(new))) if (
                name == token
            ):
                found.kind = new
            case ast.Assign([ast.Attribute(attr="type")], value) if reserved := _reserved(
                value, function, names
            ):
                found.keywords, found.kind = reserved
            case ast.Expr(
                ast.Call(ast.Attribute(attr=word), [] | [ast.Constant(str())] as given)
            ) if word in _CHANGES:
                found.changes.append((_CHANGES[word], list(map(ast.literal_eval, given))))
            case _:
                found.rest.append(" ".join(ast.unparse(statement).split()))
    return found


class _Importer:
    def __init__(self, rules: Any, text: SpecText) -> None:
        self._rules, self._text = rules, text
        others = [state for state in rules.stateinfo if state != "INITIAL"]
        self._modes = {"INITIAL": MAIN} | {s: text.identifier(s, (MAIN,)) for s in others}
        named = [*(getattr(rules, "tokens", None) or ()), *rules.toknames.values()]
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
            does = _behaviour(function, rules.toknames[name].removeprefix("ignore_"), rules.ldict)
            valid = [(w, modes) for w, modes in does.changes if set(modes) <= set(self._modes)]
            does.rest += (
                f"{word} {modes[0]}" for word, modes in does.changes if (word, modes) not in valid
            )
            if does.rest:
                text.note(name, f"this code is not carried over: {clip('; '.join(does.rest), 160)}")
            actions = ", ".join(
                " ".join([word, *map(self._modes.__getitem__, modes)]) for word, modes in valid
            )
            regex = getattr(function, "regex", function.__doc__)
            if isinstance(regex, str):
                for word, kind in does.keywords.items():
                    text.keyword(
                        kind, word, text.exactly(re.escape(word)), regex, does.skip, actions
                    )
                text.rule(self._kind(does.kind), regex, does.skip, actions)
            else:
                text.note(name, "left out, as it has no regular expression")
        for name, regex in rules.strsym.get(state, ()):
            text.rule(rules.toknames[name].removeprefix("ignore_"), regex, "ignore_" in name)


def from_ply(names: Mapping[str, Any], source: str) -> SpecText:
    """`names` are those of a module or a class. The flags are those of a lexer that it built."""
    with needing("ply"):
        from ply import lex

    lexers: list[Any] = [
        v for v in (*names.values(), getattr(lex, "lexer", None)) if hasattr(v, "lexreflags")
    ]
    flags = lexers[0].lexreflags if lexers else int(re.VERBOSE)
    rules = lex.LexerReflect(dict(names), lex.NullLogger(), flags)
    rules.get_all()
    if not any([*rules.funcsym.values(), *rules.strsym.values()]):
        raise CannotImport(f"{source} has no rules named t_...; if they are in a class, add :CLASS")
    text = SpecText(source, flags)
    constants = (getattr(getattr(v, "__code__", None), "co_consts", ()) for v in names.values())
    if not lexers and any("'reflags'" in repr(found) for found in constants):
        text.note("reflags", "no lexer has been built, so PLY's default is used; check the flags")
    _Importer(rules, text).write()
    return text
