"""Makes a spec from a list of `re` patterns."""

from collections.abc import Iterable

from lexgen.errors.diagnostics import Problem, Source, reporting, suggest
from lexgen.patterns.rules import MAIN, Action, Mode, Rule, Spec
from lexgen.syntax.classes import EXACTLY_RE, HOST_UNICODE
from lexgen.syntax.escapes import Reader
from lexgen.syntax.expressions import naming
from lexgen.syntax.regex import parse_regex
from lexgen.syntax.regex_tokens import RegexScanner, flag_letters
from lexgen.syntax.validation import check_rule, no_rules
from lexgen.text.quoting import clip, quote


def read_rule_list(
    regexes: Iterable[tuple[str, str, int]], skip: Iterable[str], first: bool = False
) -> tuple[Source, Spec]:
    """The source is a listing with a line for each rule, for messages to point into."""
    entries = [(kind, body, flag_letters(flags)) for kind, body, flags in regexes]
    if not first:  # Here `^` and `$` are line anchors anyway.
        entries = [(kind, body, flags.replace("m", "")) for kind, body, flags in entries]
    skipped = list(skip)
    lines = [f"{kind} = /{body}/{flags}".replace("\n", " ") for kind, body, flags in entries]
    source = Source("<rules>", "\n".join(lines))
    rules, offset = [], 0
    with reporting(source) as report:
        for (kind, body, flags), line in zip(entries, lines, strict=True):
            try:
                if not (kind.isascii() and kind.isidentifier()):
                    message = f"{quote(clip(kind))} cannot be a kind"
                    raise Problem("bad-name", message, offset, "use letters A to Z, digits and _")
                reader = Reader(body, offset + len(f"{kind} = /"), False)
                dialect = [EXACTLY_RE, HOST_UNICODE] if first else ["m"]
                pattern = parse_regex(RegexScanner(reader, frozenset([*flags, *dialect])))
                rules.append(Rule(pattern, Action(kind, kind in skipped), offset, ordered=True))
            except Problem as problem:
                report.add(naming(kind, problem))
            offset += len(line) + 1
        main = Mode(MAIN, tuple(range(len(rules))))
        listing = (f"{'skip ' if k in skipped else ''}{k} = re({r!r}){f}" for k, r, f in entries)
        heading = ["order first"] if first else []
        spec = Spec(tuple(rules), (main,), (*heading, *listing), {}, first=first)
        for rule in rules:
            with report.collecting():
                check_rule(rule, spec)
        kinds = [kind for kind, _, _ in entries]
        for kind in (kind for kind in skipped if kind not in kinds):
            message = f"no rule has the kind {kind}, which is to be skipped"
            report.add(Problem("unknown-kind", message, 0, suggest(kind, kinds)))
        if not entries:
            raise no_rules()
    return source, spec
