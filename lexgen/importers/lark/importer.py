"""A spec from the terminals of a lark grammar."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lark import Lark
from lark.exceptions import GrammarError, LarkError
from lark.lexer import TerminalDef
from lark.load_grammar import load_grammar

from lexgen.automata.labels import all_accepts
from lexgen.automata.lexer import Automaton
from lexgen.importers.automata import build_automaton, parse
from lexgen.importers.names import unnamed_kinds
from lexgen.importers.regex_text import RegexText
from lexgen.importers.spec_text import CannotImport, SpecText
from lexgen.matching.lark_terminals import as_regex, is_embedded, keywords_of
from lexgen.patterns.rules import Action, Ask
from lexgen.text import unicode
from lexgen.text.charset import CharSet
from lexgen.text.quoting import listing

_MOST_NAMED = 5
_PROPERTY = re.compile(r"(\\[pP]\{[^{}\n]+\})|\\.")
_PRIVATE = 0x10F000


def _read(text: str, path: str) -> tuple[Any, list[set[str]] | None]:
    """A parser with lark's basic lexer; and the terminals of each context, if it is LALR."""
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
        lexers = Lark(text, parser="lalr", **options).parser.lexer.lexers
    except GrammarError:
        return basic, None
    return basic, [{terminal.name for terminal in lexer.terminals} for lexer in lexers.values()]


def _kinds(terminals: Sequence[TerminalDef]) -> dict[str, str]:
    """By lark's name, which for an anonymous literal says nothing."""
    texts = {
        terminal.name: terminal.pattern.value
        for terminal in terminals
        if terminal.name.startswith("__ANON") and terminal.pattern.type == "str"
    }
    kinds = unnamed_kinds(texts.values(), (terminal.name for terminal in terminals))
    return {t.name: kinds[texts[t.name]] if t.name in texts else t.name for t in terminals}


def _rivals(terminals: Sequence[TerminalDef], automaton: Automaton) -> list[list[int]]:
    """For each terminal, the others that match one of its texts, or the start of one."""
    dfa, count = automaton.dfa, len(terminals)
    accepted = [
        {n for found in all_accepts(label) for n in found if n < count} for label in dfa.labels
    ]
    own = dfa.reachable(dfa.starts[: automaton.alphabet.size])
    rivals = []
    for index in range(count):
        before = dfa.reaching(state for state in own if index in accepted[state]) & own
        rivals.append(sorted({other for state in before for other in accepted[state]} - {index}))
    return rivals


def _write_keyword(text: RegexText, kind: str, keyword: TerminalDef, terminal: TerminalDef) -> None:
    """lark gives a keyword's kind to each match of a terminal that is just that word."""
    word, is_caseless = keyword.pattern.value, "i" in keyword.pattern.flags
    letters = [
        unicode.fold_case(CharSet.of(c), False) if is_caseless else CharSet.of(c) for c in word
    ]
    patterns = text.keyword(letters, terminal.pattern.to_regexp())
    action = Action(text.identifier(kind))
    for pattern in patterns or ():
        text.write_rule(kind, pattern, action, ())
    if patterns is None:
        task = f"Say whether {terminal.name} would match just this word here."
        hook = text.hook(f"is_{kind}", kind, task, terminal.pattern.to_regexp(), is_guard=True)
        text.rule(keyword.pattern.to_regexp(), replace(action, asks=(Ask(hook, True),)))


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
    text, keywords = RegexText(source, 0), keywords_of(terminals, 0)
    kinds = _kinds(terminals)
    automaton, _ = build_automaton([as_regex(t, 0) for t in terminals], first=False)
    if contexts is None:
        text.note(source, "this is no LALR grammar, and Earley's dynamic lexer tries every match")
    placed: dict[str, int] = {}  # Where each terminal has been written.
    embedded = {k.name for t in terminals for k in keywords.get(t.name, ()) if is_embedded(k, t)}
    for index, terminal in enumerate(terminals):
        placed |= {k.name: index for k in keywords.get(terminal.name, ()) if k.name not in placed}
        placed |= (
            {} if terminal.name in embedded else {terminal.name: placed.get(terminal.name, index)}
        )
    for index, (terminal, rivals) in enumerate(
        zip(terminals, _rivals(terminals, automaton), strict=True)
    ):
        own = [k for k in keywords.get(terminal.name, ()) if placed[k.name] == index]
        is_ignored = terminal.name in parser.ignore_tokens
        for keyword in [] if is_ignored else own:
            _write_keyword(text, kinds[keyword.name], keyword, terminal)
        earlier = (terminals[other] for other in rivals if placed[terminals[other].name] <= index)
        taken = [
            kinds[other.name]
            for other in earlier
            if contexts is None or any(terminal.name in c and other.name not in c for c in contexts)
        ]
        if terminal.name in embedded:
            continue
        if taken:
            names = listing([*taken[:_MOST_NAMED], *(["others"] if taken[_MOST_NAMED:] else [])])
            message = f"{names} may take its text here; lark tells them apart by the parser's state"
            text.note(kinds[terminal.name], message)
        text.rule(terminal.pattern.to_regexp(), Action(kinds[terminal.name], is_ignored))
    defined = {terminal.name for terminal in terminals}
    used = {symbol.name for rule in parser.rules for symbol in rule.expansion if symbol.is_term}
    for name in sorted(used - defined):
        text.note(name, "it is only declared; for indentation, add `indent after KIND`")
    return text
