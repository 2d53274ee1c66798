"""A spec from the terminals of a lark grammar."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from lark import Lark
from lark.exceptions import GrammarError, LarkError
from lark.lexer import TerminalDef
from lark.load_grammar import load_grammar

from lexgen.automata.dfa import TooLarge
from lexgen.importers.lark.conflicts import Conflict, conflicts
from lexgen.importers.lark.contexts import Context, Contexts, followers, of_earley, of_lalr
from lexgen.importers.lark.lexers import Lexers, Rule
from lexgen.importers.names import unnamed_kinds
from lexgen.importers.regex_text import RegexText, parse
from lexgen.importers.spec_text import CannotImport, SpecText, wrapped
from lexgen.importers.spelling import PatternWriter
from lexgen.patterns.rules import START, Action, Ask
from lexgen.text.quoting import first_few, quote

_MOST_NAMED = 5
_PROPERTY = re.compile(r"(\\[pP]\{[^{}\n]+\})|\\.")
_WORD = re.compile(r"[^\W\d][\w-]*")
_PRIVATE = 0x10F000
_CAN_TAKE = "Say whether the parser can take this terminal here."


def _read(text: str, path: str) -> tuple[Any, Contexts]:
    """A parser with lark's basic lexer, and the contexts of the lexer that parsing would use."""
    try:
        grammar, _ = load_grammar(text, path, [], False)
        names = [str(name) for name, parameters, *_ in grammar.rule_defs if not parameters]
        options: Any = {"start": "start" if "start" in names else names, "source_path": path}
        basic = Lark(text, lexer="basic", parser="earley" if names else None, **options)
    except (LarkError, OSError, ImportError, re.error) as error:
        raise CannotImport(f"{path}: {' '.join(str(error).split())}") from None
    except TypeError:  # lark fails so while it words some errors of syntax.
        raise CannotImport(f"{path}: lark cannot read this; is a bracket left open?") from None
    try:
        return basic, of_lalr(Lark(text, parser="lalr", **options)) if names else {}
    except GrammarError:
        return basic, of_earley(basic)


def _kinds(terminals: Sequence[TerminalDef]) -> dict[str, str]:
    """By lark's name, which for an anonymous literal says nothing."""
    texts = {
        terminal.name: terminal.pattern.value
        for terminal in terminals
        if terminal.name.startswith("__ANON") and terminal.pattern.type == "str"
    }
    kinds = unnamed_kinds(texts.values(), (terminal.name for terminal in terminals))
    return {t.name: kinds[texts[t.name]] if t.name in texts else t.name for t in terminals}


def _settle(lexers: Lexers, contexts: Contexts) -> tuple[dict[str, Context], list[Conflict]]:
    """The terminals to try after each one, and the conflicts that are left.

    A terminal that takes another's text where it cannot follow is tried only where it can. That
    may uncover a further one. A keyword gets no guard if lark would take it as a name even so.
    """
    guarded: set[str] = set()
    while True:
        allowed = {
            after: frozenset(lexers.hosts.keys() - guarded | followers(own))
            for after, own in contexts.items()
        }
        found = conflicts(lexers, contexts, allowed) if contexts else []
        minor = {conflict for conflict in found if _keyword_in(conflict, lexers)}
        unsettled = {name for c in minor for name in c.strangers & followers(contexts[c.after])}
        more = {
            name
            for c in found
            for name in c.strangers - followers(contexts[c.after])
            if not (c in minor and name in unsettled)
        }
        if more <= guarded:
            return allowed, found
        guarded |= more


def _is_word(terminal: TerminalDef) -> bool:
    return terminal.pattern.type == "str" and bool(_WORD.fullmatch(terminal.pattern.value))


def _keyword_in(conflict: Conflict, lexers: Lexers) -> str | None:
    """The keyword that is used as a name, or that a word follows with no blank, if that is all."""
    wanted, taken = conflict.wanted.terminal, conflict.taken
    if taken is None:
        return None
    if conflict.ends_alike or not taken.is_exact:
        return taken.terminal.name if _is_word(taken.terminal) and not _is_word(wanted) else None
    is_name = taken.terminal in lexers.hosts[wanted.name] or _is_word(taken.terminal)
    # A single letter, as in 3d6, is meant to stand in a word. So is any, if no blank can part them.
    may_be_parted = lexers.ignored and len(wanted.pattern.value) > 1
    return wanted.name if _is_word(wanted) and is_name and may_be_parted else None


class _Writer:
    def __init__(self, text: RegexText, lexers: Lexers, kinds: Mapping[str, str]) -> None:
        self._text, self._lexers = text, lexers
        self._kinds = {name: text.identifier(kind) for name, kind in kinds.items()}
        self._doubts: dict[str, str] = {}  # By terminal, why a hook must guard it.

    def report(self, found: list[Conflict]) -> None:
        keywords: dict[str, Conflict] = {}
        for conflict in sorted(found, key=lambda conflict: len(conflict.text)):
            if keyword := _keyword_in(conflict, self._lexers):
                keywords.setdefault(self._kinds[keyword], conflict)
                continue
            rule = conflict.taken or conflict.wanted
            if (name := min(conflict.strangers or rule.names)) not in self._doubts:
                self._doubts[name] = self._example(conflict)
                self._text.note(self._kinds[name], self._doubts[name])
        if keywords:
            message = "the spec takes keywords as whole words, and never as names; "
            message += self._example(next(iter(keywords.values())))
            self._text.note(first_few(list(keywords), _MOST_NAMED), message)

    def _example(self, conflict: Conflict) -> str:
        wanted = self._kinds[conflict.wanted.terminal.name]
        taken = self._kinds[conflict.taken.terminal.name] if conflict.taken else "nothing"
        place = f"after {self._kinds[conflict.after]}" if conflict.after else "at the start"
        return f"{place}, lark can find {wanted} in {quote(conflict.text)}, and the spec {taken}"

    def write(self, allowed: Mapping[str, Context]) -> None:
        lexers = self._lexers
        places: list[list[str]] = [[] for _ in lexers.rules]  # After what each rule is in force.
        for after, names in sorted((allowed or {START: frozenset(lexers.hosts)}).items()):
            for index in lexers.in_force(names, self._doubts):
                places[index].append(after)
        pairs = list(zip(places, lexers.rules, strict=True))
        # A keyword that an ignored regex always takes is never the last token.
        seen = {START, *(rule.terminal.name for own, rule in pairs if own)}
        used = ((kept, rule) for own, rule in pairs if (kept := [n for n in own if n in seen]))
        for own, rules in groupby(used, key=lambda pair: pair[0]):
            with self._text.block(self._guard(own, sorted(allowed.keys() & seen))):
                for _, rule in rules:
                    self._write(rule)

    def _guard(self, own: list[str], every: list[str]) -> str:
        word, names = (
            ("unless", [n for n in every if n not in own]) if START in own else ("when", own)
        )
        kinds = " ".join(map(self._kinds.__getitem__, names))
        return "\n    ".join(wrapped(f"{word} after {kinds}")) if names else ""

    def _write(self, rule: Rule) -> None:
        kind = self._kinds[rule.terminal.name]
        asks = tuple(Ask(hook, True) for hook in self._hooks(rule))
        action = Action(kind, self._lexers.skips(rule), asks=asks)
        if rule.host and rule.is_exact:
            self._text.write_rule(kind, PatternWriter().pattern(rule.pattern), action, ())
        else:
            self._text.rule(rule.terminal.pattern.to_regexp(), action)

    def _hooks(self, rule: Rule) -> Iterator[str]:
        for name in sorted(rule.names & self._doubts.keys()):
            kind = self._kinds[name]
            yield self._text.hook(f"takes_{kind}", kind, _CAN_TAKE, self._doubts[name], True)
        if rule.host and not rule.is_exact:
            kind, regex = self._kinds[rule.terminal.name], rule.host.pattern.to_regexp()
            task = f"Say whether {rule.host.name} would match just this word here."
            yield self._text.hook(f"is_{kind}", kind, task, regex, is_guard=True)


def from_lark(grammar: str, path: str, source: str) -> SpecText:
    # lark needs the package `regex` for a property, so it is shown a private character instead.
    found = dict.fromkeys(filter(None, _PROPERTY.findall(grammar)))
    stand_ins = {name: chr(_PRIVATE + number) for number, name in enumerate(found)}
    parser, contexts = _read(_PROPERTY.sub(lambda m: stand_ins.get(m[1], m[0]), grammar), path)
    terminals = parser._build_lexer().terminals
    for terminal in terminals:
        pattern, shown = terminal.pattern, terminal.pattern.value
        pattern.value = shown.translate({ord(c): name for name, c in stand_ins.items()})
        if pattern.value != shown and isinstance(why := parse(pattern.to_regexp(), 0), str):
            raise CannotImport(f"{path}: {terminal.name}: {why}")
    terminals.sort(key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name))
    if not terminals:
        raise CannotImport(f"{source} uses no terminals")
    text = RegexText(source, 0)
    try:
        lexers = Lexers(terminals, parser.ignore_tokens, text)
        allowed, left = _settle(lexers, contexts)
    except TooLarge as error:
        raise CannotImport(
            f"{source}: to compare its terminals needs more than {error.limit}"
        ) from None
    writer = _Writer(text, lexers, _kinds(terminals))
    writer.report(left)
    writer.write(allowed)
    defined = {terminal.name for terminal in terminals}
    used = {symbol.name for rule in parser.rules for symbol in rule.expansion if symbol.is_term}
    for name in sorted(used - defined):
        text.note(name, "it is only declared; for indentation, add `indent after KIND`")
    return text
