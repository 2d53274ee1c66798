"""A spec from an ANTLR 4 grammar."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from lexgen.automata.dfa import reachable_from
from lexgen.errors.diagnostics import Problem, Source, SpecError, reporting, suggest
from lexgen.importers import expressions as ex
from lexgen.importers.antlr import recursion
from lexgen.importers.antlr.syntax import DEFAULT_MODE, Branch, Grammar, LexerRule, read_grammar
from lexgen.importers.expressions import Expression, Name
from lexgen.importers.modes import Rule, as_spec_needs, net_changes
from lexgen.importers.spec_text import CannotImport, SpecText, spec_name, unnamed_kinds
from lexgen.importers.spelling import Speller
from lexgen.patterns.rules import MAIN, Action, Change
from lexgen.storage import files, sources

_CHANGES = {"pushMode": "push", "mode": "goto"}
_MOST_VARIANTS = 16


def _with_imports(source: Source, seen: set[str], is_caseless: bool = False) -> Grammar:
    """A grammar's own rules come first, and hide imported ones of the same name."""
    grammar = read_grammar(source, is_caseless)
    is_caseless |= grammar.options.get("caseInsensitive") == "true"
    seen.add(os.path.realpath(source.name))
    for name in grammar.imports:
        path = os.path.join(os.path.dirname(source.name), f"{name}.g4")
        if not os.path.isfile(path):
            with reporting(source):
                hint = "put it beside this one"
                raise Problem("bad-include", f"there is no file {path}", name.start_pos or 0, hint)
        if os.path.realpath(path) not in seen:
            other = _with_imports(files.decode(path, sources.read_bytes(path)), seen, is_caseless)
            defined = {rule.name for rule in grammar.rules}
            grammar.rules += (rule for rule in other.rules if rule.name not in defined)
            grammar.literals |= {
                k: v for k, v in other.literals.items() if k not in grammar.literals
            }
            grammar.modes += other.modes
            grammar.has_code |= other.has_code
    return grammar


def _with_literals(grammar: Grammar, source: Source) -> list[LexerRule]:
    """A literal of the parser that no rule defines gets a rule, ahead of all others."""
    tokens = (rule.pattern for rule in grammar.rules if rule.mode)
    defined = {pattern.text for pattern in tokens if isinstance(pattern, ex.Text)}
    texts = (
        text for own in grammar.literals.values() for text in own if text and text not in defined
    )
    is_caseless = grammar.options.get("caseInsensitive") == "true"
    own = [
        LexerRule(kind, DEFAULT_MODE, [Branch(ex.Text(text, is_caseless), ())], [], [], source)
        for text, kind in unnamed_kinds(texts, (rule.name for rule in grammar.rules)).items()
    ]
    return [*own, *grammar.rules]


def _refusal(rule: LexerRule, code: str, message: str, offset: int | None, hint: str) -> SpecError:
    return SpecError(
        [rule.source.diagnostic("error", code, message, offset or 0, hint)], rule.source
    )


class _Importer:
    def __init__(self, grammar: Grammar, source: Source) -> None:
        self._rules = _with_literals(grammar, source)
        self._definitions = {r.name: recursion.as_loop(r.name, r.pattern) for r in self._rules}
        for rule in self._rules:
            for name in (name for name in rule.uses if name not in self._definitions):
                hint = suggest(name, self._definitions) or "define it, or import its grammar"
                raise _refusal(
                    rule, "unknown-fragment", f"no rule is named {name}", name.start_pos, hint
                )
        self._names = {
            name: spec_name(name, {"ERROR"}, self._definitions) for name in self._definitions
        }
        self._modes = {DEFAULT_MODE: MAIN, "0": MAIN}
        self._modes |= {
            m: spec_name(m, {MAIN}, grammar.modes) for m in grammar.modes if m != DEFAULT_MODE
        }
        self._speller = Speller(self._definitions, self._names)
        self._facts = self._speller.facts
        self._helpers: dict[str, list[str]] = {rule.name: [] for rule in self._rules}
        self._unrolled: dict[str, int] = {}
        self._members: dict[str, list[Rule]] = {mode: [] for mode in self._modes.values()}

    def write(self, text: SpecText) -> None:
        cycles = recursion.cycles(self._definitions)
        finder = recursion.Nests(dict(self._definitions), cycles)
        nests = {rule.name: finder.options(rule.name) for rule in self._rules if rule.mode}
        named = {name: ex.names_in(pattern) for name, pattern in self._definitions.items()}
        for name in sorted(cycles, key=lambda name: len(reachable_from([name], named.__getitem__))):
            if name not in self._unrolled:
                depth, copies = recursion.unroll(cycles[name], self._definitions)
                self._unrolled |= dict.fromkeys(cycles[name], depth)
                self._helpers |= copies
        for rule in (rule for rule in self._rules if rule.mode):
            members = self._members[self._modes[str(rule.mode)]]
            members += self._plain(rule) if not nests[rule.name] else ()
            for option in nests[rule.name]:
                if isinstance(option, recursion.Nest):
                    members += self._nesting(rule, option)
                else:
                    members.append(Rule(rule.name, option, self._action(rule, rule.branches[-1])))
        modes = as_spec_needs(self._members, self._facts)
        self._write(
            text, modes, self._notes(nests, named), {n for own in named.values() for n in own}
        )

    def _write(
        self,
        text: SpecText,
        modes: dict[str, list[Rule]],
        notes: dict[str, list[str]],
        named: set[str],
    ) -> None:
        """A fragment that is only written out inside regexes is left out."""
        spare = (r.name for r in self._rules if not r.mode and r.name not in named)
        fragments = self._speller.fragments(
            [rule.pattern for own in modes.values() for rule in own], spare
        )
        # A fragment stands where it stood, in the mode of the rule before it.
        homes = accumulate(
            (r.mode for r in self._rules), lambda last, own: own or last, initial=DEFAULT_MODE
        )
        placed = list(zip(self._rules, list(homes)[1:], strict=True))
        for mode, rules in modes.items():
            left = deque(rules)
            with text.mode(mode):
                for name in (r.name for r, home in placed if self._modes[str(home)] == mode):
                    for note in notes[name]:
                        text.note(name, note)
                    for own in (own for own in (name, *self._helpers[name]) if own in fragments):
                        text.add(f"let {self._names.get(own, own)} = {fragments[own]}")
                    while left and left[0].source == name:
                        is_named = name in fragments and left[0].pattern == self._definitions[name]
                        pattern = Name(name) if is_named else left[0].pattern
                        text.write_rule(left.popleft(), self._speller.pattern(pattern))
                for rule in left:
                    text.write_rule(rule, self._speller.pattern(rule.pattern))

    def _notes(
        self, nests: dict[str, list[Expression | recursion.Nest]], named: dict[str, list[str]]
    ) -> dict[str, list[str]]:
        flat = [name for name, options in nests.items() if not options]
        plain = (o for own in nests.values() for o in own if not isinstance(o, recursion.Nest))
        flat += (name for option in plain for name in ex.names_in(option))
        notes = {rule.name: list(rule.notes) for rule in self._rules}
        for name in reachable_from(flat, named.__getitem__) & self._unrolled.keys():
            depth = self._unrolled[name]
            notes[name].append(
                f"its recursion is followed only {depth} deep; a mode has no such limit"
            )
        for name in (name for name in notes if self._names[name] != name):
            notes[name].append(f"a spec cannot have this name, so it is {self._names[name]} here")
        return notes

    def _action(self, rule: LexerRule, branch: Branch) -> Action:
        action, changes, is_hidden = Action(self._names[rule.name]), [], False
        for token, argument in branch.commands:
            word = token[0].lower() + token[1:]
            if word in ("skip", "more") and not argument:
                action = replace(action, skip=word == "skip", more=word == "more")
            elif word == "type" and argument:
                action = Action(self._names.get(argument) or spec_name(argument, {"ERROR"}, ()))
            elif word == "channel" and argument:
                is_hidden = argument not in ("0", "DEFAULT_TOKEN_CHANNEL")
            elif word == "popMode" and not argument:
                changes.append(Change("pop"))
            elif word in _CHANGES and argument in self._modes:
                changes.append(Change(_CHANGES[word], self._modes[argument]))
            elif word in _CHANGES and argument:
                hint = suggest(argument, self._modes) or f"define it with `mode {argument};`"
                raise _refusal(
                    rule, "unknown-mode", f"no mode is named {argument}", argument.start_pos, hint
                )
            else:
                hint = "the commands are skip, more, popMode, type, channel, mode and pushMode"
                raise _refusal(
                    rule, "bad-action", f"{word} is no command of this form", token.start_pos, hint
                )
        return replace(action, skip=action.skip or is_hidden, changes=net_changes(changes))

    def _plain(self, rule: LexerRule) -> Iterator[Rule]:
        branches = rule.branches
        if not any(branch.commands for branch in branches[:-1]):
            branches = [Branch(self._definitions[rule.name], branches[-1].commands)]
        for branch in branches:
            for pattern in self._by_laziness(branch.pattern):
                yield Rule(rule.name, pattern, self._action(rule, branch))

    def _by_laziness(self, pattern: Expression) -> list[Expression]:
        """In a spec, a match of a rule with a lazy repeat ends all of that rule's later options.

        In ANTLR it ends only those that have reached such a repeat. So each way to reach one gets
        a rule of its own, and so do all the options that reach none.
        """
        groups: dict[Expression | None, list[Expression]] = {}
        for variant in self._variants(pattern):
            parts = ex.parts_of(variant)
            first = next((at for at, part in enumerate(parts) if self._facts.is_lazy(part)), None)
            is_there = first is not None and getattr(parts[first], "is_lazy", False)
            lead = None if first is None else ex.Series(parts[: first + (not is_there)])
            groups.setdefault(lead, []).append(variant)
        return [pattern] if len(groups) < 2 else list(map(ex.choice, groups.values()))

    def _variants(self, node: Expression) -> list[Expression]:
        """The options of the first choice that leads to a lazy repeat, each with all around it."""
        parts = ex.parts_of(node)
        for at, part in enumerate(parts):
            if not self._facts.is_lazy(part):
                continue
            if isinstance(part, Name) and part.name in self._unrolled:
                break
            inner = self._definitions[part.name] if isinstance(part, Name) else part
            options = (
                self._variants(inner)
                if inner != part
                else [v for o in ex.options_of(part) if o != part for v in self._variants(o)]
            )
            if 1 < len(options) <= _MOST_VARIANTS:
                return [ex.series([*parts[:at], option, *parts[at + 1 :]]) for option in options]
            break
        return [node]

    def _nesting(self, rule: LexerRule, nest: recursion.Nest) -> list[Rule]:
        """One rule takes a text with nothing nested in it. Otherwise two modes count the depth."""
        opener, inner_opener, filler, closer = nest
        action, kind = self._action(rule, rule.branches[-1]), self._names[rule.name]
        taken = {*self._definitions, *self._members}
        text, outer, inner = (
            spec_name(f"{kind}_{end}", taken, taken) for end in ("TEXT", "outer", "inner")
        )
        stop = ex.Ahead(ex.choice([inner_opener, closer]), is_negated=True)
        self._definitions[text] = ex.repeat(ex.series([stop, filler]), 0, None)
        self._helpers[rule.name] = [*self._helpers[rule.name], text]
        deeper, closing = ex.series([Name(text), inner_opener]), ex.series([Name(text), closer])
        pop, push = Change("pop"), Change("push", inner)

        def piece(pattern: Expression, *changes: Change) -> Rule:
            return Rule(rule.name, pattern, Action(kind, more=True, changes=changes))

        last = Rule(rule.name, closing, replace(action, changes=(pop, *action.changes)))
        self._members[outer] = [piece(deeper, push), last]
        self._members[inner] = [piece(deeper, push), piece(closing, pop)]
        whole = Rule(rule.name, ex.series([opener, closing]), action)
        return [whole, piece(ex.series([opener, deeper]), Change("push", outer), push)]


def from_antlr(source: Source) -> SpecText:
    grammar, name = _with_imports(source, set()), os.path.basename(source.name)
    if grammar.kind == "parser" or not (
        any(r.mode for r in grammar.rules) or any(grammar.literals.values())
    ):
        lexer = grammar.options.get("tokenVocab")
        raise CannotImport(f"{name} has no lexer rules" + (f"; import {lexer}.g4" if lexer else ""))
    text = SpecText(name)
    if grammar.kind == "lexer" and (base := grammar.options.get("superClass")):
        text.note(base, "the code of this superclass is not carried over")
    if grammar.has_code and (grammar.kind == "lexer" or any(rule.notes for rule in grammar.rules)):
        text.note("@members", "this code is not carried over")
    _Importer(grammar, source).write(text)
    return text
