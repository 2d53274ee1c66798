"""From the text of a regex or a literal to a pattern."""

import operator
from functools import reduce
from typing import NamedTuple

from lexgen import limits
from lexgen.errors.diagnostics import Problem
from lexgen.patterns import tree
from lexgen.patterns.boundary import Boundary
from lexgen.patterns.tree import Assertion, Capture, Chars, Choice, Lookaround, Pattern, Repeat
from lexgen.syntax.classes import single
from lexgen.syntax.escapes import Reader, read_literal
from lexgen.syntax.regex_tokens import Quantifier, RegexScanner, RegexToken
from lexgen.text.charset import CharSet

_FLAGS = {"regex": "aisx", "literal": "i"}


class _Group(NamedTuple):
    """One that is open: its alternatives so far, each as a list of parts."""

    opener: RegexToken
    options: list[list[Pattern]]

    def closed(self) -> Pattern:
        terminal, offset, value = self.opener
        body = tree.choice(map(tree.sequence, self.options))
        if terminal == "CAPTURE":
            return Capture(body, str(value), offset)
        if terminal == "LOOKAROUND":
            return _lookaround(body, str(value), offset)
        return value if isinstance(value, Pattern) else body


def parse_regex(scanner: RegexScanner) -> Pattern:
    """The open groups are on a stack, so that depth costs no recursion."""
    reader = scanner.reader
    groups = [_Group(RegexToken("OPEN", reader.origin), [[]])]
    can_repeat = False
    for count, token in enumerate(scanner):
        if count > limits.NFA_STATES:
            message = f"this regex needs more than the limit of {limits.NFA_STATES:,} NFA states"
            raise Problem("limit", message, reader.origin, "shorten it")
        terminal, offset, value = token
        parts = groups[-1].options[-1]
        if terminal == "ATOM" and isinstance(value, Pattern):
            parts.append(value)
        elif terminal == "REPEAT" and not can_repeat:
            char = reader.text[offset - reader.origin]
            hint = f"write \\{char} for the character; put a repeat in (?:...) to repeat it again"
            raise Problem("bad-repeat", f"{char} has nothing to repeat", offset, hint)
        elif isinstance(value, Quantifier):
            parts[-1] = Repeat(parts[-1], value.least, value.most, offset, value.lazy)
        elif terminal == "REPEAT" and isinstance(value, Pattern):
            parts[-1] = value
        elif terminal == "BAR":
            groups[-1].options.append([])
        elif terminal == "CLOSE":
            closed = groups.pop().closed()
            groups[-1].options[-1].append(closed)
        else:
            groups.append(_Group(token, [[]]))
        can_repeat = terminal in ("ATOM", "CLOSE")
    return groups[0].closed()


def _lookaround(body: Pattern, mark: str, offset: int) -> Pattern:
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


def parse_spec_regex(reader: Reader, flags: str) -> Pattern:
    """As it stands between the slashes of a spec, where `^` and `$` are line anchors."""
    pattern = parse_regex(RegexScanner(reader, frozenset([*flags, "m"])))
    _check_flags(reader, flags, "regex")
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
