"""Writes patterns of `re` as the rules of a spec."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lexgen import limits
from lexgen.automata import lexer
from lexgen.automata.alphabet import Alphabet
from lexgen.automata.dfa import DEAD, by_target
from lexgen.automata.labels import accepts_before
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget
from lexgen.errors.diagnostics import Problem
from lexgen.importers import expressions as ex
from lexgen.importers.repeated_classes import with_fragments
from lexgen.importers.spec_text import CannotImport, SpecText
from lexgen.importers.spelling import PatternWriter
from lexgen.patterns import boundary, tree
from lexgen.patterns.rules import Action, Spec
from lexgen.syntax.classes import EXACTLY_RE
from lexgen.syntax.escapes import Reader
from lexgen.syntax.regex import parse_regex
from lexgen.syntax.regex_tokens import RegexScanner, RegexToken, flag_letters
from lexgen.text.charset import ONLY_EDGE, UNICODE, CharSet
from lexgen.text.quoting import clip, escape, quote, visible

_ANCHORS = {
    boundary.TEXT_START: r"\A",
    boundary.AFTER_LF: r"(?<![^\n])",
    boundary.BEFORE_LF: r"(?![^\n])",
}


def parse(text: str, flags: int) -> tree.Pattern | str:
    """A pattern of `re`, or why a spec cannot hold it."""
    letters = frozenset([*flag_letters(flags), EXACTLY_RE])
    try:
        pattern = parse_regex(RegexScanner(Reader(text, 0, False), letters))
    except Problem as problem:
        return problem.message
    return pattern if pattern.facts.size <= limits.NFA_STATES else "its counts are too large"


def _respelt(token: RegexToken, source: str) -> str:
    """One token of a regex, as it must stand between a spec's slashes to mean the same."""
    if token.terminal == "ATOM" and source in ("^", "$"):
        value = token.value
        return _ANCHORS[value.boundary] if isinstance(value, tree.Assertion) else "(?-m:$)"
    if source == "{":
        return r"\{"
    pieces: list[str] = []
    chars = iter(source)
    for char in chars:
        unit = char + next(chars) if char == "\\" else char
        if visible(unit[-1]) != unit[-1]:
            unit = escape(unit[-1])
        elif unit == "/" or (unit == ":" and pieces[-1:] == ["["]):
            unit = "\\" + unit
        pieces.append(unit)
    return "".join(pieces)


def spell_regex(text: str, flags: int) -> str:
    """A regex of `re` as a pattern: a literal if it is one, and on one line though verbose."""
    letters = flag_letters(flags)
    reader = Reader(text, 0, False)
    tokens = [
        (t, text[t.offset : reader.index])
        for t in RegexScanner(reader, frozenset([*letters, EXACTLY_RE]))
    ]
    atoms = [t for t, _ in tokens if t.terminal not in ("OPEN", "CLOSE")]
    sets = [t.value.chars for t in atoms if isinstance(t.value, tree.Chars)]
    if len(sets) == len(atoms) and all(len(chars) == 1 for chars in sets):
        return quote("".join(chr(chars.ranges[0][0]) for chars in sets), '"')
    # The tokens leave out flags for the whole regex, and those must come first.
    start = text[: tokens[0][0].offset]
    start = "".join(start.split()) if start.lstrip().startswith("(?") and "#" not in start else ""
    body = "".join(_respelt(token, source) for token, source in tokens)
    return f"/{start}{body}/{letters.replace('m', '').replace('x', '')}"


class RegexText(SpecText):
    def __init__(self, source: str, flags: int) -> None:
        super().__init__(source, "order first")
        self.flags = flags

    def _with_fragments(self, patterns: list[str]) -> tuple[list[str], list[str]]:
        return with_fragments(patterns)

    def pattern(self, regex: str, source: str) -> tree.Pattern:
        pattern = parse(regex, self.flags)
        if not isinstance(pattern, str) and not pattern.facts.shortest:
            pattern = "it can match the empty text"
        if isinstance(pattern, str):
            raise CannotImport(
                f"{source} cannot be a rule of a spec, as {pattern}: {clip(regex, 300)}"
            )
        return pattern

    def rule(
        self, regex: str, action: Action, source: str = "", comments: Iterable[str] = ()
    ) -> None:
        source = source or action.kind
        self.pattern(regex, source)
        action = replace(action, kind=self.identifier(action.kind))
        self.write_rule(source, spell_regex(regex, self.flags), action, comments)

    def ignore(self, characters: Iterable[str]) -> None:
        run = ex.repeat(tree.Chars(CharSet.of(characters)), 1, None)
        self.write_rule("ignore", PatternWriter().pattern(run), Action("IGNORED", skip=True), ())

    def literal(self, text: str, kind: str) -> None:
        self.write_rule(kind, quote(text, '"'), Action(kind), ())


def keyword_patterns(word: Sequence[CharSet], pattern: tree.Pattern) -> list[tree.Pattern] | None:
    """For wherever a pattern of `re` matches just a word. None if there are no plain ones.

    The word has a set of characters for each of its letters.
    """
    if "lookaround" in pattern.facts.features:
        return None
    alphabet = Alphabet.of([pattern, *map(tree.Chars, word)], UNICODE)
    automaton = lexer.of_patterns(Spec.of_patterns([pattern], first=True), alphabet, Budget())
    dfa, found = automaton.minimal, []
    for start, befores in by_target(dfa.starts[: alphabet.size]).items():
        for letters, state in _spellings(automaton, start, word):
            afters = [s for s in range(alphabet.size) if accepts_before(dfa.labels[state], s)]
            longer = [s for s in afters if dfa.move(state, s) != DEAD]
            if any(dfa.labels[dfa.move(state, s)] != (0,) for s in longer):
                return None  # Whether the match goes on depends on more than one character.
            if ends := alphabet.chars(set(afters) - set(longer)):
                before = _neighbour(alphabet.chars(befores), behind=1)
                found.append(ex.series([before, *letters, _neighbour(ends, 0)]))
    return found


def _spellings(
    automaton: Automaton, state: int, word: Sequence[CharSet]
) -> list[tuple[list[tree.Pattern], int]]:
    """The forms of a word that a DFA can read, each with the state that it leads to."""
    found: list[tuple[list[tree.Pattern], int]] = [([], state)]
    for symbols in map(automaton.alphabet.symbols, word):
        found = [
            ([*letters, tree.Chars(automaton.alphabet.chars(symbols[at] for at in places))], target)
            for letters, state in found
            for target, places in by_target(
                automaton.minimal.move(state, s) for s in symbols
            ).items()
        ]
    return found


def _neighbour(chars: CharSet, behind: int) -> tree.Pattern:
    """A test of the character before or after, where EDGE stands for none."""
    is_negated = chars >= ONLY_EDGE
    tested = (~chars if is_negated else chars) & UNICODE
    return tree.Lookaround(tree.Chars(tested), is_negated, 0, behind) if tested else ex.EMPTY
