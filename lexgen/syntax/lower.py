"""From the text of a spec to its rules and modes."""

from collections import Counter
from collections.abc import Iterator

from lark import Token

from lexgen import limits
from lexgen.errors.diagnostics import Problem, Report, Source, reporting, suggest
from lexgen.patterns.rules import Action, Mode, Pitfall, Rule, Spec
from lexgen.patterns.tree import Pattern
from lexgen.syntax import pitfalls
from lexgen.syntax.actions import check_mode, lower_actions
from lexgen.syntax.dependence import in_dependency_order
from lexgen.syntax.expressions import BROKEN, Lowering, references
from lexgen.syntax.guards import check_guards, guarded, unseen_kinds
from lexgen.syntax.includes import check_size
from lexgen.syntax.lazy_fragments import LazyFragments
from lexgen.syntax.outline import Outline, check_name, parts_of, read_outline
from lexgen.syntax.statements import Statement, literal_of, offset_of
from lexgen.syntax.validation import check_empty_gotos, check_rule, no_rules, not_in_recognizer
from lexgen.text import unicode
from lexgen.text.quoting import clip, quote

Member = int | str  # Of a mode: a rule's index, or the name of an included mode.


def read_spec(source: Source, reads_files: bool = False) -> Spec:
    """Raises SpecError with every error that can be found without building an automaton.

    Unless it `reads_files`, the spec may include only bundled ones.
    """
    with reporting(source) as report:
        check_size(len(source.text.encode(errors="replace")), 0)
        outline = read_outline(report, reads_files)
        spec = _lower(outline, report)
        with report.collecting():
            check_guards(spec, outline, report)
        with report.collecting():
            check_empty_gotos(spec)
        for rule in spec.rules:
            with report.collecting():
                check_rule(rule, spec)
        report.raise_errors()
        if not spec.rules:
            raise no_rules()
    return spec


def _lower(outline: Outline, report: Report) -> Spec:
    lowering = _lower_fragments(outline, report)
    rules: list[Rule] = []
    keywords: list[Rule] = []
    written: list[tuple[Rule, Statement]] = []
    members: dict[str, list[Member]] = {name: [] for name in outline.modes}
    lowered: dict[int, range] = {}  # By offset. A file may be included in several modes.
    for home, statement in outline.members:
        word, first = statement.tokens[0].type, len(rules)
        guards = outline.guards[statement.offset]
        if statement.offset in lowered and word != "INCLUDE":
            members[home] += lowered[statement.offset]
            continue
        with report.collecting():
            if word == "INCLUDE":
                members[home].append(check_mode(statement.tokens[1], outline.modes))
            elif word == "KEYWORDS":
                found = _keywords(statement, home, lowering, outline, report)
                rules += (guarded(rule, guards) for rule in found)
                keywords += rules[first:]
            else:
                rules.append(guarded(_rule(statement, home, lowering, outline), guards))
                written.append((rules[-1], statement))
        members[home] += lowered.setdefault(statement.offset, range(first, len(rules)))
    _check_keywords(keywords, rules, report)
    recognizer = "RECOGNIZER" in outline.settings
    for offset in list(outline.modes.values())[1:] if recognizer else ():
        report.add(not_in_recognizer("modes", offset))
    unused, misleading = _examine(outline, lowering, written)
    # An included file may well offer more fragments than one spec needs.
    unused = {name: at for name, at in unused.items() if at <= len(report.source.text)}
    return Spec(
        tuple(rules),
        _modes(members, outline, report),
        tuple(outline.listing),
        unused,
        recognizer,
        lowering.binary,
        _newline(outline, report),
        _takes_first(outline, report),
        (*misleading, *unseen_kinds(rules, outline)),
        tuple(dict.fromkeys(map(str, outline.declared))),
    )


def _lower_fragments(outline: Outline, report: Report) -> Lowering:
    """Its `fragments` are in the order of their dependence."""
    needs = {name: references(statement) for name, statement in outline.fragments.items()}
    offsets = {name: statement.offset for name, statement in outline.fragments.items()}
    order = in_dependency_order(needs, offsets, "names", report)
    patterns: dict[str, Pattern] = dict.fromkeys(order, BROKEN)
    lowering = Lowering(patterns, outline.kinds, "BYTES" in outline.settings, report)
    for name in patterns:
        for expression in parts_of(outline.fragments[name])[2:]:
            patterns[name] = lowering.lower(name, expression)
    return lowering


def _examine(
    outline: Outline, lowering: Lowering, rules: list[tuple[Rule, Statement]]
) -> tuple[dict[str, int], list[Pitfall]]:
    """The offsets of the unused fragments, and the pitfalls."""
    statements = [*outline.fragments.values(), *(statement for _, statement in outline.members)]
    used = {name for statement in statements for name in references(statement)}
    used.update(name for rule, _ in rules if rule.action.until for name in rule.action.until.names)
    found: list[Pitfall] = []
    for token in (t for s in statements for t in s.tokens if t.type in ("REGEX", "LITERAL")):
        found += pitfalls.in_spelling(token)
        if token.type == "REGEX":
            for name, offset in pitfalls.braced_fragments(token, outline.fragments):
                used.add(name)
                found.append(pitfalls.fragment_in_regex(name, offset))
    lazy = LazyFragments()
    for name, pattern in lowering.fragments.items():
        found += lazy.examine(pattern, references(outline.fragments[name]), name)
    for rule, statement in rules:
        found += lazy.examine(rule.pattern, references(statement)) if rule.ordered else ()
    return {name: s.offset for name, s in outline.fragments.items() if name not in used}, found


def _rule(statement: Statement, home: str, lowering: Lowering, outline: Outline) -> Rule:
    skip, name, expression, actions = parts_of(statement)
    pattern = lowering.lower(name, expression)
    action = Action(check_name(name), skip is not None)
    clauses = [clause.children for clause in actions.children]
    action = lower_actions(action, clauses, pattern, lowering, outline.modes)
    return Rule(pattern, action, offset_of(name), home, "lazy" in pattern.facts.features)


def _keywords(
    statement: Statement, home: str, lowering: Lowering, outline: Outline, report: Report
) -> Iterator[Rule]:
    _, *literals, actions = parts_of(statement)
    clauses = [clause.children for clause in actions.children]
    for literal in literals:
        with report.collecting():
            text, pattern = literal_of(literal, lowering.binary)
            kind = unicode.upper(text)
            if (
                not unicode.is_identifier(text)
                or kind == "ERROR"
                or (lowering.binary and not text.isascii())
            ):
                message = f"{quote(clip(kind))} cannot be the kind of a keyword"
                hint = f"give it a rule of its own, as in KIND = {clip(literal)}"
                raise Problem("bad-name", message, offset_of(literal), hint)
            action = lower_actions(Action(kind), clauses, pattern, lowering, outline.modes)
            yield Rule(pattern, action, offset_of(literal), home)


def _check_keywords(keywords: list[Rule], rules: list[Rule], report: Report) -> None:
    """A keyword has its kind to itself, but may stand once in each mode and under each guard."""

    def context(rule: Rule) -> object:
        return rule.kind, rule.home, rule.after, rule.action.asks

    others = Counter(rule.kind for rule in rules) - Counter(rule.kind for rule in keywords)
    uses = Counter(map(context, keywords))
    clashes = {r.kind: r for r in keywords if others[r.kind] or uses[context(r)] > 1}
    for rule in clashes.values():
        other = next(r for r in rules if r.kind == rule.kind and r is not rule)
        place = report.source.cite(other.offset)
        message = f"another rule ({place}) has this keyword's kind, {rule.kind}"
        hint = f'write the keyword as a rule, as in {rule.kind}_WORD = "...", or remove one'
        report.add(Problem("duplicate-name", message, rule.offset, hint))


def _modes(members: dict[str, list[Member]], outline: Outline, report: Report) -> tuple[Mode, ...]:
    includes = {
        name: tuple(member for member in listed if isinstance(member, str))
        for name, listed in members.items()
    }
    places = {  # A cycle is shown at an `include` of its first mode.
        home: statement.offset
        for home, statement in reversed(outline.members)
        if statement.tokens[0].type == "INCLUDE"
    }
    rules: dict[str, dict[int, None]] = {name: {} for name in members}
    total = 0
    for name in in_dependency_order(includes, places, "includes", report):
        for member in dict.fromkeys(members[name]):
            rules[name] |= {member: None} if isinstance(member, int) else rules[member]
        total += len(rules[name])
        if total > limits.NFA_STATES:
            message = f"with {name}, the modes pass the limit of {limits.NFA_STATES:,} NFA states"
            raise Problem("limit", message, outline.modes[name], "each include copies its rules")
    return tuple(
        Mode(name, tuple(rules[name]), offset, includes[name])
        for name, offset in outline.modes.items()
    )


def _takes_first(outline: Outline, report: Report) -> bool:
    if "ORDER" not in outline.settings:
        return False
    _, order = outline.settings["ORDER"].tokens
    if order not in ("first", "longest"):
        message = f"unexpected {quote(clip(order))}: expected 'first' or 'longest'"
        report.add(Problem("syntax", message, offset_of(order), "write it as in order first"))
    return bool(order == "first")


def _newline(outline: Outline, report: Report) -> str | None:
    """The kind that ends a logical line, in a spec with `indent`."""
    if "INDENT" not in outline.settings:
        return None
    word, after, kind = outline.settings["INDENT"].tokens
    with report.collecting():
        _check_indent(word, after, kind, outline)
    return str(kind)


def _check_indent(word: Token, after: Token, kind: Token, outline: Outline) -> None:
    if "RECOGNIZER" in outline.settings:
        raise not_in_recognizer("indent", offset_of(word))
    if after != "after":
        message = f"unexpected {quote(clip(after))}: expected 'after'"
        raise Problem("syntax", message, offset_of(after), "write it as in indent after NEWLINE")
    if kind not in outline.kinds:
        hint = suggest(kind, sorted(outline.kinds)) or rf"add a rule such as {kind} = /\r?\n/"
        raise Problem("unknown-kind", f"no rule has the kind {kind}", offset_of(kind), hint)
