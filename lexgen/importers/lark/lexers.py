"""The rules by which a spec does what lark's lexer does, for any set of its terminals."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lark.lexer import TerminalDef

from lexgen.importers.regex_text import RegexText, keyword_patterns
from lexgen.matching.lark_terminals import is_embedded, keywords_of
from lexgen.patterns.tree import Pattern
from lexgen.text import unicode
from lexgen.text.charset import CharSet


class Rule(NamedTuple):
    """lark gives a keyword's name to each match of a regex, its `host`, that is just that word."""

    terminal: TerminalDef
    pattern: Pattern
    host: TerminalDef | None = None
    is_exact: bool = True  # If not, only a hook can tell whether the host matches just the word.

    @property
    def names(self) -> set[str]:
        return {self.terminal.name, (self.host or self.terminal).name}


class Lexers:
    """`terminals` are in the order in which lark tries them."""

    def __init__(
        self, terminals: Sequence[TerminalDef], ignored: Collection[str], text: RegexText
    ) -> None:
        self.ignored, self.rules = frozenset(ignored), list[Rule]()
        self.hosts: dict[str, list[TerminalDef]] = {terminal.name: [] for terminal in terminals}
        patterns = {t.name: text.pattern(t.pattern.to_regexp(), t.name) for t in terminals}
        keywords = keywords_of(terminals, 0)
        for terminal in terminals:
            for keyword in keywords.get(terminal.name, ()):
                self.hosts[keyword.name].append(terminal)
                if terminal.name not in ignored:
                    found = keyword_patterns(_letters(keyword), patterns[terminal.name])
                    own = [patterns[keyword.name]] if found is None else found
                    self.rules += (Rule(keyword, p, terminal, found is not None) for p in own)
            self.rules.append(Rule(terminal, patterns[terminal.name]))

    def skips(self, rule: Rule) -> bool:
        """lark decides that before it looks for a keyword."""
        return rule.terminal.name in self.ignored and not rule.host

    def in_force(self, names: Collection[str], doubted: Collection[str] = ()) -> Iterator[int]:
        """The rules of the lexer for some terminals, of which a hook may refuse the `doubted`."""
        for index, rule in enumerate(self.rules):
            keyword = rule.terminal
            hosts = [h for h in self.hosts[keyword.name] if h.name in names]
            sure = [host for host in hosts if host.name not in doubted]
            if rule.host:  # A later host gets no turn.
                is_needed = rule.host in hosts[: hosts.index(sure[0]) + 1 if sure else None]
            else:
                is_needed = not any(is_embedded(keyword, host) for host in sure)
            if keyword.name in names and is_needed:
                yield index


def _letters(keyword: TerminalDef) -> list[CharSet]:
    sets, is_caseless = map(CharSet.of, keyword.pattern.value), "i" in keyword.pattern.flags
    return [unicode.fold_case(chars, False) if is_caseless else chars for chars in sets]
