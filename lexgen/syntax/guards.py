"""Lowers `when` and `unless`, and checks the names of hooks and of the kinds that they give."""

import keyword
from collections.abc import Iterator
from dataclasses import replace

from lark import Token

from lexgen import limits
from lexgen.errors.diagnostics import Problem, Report, suggest
from lexgen.patterns.rules import After, Ask, Pitfall, Rule, Spec
from lexgen.syntax.outline import Outline, check_name, parts_of
from lexgen.syntax.statements import Statement, offset_of


def check_hook(name: Token) -> str:
    if keyword.iskeyword(check_name(name)) or name.startswith("__"):
        hint = "choose a name that is no keyword of Python, and does not start with __"
        raise Problem("bad-name", f"{name} cannot name a method", offset_of(name), hint)
    return str(name)


def guarded(rule: Rule, blocks: list[Statement]) -> Rule:
    """`blocks` are those around the rule, the outermost first."""
    after, asks = [], []
    for word, name, *kinds in map(parts_of, blocks):
        if name == "after":
            after.append(After(frozenset(map(str, kinds)), word == "when"))
        else:
            asks.append(Ask(str(name), word == "when"))
    return replace(rule, after=tuple(after), action=replace(rule.action, asks=tuple(asks)))


def _blocks(outline: Outline) -> list[list[Token]]:
    blocks = {block.offset: block for around in outline.guards.values() for block in around}
    return list(map(parts_of, blocks.values()))


def check_guards(spec: Spec, outline: Outline, report: Report) -> None:
    kinds = {*spec.kinds, *outline.kinds}
    for word, name, *arguments in _blocks(outline):
        with report.collecting():
            _check_block(word, name, arguments, spec)
        for kind in arguments if name == "after" else ():
            with report.collecting():
                _check_last_kind(kind, kinds, spec)
    ruled = {
        "ERROR",
        *(rule.kind for rule in spec.rules),
        *["INDENT", "DEDENT"] * bool(spec.newline),
    }
    for kind in outline.declared:
        with report.collecting():
            if check_name(kind) in ruled:
                message, hint = f"{kind} is a kind already", "declare only those that no rule has"
                raise Problem("duplicate-name", message, offset_of(kind), hint)
    size = len(spec.after_classes) * sum(len(mode.rules) + 1 for mode in spec.modes)
    if len(spec.after_classes) > 1 and size > limits.NFA_STATES:
        message = f"with its guards, the spec passes the limit of {limits.NFA_STATES:,} NFA states"
        hint = "each group of kinds that `after` tells apart copies the rules"
        raise Problem("limit", message, spec.rules[-1].offset, hint)


def _check_block(word: Token, name: Token, arguments: list[Token], spec: Spec) -> None:
    if name == "after" and not arguments:
        hint = f"write it as in {word} after NAME NUMBER {{"
        raise Problem("syntax", "after needs at least one kind", offset_of(name), hint)
    if name != "after" and arguments:
        hint = suggest(name, ["after"]) or "to ask several hooks, nest their blocks"
        raise Problem("syntax", f"the hook {name} takes no arguments", offset_of(name), hint)
    if name != "after" and check_hook(name) in spec.called_hooks:
        message = f"the hook {name} is both a guard and called"
        hint = "a guard returns a truth value, and a called hook tokens; rename one"
        raise Problem("duplicate-name", message, offset_of(name), hint)


def _check_last_kind(kind: Token, kinds: set[str], spec: Spec) -> None:
    if kind not in kinds:
        hint = suggest(kind, sorted(kinds)) or f"if a hook gives it, add `kinds {kind}`"
        raise Problem("unknown-kind", f"no rule has the kind {kind}", offset_of(kind), hint)
    if spec.newline and kind in ("INDENT", "DEDENT"):
        message = f"{kind} is made only once the token after it has been chosen"
        raise Problem("unknown-kind", message, offset_of(kind), f"test for {spec.newline}")


def unseen_kinds(rules: list[Rule], outline: Outline) -> Iterator[Pitfall]:
    """Those that `after` tests for in vain. A hook could give any kind, but hardly an error's."""
    seen = {"ERROR", *(rule.action.last_kind for rule in rules)}
    errors = {rule.kind for rule in rules if rule.action.error is not None} - seen
    has_calls = any(rule.action.call for rule in rules)
    for _, _, *kinds in _blocks(outline):
        for kind in kinds:
            if kind in errors:
                message = f"{kind} is never the last token, since an error's kind is ERROR"
                yield Pitfall("unseen-kind", message, offset_of(kind), "test for ERROR")
            elif kind not in seen and not has_calls:
                message = f"{kind} is never the last token that was not skipped"
                hint = "to test the text just before, use lookbehind, as in /(?<=\\s)/"
                yield Pitfall("unseen-kind", message, offset_of(kind), hint)
