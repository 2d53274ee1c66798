"""A spec from a flex file."""

import os
import re
from dataclasses import replace

from lexgen.errors.diagnostics import Problem, Source, reporting
from lexgen.importers import expressions as ex
from lexgen.importers import modes as common
from lexgen.importers.code import OPAQUE, Reach
from lexgen.importers.expressions import END
from lexgen.importers.flex.actions import Behaviour, behaviour_of, message_in
from lexgen.importers.flex.c_code import Program, statements
from lexgen.importers.flex.inclusive import with_includes
from lexgen.importers.flex.patterns import NeedsBytes
from lexgen.importers.flex.rules import RuleWriter, can_keep, hook_kinds, kinds_of
from lexgen.importers.flex.syntax import INITIAL, FlexFile, FlexRule
from lexgen.importers.modes import FINISHED, POP, Modes
from lexgen.importers.names import name_of, spec_name
from lexgen.importers.spec_text import CannotImport, Rule, SpecText, code_lines
from lexgen.importers.spelling import PatternWriter
from lexgen.patterns import tree
from lexgen.patterns.rules import MAIN, Action, Change
from lexgen.text.charset import ASCII, BYTES, NOTHING, UNICODE

_DO = "Do what these statements do. The rule has carried out the rest of its action."
_UNEXPECTED = "unexpected character"
_ALWAYS_RUN = ("YY_USER_INIT", "YY_USER_ACTION", "YY_INPUT", "YY_BREAK")


def _read(source: Source) -> tuple[Source, FlexFile]:
    """As text if that is possible, and otherwise with a character for each byte."""
    with reporting(source):
        try:
            return source, FlexFile(source.text, binary=False)
        except NeedsBytes:
            pass
    source = Source(source.name, source.text.encode().decode("latin-1"))
    with reporting(source):
        file = FlexFile(source.text, binary=True)
    return source, file


class _Importer:
    def __init__(self, source: Source, file: FlexFile, text: SpecText) -> None:
        self._source, self._file, self._text = source, file, text
        self._universe = BYTES if file.binary else UNICODE
        self._names = {
            c: spec_name(c, {MAIN, FINISHED}, file.is_inclusive) for c in file.is_inclusive
        }
        self._names |= {INITIAL: MAIN, "0": MAIN}
        self.inclusive = [self._names[c] for c, is_open in file.is_inclusive.items() if is_open]
        self._program = Program(file.code, "\n".join(rule.code for rule in file.rules))
        self._does = [behaviour_of(rule.code, self._names, self._program) for rule in file.rules]
        self._members: dict[str, list[int]] = {self._names[c]: [] for c in file.is_inclusive}
        for index, rule in enumerate(file.rules):
            for condition in rule.conditions:
                self._members[self._names[condition]].append(index)

    def modes(self) -> Modes:
        for index, (rule, does) in enumerate(zip(self._file.rules, self._does, strict=True)):
            if re.search(r"\bREJECT\b", self._program.with_callees(";".join(does.rest))):
                hint = "a guard can refuse a match, but runs no other action on it"
                raise Problem("unsupported", "a spec has nothing like REJECT", rule.offset, hint)
            if not self._is_exact(index):
                self._does[index] = Behaviour(
                    does.token, rest=[rule.code], reach=Reach.CONTROL, others=does.others
                )
            elif self._reports_bad_input(rule, does):
                self._does[index] = Behaviour(error=message_in(";".join(does.rest)) or _UNEXPECTED)
        outside, kinds = self._outside_code(), kinds_of(self._does)
        for name in filter(str.isidentifier, kinds):
            self._text.note_renaming(name, kinds[name])
        drafts, writer = self._drafts(outside), RuleWriter(kinds, self._universe)
        for rule, does, draft in zip(self._file.rules, self._does, drafts, strict=True):
            self._text.declare(hook_kinds(rule, does, kinds))
            sets_value = "yylval" in self._program.with_callees(";".join(does.rest))
            if sets_value and does.token in kinds and not draft.action.call:
                self._text.left_behind[kinds[does.token]] = None
        modes = {
            mode: self._rules(members, drafts, writer) for mode, members in self._members.items()
        }
        modes = _with_ends(
            modes, hooks_push="stack" in self._file.options and bool(self._text.hooks)
        )
        if self._program.macros.keys() & {"yyterminate", "YY_NULL"}:
            message = r"it is redefined; if the parser needs a token at the end, add END = /\Z/"
            self._text.note("yyterminate", message)
        outside = outside or ("" if self._text.hooks else self._unentered())
        if outside or common.needs_joining(modes):
            modes = common.with_hook_everywhere(modes, self._text, self._source.name, outside)
        return common.with_finished(modes, self._universe)

    def _reports_bad_input(self, rule: FlexRule, does: Behaviour) -> bool:
        """Whether a rule takes any character that is left, and does nothing but print.

        In another start condition, or for a run of characters, it may only be copying its text.
        So there it must print words of its own.
        """
        code, chars = ";".join(does.rest), ex.single_characters(rule.head)
        is_idle = does == Behaviour(rest=does.rest, reach=min(does.reach, Reach.STATE))
        prints = "ECHO" in does.rest or self._program.prints(code)
        has_words = re.search(r"(?<![%\\\w])[A-Za-z]{2}", " ".join(re.findall(OPAQUE, code)))
        signs = [has_words, INITIAL in rule.conditions, rule.head.facts.longest == 1]
        takes_most = 2 * len(chars & ASCII) > len(ASCII)
        return is_idle and prints and takes_most and sum(map(bool, signs)) >= 2

    def _unentered(self) -> str:
        """A start condition that has rules of its own shows that some code enters it."""
        entered = {MAIN, *(change.mode for does in self._does for change in does.changes)}
        own = {rule.conditions[0] for rule in self._file.rules if len(rule.conditions) == 1}
        unused = sorted(name for name in own if self._names[name] not in entered)
        return f"No rule enters {unused[0]}, so some other code must." if unused else ""

    def _rules(self, members: list[int], drafts: list[Rule], writer: RuleWriter) -> list[Rule]:
        rules, later, earlier = self._file.rules, [NOTHING], NOTHING
        found: list[Rule] = []
        for index in reversed(members[1:]):
            later.append(later[-1] | tree.first_characters(rules[index].head))
        for index in members:
            rule = rules[index]
            found += writer.rules(rule, self._does[index], drafts[index], earlier, later.pop())
            earlier |= (
                NOTHING if rule.tail or rule.at_line_start else ex.single_characters(rule.head)
            )
        return found

    def _modes_after(self, index: int) -> set[str]:
        changes = self._does[index].changes
        if changes:
            return {changes[-1].mode} if changes[-1].mode else set(self._members)
        return {mode for mode, members in self._members.items() if index in members}

    def _is_exact(self, index: int) -> bool:
        """Whether the statements that have been understood mean in a spec what they do in flex."""
        rules, rule, does = self._file.rules, self._file.rules[index], self._does[index]
        if rule.head is END:  # After it, flex runs the action for the end again, in the new mode.
            ahead = (at for mode in self._modes_after(index) for at in self._members[mode])
            is_last = not any(
                rules[at].head is END
                and at != index
                and (self._does[at].token or not self._does[at].stops)
                for at in ahead
            )
            return not (does.more or does.less is not None) and (does.stops or is_last)
        if does.less is not None:
            joined = (self._modes_after(at) for at, other in enumerate(self._does) if other.more)
            counts_pieces = does.less >= 0 and any(
                index in self._members[m] for modes in joined for m in modes
            )
            # flex takes ^ from the last character that was matched, and not from the last one kept.
            ahead = (at for mode in self._modes_after(index) for at in self._members[mode])
            has_line_end = any(
                isinstance(n, tree.Chars) and 10 in n.chars for n in tree.walk([rule.head])
            )
            moves_start = (has_line_end or not does.less) and any(
                rules[at].at_line_start for at in ahead
            )
            if counts_pieces or moves_start or not can_keep(rule, does, self._file.binary):
                return False
        return not (does.more and (does.token or does.stops))

    def _outside_code(self) -> str:
        """That which may change any token, though no action calls it."""
        program = self._program
        found: list[str] = []
        for name in (name for name in _ALWAYS_RUN if name in program.macros):
            bodies = [body for _, body in program.macros[name]]
            is_usual = name == "YY_BREAK" and {body.strip(" ;") for body in bodies} == {"break"}
            is_harmless = "USER" in name and max(map(self._reach, bodies)) <= Reach.STATE
            if not (is_usual or is_harmless):
                found += (f"#define {name} {body}" for body in bodies)
        found += [self._file.entry_code] * (self._reach(self._file.entry_code) > Reach.STATE)
        options = self._file.options
        wrap = r"\w+wrap" if "prefix" in options else "yywrap"
        for name in () if "noyywrap" in options else [*program.functions, *program.macros]:
            if re.fullmatch(wrap, name) and program.may_wrap(name):
                found.append(
                    f"{name}() {program.functions.get(name) or program.macros[name][0][1]}"
                )
        actions = program.with_callees(";".join([*(r.code for r in self._file.rules), *found]))
        for name, body in program.functions.items():
            enters = set(re.findall(r"\b(?:BEGIN|yy_push_state)\b\W*(\w+)", body)) - {INITIAL, "0"}
            if enters and not re.search(rf"\b{name}\b", actions):
                found.append(f"{name}() {body}")
        return "\n".join(found)

    def _reach(self, code: str) -> Reach:
        return max(map(self._program.reach, statements(code)), default=Reach.VALUE)

    def _drafts(self, outside: str) -> list[Rule]:
        """A variable can change tokens only through code that needs a hook."""
        unknown = [outside, *(";".join(d.rest) for d in self._does if d.reach > Reach.STATE)]
        words = set(re.findall(r"\w+", self._program.with_callees(";".join(unknown))))
        words = {word for word in words if not word.startswith("yy") and not word.isdecimal()}
        drafts = []
        for rule, does in zip(self._file.rules, self._does, strict=True):
            code = "\n".join(
                s if s.endswith(("}", ";")) else f"{s};" for s in map(str.strip, does.rest)
            )
            places = (
                place for place in self._program.assigned(code) if not place.startswith("yyl")
            )
            is_read = not words.isdisjoint(re.findall(r"\w+", " ".join(places)))
            source, hook = f"line {self._source.span(rule.offset).line}", None
            if does.reach > Reach.STATE or (
                any(unknown) and (does.reach == Reach.STATE or is_read)
            ):
                hook = self._text.hook(_hook_name(rule, does), source, _DO, code)
            drafts.append(Rule(source, END, Action("", call=hook), code_lines(code)))
        return drafts


def _hook_name(rule: FlexRule, does: Behaviour) -> str:
    first = ex.parts_of(next(iter(ex.options_of(rule.head)), END))[:1]
    names = [part.name for part in first if isinstance(part, ex.Named)]
    names += (token for token in [does.token] if token and token.isidentifier())
    names += (
        name_of(text) for option in ex.options_of(rule.head)[:1] if (text := tree.only_text(option))
    )
    subject = (
        "end"
        if rule.head is END
        else next(iter([*names, *filter(str.isidentifier, does.others)]), "match")
    )
    is_own = len(rule.conditions) == 1 and rule.conditions != [INITIAL]
    return f"on_{rule.conditions[0]}_{subject}" if is_own else f"on_{subject}"


def _with_ends(modes: Modes, hooks_push: bool) -> Modes:
    """At the end of the input, flex runs the action of the top mode alone, whatever lies below."""

    def action_at_end(rules: list[Rule]) -> Rule | None:
        ends = (rule for rule in rules if rule.pattern is END)
        return next((r for r in ends if not r.action.skip or r.action.call), None)

    ends = {mode: action_at_end(rules) for mode, rules in modes.items()}
    is_uniform = (
        len(
            {
                rule and rule.action
                for rule in ends.values()
                if not rule or rule.action.error is None
            }
        )
        < 2
    )
    pushed = set(modes) if hooks_push else common.above_others(modes)
    bottom = set(modes) if hooks_push else common.at_the_bottom(modes)
    bottom_fails = any(
        (rule := ends.get(mode)) and rule.action.error is not None for mode in bottom
    )
    leaving = (POP, Change("goto", FINISHED))
    found = {}
    for mode, rules in modes.items():
        last = (
            [rule._replace(action=replace(rule.action, changes=()))] if (rule := ends[mode]) else []
        )
        if mode in pushed and not (rule and rule.action.error is not None):
            if is_uniform and not bottom_fails:
                last.append(common.closer())
            elif rule is None:
                last = [common.closer(leaving[1])]
            elif mode not in bottom:
                last = [rule._replace(action=replace(rule.action, changes=leaving))]
        found[mode] = [*(other for other in rules if other.pattern is not END), *last]
    return found


def from_flex(source: Source) -> SpecText:
    source, file = _read(source)
    if not file.rules:
        raise CannotImport(f"{source.name} has no rules")
    text = SpecText(os.path.basename(source.name), *["bytes"] * file.binary)
    if file.binary:
        text.note("bytes", "the patterns tell bytes above 127 apart, so this spec scans bytes")
    with reporting(source):
        importer = _Importer(source, file, text)
        modes = importer.modes()
    patterns = PatternWriter(file.binary)
    spelt = {rule.pattern: patterns.pattern(rule.pattern) for own in modes.values() for rule in own}
    for name in sorted(patterns.fragments, key=lambda name: (file.places[name], name)):
        text.add(f"let {name} = {patterns.fragments[name]}", name)
    if patterns.fragments:
        text.add("")
    # A rule that has been built for each of several modes is then one object.
    known: dict[object, Rule] = {}
    modes = {
        mode: [
            known.setdefault((rule._replace(pattern=END), spelt[rule.pattern]), rule)
            for rule in own
        ]
        for mode, own in modes.items()
    }
    for mode, members in with_includes(modes, importer.inclusive).items():
        with text.mode(mode):
            for member in members:
                if isinstance(member, str):
                    text.add(f"include {member}")
                else:
                    text.write_rule(
                        member.source, spelt[member.pattern], member.action, member.comments
                    )
    return text
