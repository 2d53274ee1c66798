"""From the text of a regex or a literal to a pattern."""

import operator
from functools import cache, reduce

from lark import Lark, Token, Transformer, UnexpectedToken, v_args

from lexgen import limits
from lexgen.diagnostics import Problem
from lexgen.patterns import tree
from lexgen.patterns.boundary import Boundary
from lexgen.patterns.tree import Assertion, Capture, Chars, Choice, Lookaround, Pattern, Repeat
from lexgen.syntax.classes import EXACTLY_RE, single
from lexgen.syntax.escapes import Reader, read_literal
from lexgen.syntax.regex_tokens import RegexScanner
from lexgen.text.charset import CharSet

_FLAGS = {"regex": "aisx", "literal": "i"}


@v_args(inline=True)
class _Lower(Transformer[Token, Pattern]):
    """Runs as the parser reduces, so no tree is built and nothing recurses."""

    def leaf(self, token: Token) -> Pattern:
        pattern: Pattern = token.value.value
        return pattern

    def sequence(self, *parts: Pattern) -> Pattern:
        return tree.sequence(parts)

    def choice(self, *options: Pattern) -> Pattern:
        return tree.choice(options)

    def repeat(self, body: Pattern, token: Token) -> Pattern:
        _, offset, (least, most, lazy) = token.value
        return Repeat(body, least, most, offset, lazy)

    def capture(self, token: Token, body: Pattern) -> Pattern:
        _, offset, name = token.value
        return Capture(body, name, offset)

    def lookaround(self, token: Token, body: Pattern) -> Pattern:
        _, offset, mark = token.value
        behind, negated = mark.startswith("<"), mark.endswith("!")
        is_possible = not behind or body.facts.shortest == body.facts.longest
        needs_automaton = is_possible and "capture" in body.facts.features
        if not needs_automaton and (boundary := _as_boundary(body, behind)):
            return Assertion(~boundary if negated else boundary, offset)
        if not is_possible:
            hint = "write one for each length: (?:(?<=a)|(?<=bc)) for (?<=a|bc)"
            raise Problem("unsupported", "lookbehind needs a fixed length", offset, hint)
        return Lookaround(body, negated, offset, body.facts.shortest if behind else 0)


def _as_boundary(body: Pattern, behind: bool) -> Boundary | None:
    """The condition of a lookaround, if its body is a choice of single characters and anchors."""
    nodes = list(tree.walk([body]))
    if not all(isinstance(node, Chars | Assertion | Choice | Capture) for node in nodes):
        return None
    chars = CharSet.union(node.chars for node in nodes if isinstance(node, Chars))
    anchors = dict.fromkeys(node.boundary for node in nodes if isinstance(node, Assertion))
    return reduce(operator.or_, anchors, (Boundary.behind if behind else Boundary.ahead)(chars))


@cache
def _parser() -> Lark:
    return Lark.open(
        "regex.lark", rel_to=__file__, parser="lalr", lexer="basic", transformer=_Lower()
    )


def parse_regex(reader: Reader, flags: str, exactly_re: bool = False) -> Pattern:
    """With `exactly_re`, anchors and classes mean what they do in `re`, and flags are trusted."""
    all_flags = frozenset([*flags, EXACTLY_RE if exactly_re else "m"])
    parser = _parser().parse_interactive("")
    for count, token in enumerate(RegexScanner(reader, all_flags)):
        if count > limits.NFA_STATES:
            message = f"this regex needs more than the limit of {limits.NFA_STATES:,} NFA states"
            raise Problem("limit", message, reader.origin, "shorten it")
        try:
            parser.feed_token(Token(token.terminal, token))
        except UnexpectedToken:  # The groups balance, so only a repeat can be out of place.
            char = reader.text[token.offset - reader.origin]
            hint = f"write \\{char} for the character; put a repeat in (?:...) to repeat it again"
            raise Problem(
                "bad-repeat", f"{char} has nothing to repeat", token.offset, hint
            ) from None
    pattern: Pattern = parser.feed_eof()
    _check_flags(reader, "" if exactly_re else flags, "regex")
    return pattern


def parse_literal(reader: Reader, flags: str) -> tuple[str, Pattern]:
    """A literal's text and its pattern."""
    text = read_literal(reader)
    _check_flags(reader, flags, "literal")
    wide, narrow = frozenset(flags), frozenset(flags + "a")
    parts = (single(char, narrow if char.isascii() or reader.binary else wide) for char in text)
    return text, tree.sequence(parts)


def _check_flags(reader: Reader, flags: str, what: str) -> None:
    for index, flag in enumerate(flags):
        if flag not in _FLAGS[what]:
            offset = reader.origin + len(reader.text) + 1 + index
            hint = f"a {what} takes only {', '.join(_FLAGS[what])}; put a space before a name"
            hint += r"; a slash is always \/" if what == "regex" else ""
            raise Problem("unknown-flag", f"{flag} is no flag of a {what}", offset, hint)
