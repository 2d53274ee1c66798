"""A spec from a flex file."""

import os

from lexgen.errors.diagnostics import Source, reporting
from lexgen.importers import expressions as ex
from lexgen.importers.expressions import Definitions, Expression, Facts
from lexgen.importers.flex.actions import behaviour_of
from lexgen.importers.flex.patterns import NeedsBytes
from lexgen.importers.flex.syntax import INITIAL, FlexFile, FlexRule
from lexgen.importers.modes import Rule, as_spec_needs, net_changes
from lexgen.importers.spec_text import CannotImport, SpecText, name_of, spec_name
from lexgen.importers.spelling import Speller
from lexgen.patterns.rules import MAIN, Action
from lexgen.text.charset import BYTES, NOTHING, UNICODE, CharSet
from lexgen.text.quoting import clip, listing

_TRAILING = "in flex the trailing context counts toward this match's length, and here it does not"


def _read(source: Source) -> tuple[Source, FlexFile, bool]:
    """As text if that is possible, and otherwise with a character for each byte."""
    with reporting(source):
        try:
            return source, FlexFile(source.text, binary=False), False
        except NeedsBytes:
            pass
    source = Source(source.name, source.text.encode().decode("latin-1"))
    with reporting(source):
        file = FlexFile(source.text, binary=True)
    return source, file, True


def _rule(rule: FlexRule, modes: dict[str, str], source: Source, facts: Facts) -> Rule:
    does, pattern = behaviour_of(rule.code, modes), rule.pattern
    notes = [f"this code is not carried over: {clip('; '.join(does.rest), 160)}"] * bool(does.rest)
    if any(isinstance(part, ex.Ahead) for part in ex.parts_of(pattern)):
        notes.append(_TRAILING)
    elif pattern != ex.END:  # In flex an empty match never wins, since any character is longer.
        pattern = facts.without_empty(pattern)
    if does.stops and pattern != ex.END:
        notes.append("flex ends the scan here, and this goes on")
    if does.more and does.kind is not None:
        notes.append("flex also keeps this token's text in front of the next one's")
    more = does.more and does.kind is None and pattern != ex.END
    if does.kind == "":
        kind = name_of(pattern.text) if isinstance(pattern, ex.Text) else "CHARACTER"
    elif does.kind is None and not more:
        kind = pattern.name.upper() if isinstance(pattern, ex.Name) else "IGNORED"
    else:
        kind = does.kind or "PIECE"
    if (name := spec_name(kind, {"ERROR"}, ())) != kind and does.kind:
        notes.append(f"a spec cannot have the name {kind}, so it is {name} here")
    action = Action(name, does.kind is None and not more, net_changes(does.changes), more)
    if pattern == ex.END and action.skip and not action.changes:
        pattern = ex.NEVER  # Scanning ends there in any case.
    return Rule(f"line {source.span(rule.offset).line}", pattern, action, tuple(notes))


def _single_chars(node: Expression, definitions: Definitions, universe: CharSet) -> CharSet:
    """Some of the characters that a pattern matches on their own."""
    match node:
        case ex.Text(text) if len(text) == 1:
            return CharSet.of(text)
        case ex.Class(chars, _, is_negated):
            return universe - chars if is_negated else chars
        case ex.Name(name):
            return _single_chars(definitions[name], definitions, universe)
        case ex.Repeat(body, 0 | 1):
            return _single_chars(body, definitions, universe)
        case ex.Choice(options):
            return CharSet.union(_single_chars(option, definitions, universe) for option in options)
        case ex.Series((first, *rest)) if all(getattr(part, "least", 1) == 0 for part in rest):
            return _single_chars(first, definitions, universe)
    return NOTHING


def _by_mode(file: FlexFile, names: dict[str, str], source: Source) -> dict[str, list[Rule]]:
    modes: dict[str, list[Rule]] = {names[condition]: [] for condition in file.is_inclusive}
    ended: set[str] = set()
    facts = Facts(file.definitions)
    for found in file.rules:
        conditions = found.conditions or [c for c, is_open in file.is_inclusive.items() if is_open]
        if found.pattern == ex.END:  # With no condition, it is for all that have no such rule yet.
            conditions = [c for c in found.conditions or file.is_inclusive if c not in ended]
            ended.update(conditions)
        rule = _rule(found, names, source, facts)
        for condition in (
            dict.fromkeys(conditions) if rule.pattern != ex.NEVER or rule.notes else ()
        ):
            modes[names[condition]].append(rule)
    return modes


def from_flex(source: Source) -> SpecText:
    source, file, binary = _read(source)
    if not file.rules:
        raise CannotImport(f"{source.name} has no rules")
    text = SpecText(os.path.basename(source.name), *["bytes"] * binary)
    if binary:
        text.note("bytes", "the patterns tell bytes above 127 apart, so this spec scans bytes")
    if code := " ".join(" ".join(file.code).split()):
        text.note("outside the rules", f"this code is not carried over: {clip(code, 160)}")
    if "lex-compat" in file.options and file.definitions:
        text.note("lex-compat", "a definition counts as in parentheses here, and there it does not")
    modes = {name: spec_name(name, {MAIN}, file.is_inclusive) for name in file.is_inclusive}
    rules = _by_mode(file, modes | {INITIAL: MAIN, "0": MAIN}, source)
    _note_default_rule(text, file, rules, BYTES if binary else UNICODE)
    names = {name: spec_name(name, (), file.places) for name in file.definitions}
    speller = Speller(file.definitions, names, binary)
    rules = as_spec_needs(rules, speller.facts)
    fragments = speller.fragments(rule.pattern for own in rules.values() for rule in own)
    for name in sorted(fragments, key=lambda name: (file.places[name], name)):
        text.add(f"let {names[name]} = {fragments[name]}")
    if fragments:
        text.add("")
    for mode, own in rules.items():
        with text.mode(mode):
            _write_mode(text, speller, own, rules[MAIN] if mode != MAIN else [])
    return text


def _note_default_rule(
    text: SpecText, file: FlexFile, modes: dict[str, list[Rule]], universe: CharSet
) -> None:
    def taken(rules: list[Rule]) -> CharSet:
        return CharSet.union(_single_chars(r.pattern, file.definitions, universe) for r in rules)

    open_modes = [mode for mode, rules in modes.items() if not universe <= taken(rules)]
    if open_modes and "nodefault" not in file.options:
        message = "flex copies unmatched text to its output, and here that is an error"
        text.note(clip(listing(open_modes, "and"), 200), message)


def _write_mode(text: SpecText, speller: Speller, rules: list[Rule], main: list[Rule]) -> None:
    at = 0
    while at < len(rules):
        if main[1:] and rules[at : at + len(main)] == main:
            text.add(f"include {MAIN}")
            at += len(main)
        else:
            text.write_rule(rules[at], speller.pattern(rules[at].pattern))
            at += 1
