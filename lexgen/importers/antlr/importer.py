"""A spec from an ANTLR 4 grammar."""

import os
from collections.abc import Iterator

from lark import Token

from lexgen.automata.dfa import reachable_from
from lexgen.errors.diagnostics import Problem, Source, reporting, suggest
from lexgen.importers import expressions as ex
from lexgen.importers import modes as common
from lexgen.importers.antlr import code, commands
from lexgen.importers.antlr.recursion import Definitions
from lexgen.importers.antlr.rules import ModeWriter
from lexgen.importers.antlr.syntax import DEFAULT_MODE, Grammar, LexerRule, literal_of, read_grammar
from lexgen.importers.expressions import END, NEVER
from lexgen.importers.modes import Modes
from lexgen.importers.names import spec_name, unnamed_kinds
from lexgen.importers.spec_text import CannotImport, Rule, SpecText
from lexgen.importers.spelling import PatternWriter
from lexgen.patterns import tree
from lexgen.patterns.rules import MAIN
from lexgen.storage import files, sources
from lexgen.text.charset import UNICODE

_NOT_AT_THE_END = tree.Lookaround(tree.Chars(UNICODE), False, 0)


def _with_imports(source: Source, seen: set[str], is_caseless: bool | None = None) -> Grammar:
    """A grammar's own rules come first, and hide imported ones of the same name."""
    grammar = read_grammar(source, is_caseless)
    seen.add(os.path.realpath(source.name))
    for name in grammar.imports:
        path = os.path.join(os.path.dirname(source.name), f"{name}.g4")
        if not os.path.isfile(path):
            with reporting(source):
                hint = "put it beside this one"
                raise Problem("bad-include", f"there is no file {path}", name.start_pos or 0, hint)
        if os.path.realpath(path) not in seen:
            text = files.decode(path, sources.read_bytes(path))
            other, defined = (
                _with_imports(text, seen, grammar.is_caseless),
                {r.name for r in grammar.rules},
            )
            grammar.rules += (rule for rule in other.rules if rule.name not in defined)
            grammar.literals |= {
                k: v for k, v in other.literals.items() if k not in grammar.literals
            }
            grammar.modes += (mode for mode in other.modes if mode not in grammar.modes)
            grammar.members += other.members
            grammar.tokens += other.tokens
    return grammar


def _with_literals(grammar: Grammar, source: Source) -> list[LexerRule]:
    """A literal of the parser that no rule defines gets a rule, ahead of all others."""
    defined = {rule.literal for rule in grammar.rules if rule.mode}
    texts = (text for own in grammar.literals.values() for text in own if text not in defined)
    kinds = unnamed_kinds(filter(None, texts), [*(r.name for r in grammar.rules), *grammar.tokens])
    own = [
        LexerRule(
            Token("NAME", kind, 0), DEFAULT_MODE, literal_of(text, grammar.is_caseless), source
        )
        for text, kind in kinds.items()
    ]
    return [*own, *grammar.rules]


def _with_empty_matches(modes: Modes, may_be_pending: set[str]) -> Modes:
    """ANTLR takes an empty match of the first rule that has one, but not at the end of the input.

    Where that would not move on, or a spec cannot say it, it is left out, and so is an error.
    """

    def first_empty(mode: str) -> Rule | None:
        rules = (r for r in modes.get(mode, ()) if not r.pattern.facts.shortest)
        return next((r for r in rules if not tree.is_empty_only_at_end(r.pattern)), None)

    def only_goes(rule: Rule | None) -> list[str]:
        changes = rule.action.changes if rule and not rule.action.more else ()
        return [changes[-1].mode] if {change.word for change in changes} == {"goto"} else []

    def moves_on(rule: Rule, mode: str) -> bool:
        ahead = reachable_from(only_goes(rule), lambda other: only_goes(first_empty(other)))
        return not rule.action.asks and (rule.action.leaves or bool(ahead and mode not in ahead))

    def fitted(rule: Rule, mode: str) -> Iterator[Rule]:
        pattern, action = rule.pattern, rule.action
        if pattern.facts.shortest:
            yield rule
        elif rule is first_empty(mode) and moves_on(rule, mode):
            is_seen = not action.skip or action.call
            yield rule._replace(
                pattern=ex.series([_NOT_AT_THE_END, pattern]) if is_seen else pattern
            )
        else:
            yield rule._replace(pattern=ex.without_empty(pattern))
            if mode in may_be_pending and action.leaves and not action.asks:
                yield rule._replace(pattern=END)  # It ends the text that is pending.

    return {
        mode: [new for rule in rules for new in fitted(rule, mode) if new.pattern is not NEVER]
        for mode, rules in modes.items()
    }


def _modes(
    grammar: Grammar, rules: list[LexerRule], definitions: Definitions, text: SpecText
) -> Modes:
    kinds = {str(rule.name): spec_name(rule.name, {"ERROR"}, definitions.written) for rule in rules}
    listed = list(dict.fromkeys([DEFAULT_MODE, *grammar.modes]))
    names = {mode: spec_name(mode, {MAIN, common.FINISHED}, listed) for mode in listed}
    names[DEFAULT_MODE] = MAIN
    numbered = names | {str(number): names[mode] for number, mode in enumerate(listed)}
    read = {rule.name: commands.read_commands(rule, kinds, numbered) for rule in rules if rule.mode}
    for name in read:
        text.note_renaming(name, kinds[name])
    helpers: Modes = {}
    writer = ModeWriter(definitions, text, helpers)
    modes = {
        names[mode]: writer.rules([(r, read[r.name][0]) for r in rules if r.mode == mode])
        for mode in listed
    }
    modes |= helpers
    hidden = {str(name): is_hidden for name, (_, is_hidden) in read.items()}
    pending = commands.pending_text(modes, hidden)
    modes = commands.with_carried_channels(modes, hidden, pending)
    between_tokens = {mode for mode, left in pending if left is None}
    modes = _with_empty_matches(modes, {mode for mode, _ in pending} - between_tokens)
    hooks_push = grammar.modes and any(not hook.is_guard for hook in text.hooks.values())
    pushed = set(modes) if hooks_push else common.above_others(modes) & modes.keys()
    for mode in pushed & between_tokens:
        modes[mode].append(common.closer())
    return common.with_finished(modes, UNICODE)


def _outside_code(grammar: Grammar) -> str:
    """That which may change any token, though no rule calls it."""
    base = grammar.options.get("superClass") if grammar.kind == "lexer" else None
    members = (f"@members {block}" for block in grammar.members if code.steers(block))
    return "\n".join([*([f"superClass = {base};"] if base else []), *members])


def _write(modes: Modes, rules: list[LexerRule], definitions: Definitions, text: SpecText) -> None:
    """A fragment stands where its rule stood. One that only regexes hold is left out."""
    patterns = PatternWriter()
    spelt = {rule: patterns.pattern(rule.pattern) for own in modes.values() for rule in own}
    places = {str(rule.name): place for place, rule in enumerate(rules)}
    waiting = sorted(patterns.fragments, key=lambda name: -places[definitions.origins[name]])
    for mode, own in modes.items():
        with text.mode(mode):
            for rule in own:
                while waiting and places[definitions.origins[waiting[-1]]] <= places.get(
                    rule.source, -1
                ):
                    name = waiting.pop()
                    text.add(f"let {name} = {patterns.fragments[name]}", definitions.origins[name])
                is_named = patterns.fragments.get(rule.source) == spelt[rule]
                pattern = rule.source if is_named else spelt[rule]
                text.write_rule(rule.source, pattern, rule.action, rule.comments)
    for name in reversed(waiting):
        text.add(f"let {name} = {patterns.fragments[name]}", definitions.origins[name])


def from_antlr(source: Source) -> SpecText:
    grammar, name = _with_imports(source, set()), os.path.basename(source.name)
    rules = _with_literals(grammar, source)
    if grammar.kind == "parser" or not any(rule.mode for rule in rules):
        lexer = grammar.options.get("tokenVocab")
        raise CannotImport(f"{name} has no lexer rules" + (f"; import {lexer}.g4" if lexer else ""))
    written = {str(rule.name): rule.pattern for rule in rules}
    for rule in rules:
        for used in (used for used in rule.uses if used not in written):
            hint = suggest(used, written) or "define it, or import its grammar"
            raise rule.refusal("unknown-fragment", f"no rule is named {used}", used, hint)
    text, definitions = SpecText(name), Definitions(written)
    modes = _modes(grammar, rules, definitions, text)
    if (outside := _outside_code(grammar)) or common.needs_joining(modes):
        modes = common.with_hook_everywhere(modes, text, name, outside)
    if text.hooks:
        text.declare(spec_name(kind, {"ERROR"}, written) for kind in grammar.tokens)
    _write(modes, rules, definitions, text)
    return text
