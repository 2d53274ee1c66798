"""The language's rules, carried out as plainly as they are stated, with `re` to match."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

LINE_START = r"(?:\A|(?<=\n)|(?<=\r)(?!\n))"
LINE_END = r"(?:\Z|(?=\r)|(?<!\r)(?=\n))"
END_REGEXES = [r"\Z", r"c|\Z", r"(?<!a)\Z"]

# What the tests' hooks do. A guard is given a match's text and the last token's kind.
GUARDS = {"is_odd": lambda text, _: len(text) % 2 == 1, "follows_a": lambda _, kind: kind == "A"}
CALLS = ["watch", "rename", "enter", "shorten", "flip", "double", "fail"]


@dataclass(frozen=True)
class Rule:
    kind: str
    regex: str
    skip: bool = False
    changes: tuple = ()  # Each is "pop", "push m" or "goto m".
    more: bool = False
    error: bool = False
    until: tuple = ()  # A regex, a text or None for the capture x, and a regex.
    keep: int | str | None = None  # A count or a label.
    after: tuple = ()  # Each is "when" or "unless", and some kinds.
    asks: tuple = ()  # Each is "when" or "unless", and a name in GUARDS.
    call: str | None = None  # One of CALLS.

    def may_follow(self, kind):
        return all((kind in kinds) == (word == "when") for word, *kinds in self.after)

    def passes(self, text, previous):
        return all(GUARDS[name](text, previous) == (word == "when") for word, name in self.asks)

    @property
    def leaves(self):
        words = [change.split()[0] for change in self.changes]
        return words.count("pop") > words.count("push") and not (self.more or self.until)

    @property
    def is_end_rule(self):
        return self.regex in END_REGEXES and (self.changes, self.error) != (("pop",), False)

    @property
    def goes(self):
        only_goes = {change.split()[0] for change in self.changes} == {"goto"}
        return only_goes and not (self.more or self.until or self.is_end_rule)

    def spelling(self):
        actions = [*self.changes, *(["more"] if self.more else [])]
        actions += ['error "bad"'] if self.error else []
        if self.until:
            prefix, text, suffix = self.until
            parts = [
                prefix and f"/{prefix}/",
                "x" if text is None else repr(text),
                suffix and f"/{suffix}/",
            ]
            actions.append("until " + " ".join(parts))
        actions += [] if self.keep is None else [f"keep {self.keep}"]
        actions += [f"call {self.call}"] if self.call else []
        arrow = " -> " + ", ".join(actions) if actions else ""
        guards = [f"{word} after {' '.join(kinds)} {{ " for word, *kinds in self.after]
        guards += [f"{word} {name} {{ " for word, name in self.asks]
        rule = f"{'skip ' if self.skip else ''}{self.kind} = /{self.regex}/{arrow}"
        return "".join(guards) + rule + " }" * len(guards)


@dataclass(frozen=True)
class Spec:
    modes: dict
    indent: bool = False
    first: bool = False

    def _repr_pretty_(self, printer, cycle):  # How hypothesis shows a failing case.
        printer.text(repr(self.spelling()))

    def replacing(self, old, new):
        modes = {
            name: [replace(rule, regex=rule.regex.replace(old, new)) for rule in rules]
            for name, rules in self.modes.items()
        }
        return replace(self, modes=modes)

    def spelling(self):
        lines = ["indent after NL"] if self.indent else []
        lines += ["order first"] if self.first else []
        for name, rules in self.modes.items():
            body = [rule.spelling() for rule in rules]
            lines += body if name == "main" else [f"mode {name} {{", *body, "}"]
        return "\n".join(lines)


def for_re(regex):
    regex = re.sub(r"(?<!\[)\^", lambda _: LINE_START, regex).replace("$", LINE_END)
    return regex.replace(r"\B", r"(?!\b)")  # Before 3.14, \B fails on the empty text.


def exactly(regex, text, start, end):
    """The match of a regex that takes exactly this part of a text."""
    return re.compile(rf"(?:{for_re(regex)})(?=[\s\S]{{{len(text) - end}}}\Z)").match(text, start)


def match_end(regex, text, at, ordered=False):
    """Where the rule's match ends, or None."""
    if ordered or re.search(r"[*+?}]\?", regex):
        match = re.compile(for_re(regex)).match(text, at)
        return match and match.end()
    return next(
        (end for end in range(len(text), at - 1, -1) if exactly(regex, text, at, end)), None
    )


def next_match(rules, text, at, depth=None, first=False, previous=None, may_end=True):
    """`depth` is how many modes an empty match may leave, or None if there may be none."""
    found = [(match_end(rule.regex, text, at, first), rule) for rule in rules]
    found = [
        (end, rule)
        for end, rule in found
        if end is not None and rule.passes(text[at:end], previous)
    ]
    for empty in (depth is not None, False):
        allowed = [
            (end, rule) for end, rule in found if end > at or (empty and (rule.leaves or rule.goes))
        ]
        end, rule = max(allowed, key=lambda pair: first or pair[0], default=(None, None))
        if rule is None or end > at:
            return end, rule
        gives_way = rule.goes and at == len(text) and may_end and end_rule(rules, text, depth)
        if rule.changes.count("pop") <= depth and not gives_way:
            return end, rule
    raise AssertionError


def end_rule(rules, text, depth):
    matching = (r for r in rules if r.is_end_rule and exactly(r.regex, text, len(text), len(text)))
    rule = next(matching, None)
    return rule if rule and rule.changes.count("pop") <= depth else None


def closer_end(until, groups, text, start):
    prefix, fixed, suffix = until
    fixed = groups["x"] or "" if fixed is None else fixed
    for at in range(start, len(text) + 1):
        rest = re.compile(re.escape(fixed) + f"(?:{for_re(suffix)})").match(text, at)
        if rest and any(exactly(prefix, text, begin, at) for begin in range(start, at + 1)):
            return rest.end()
    return None


def changed(stack, changes, start):
    """The stack after some changes, or None if one pops the last mode."""
    for word, _, mode in (change.partition(" ") for change in changes):
        if word == "pop" and len(stack) == 1:
            return None
        top = {"push": [stack[-1], (mode, start)], "goto": [(mode, stack[-1][1])], "pop": []}
        stack = (*stack[:-1], *top[word])
    return stack


def place(text, offset):
    ends = [match.end() for match in re.finditer(r"\r\n|\r|\n", text) if match.end() <= offset]
    return len(ends) + 1, offset - max(ends, default=0) + 1


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    skipped: bool = False
    blame: int | None = None  # The offset of its error.
    match: re.Match | None = None
    stop: "Place | None" = None  # Where strict scanning stays if this is an error.


@dataclass(frozen=True)
class Place:
    """All that decides the tokens that follow."""

    start: int = 0
    joined: int = 0  # The length of the text that `more` has put aside.
    stack: tuple = (("main", None),)  # Each mode, with the start of the token that pushed it.
    previous: str | None = None  # The kind that `after` tests,
    shown: str | None = None  # and that of the token that hooks are shown.
    in_line: bool = False
    margin: int | None = None
    levels: tuple = ((0, None),)  # Each width, with the kind of the token that closes it.
    queue: tuple = ()
    closed: bool = False
    ended: tuple = ()  # The rules for the end of the input that have had their turns.

    @property
    def modes(self):
        return tuple(name for name, _ in self.stack)

    def sought(self, offset):
        if offset == self.start:
            return self
        return replace(self, start=offset, joined=0, queue=(), closed=False, ended=())


def called(name, token, stack, previous):
    """The tokens and the stack after a hook."""
    match name:
        case "rename" if previous == "A":
            return [token._replace(kind="B")], stack
        case "enter":
            return [token], changed(stack, ["push main"], token.start)
        case "shorten":
            return [token._replace(end=token.start + 1)], stack
        case "flip":
            return [token._replace(skipped=not token.skipped)], stack
        case "double":
            return [token, Token("C", token.end, token.end)], stack
        case "fail":
            return [
                Token("ERROR", token.start, token.end, blame=token.start, stop=token.stop)
            ], stack
    return [token], stack


def tokenize(spec, text):
    tokens, (token, here) = [], step(spec, text, Place())
    while token:
        tokens.append(token)
        token, here = step(spec, text, here)
    return tokens


def step(spec, text, here):
    """The next token, skipped or not, and the place after it. The token is None at the end."""
    if here.queue:
        token, here = here.queue[0], replace(here, queue=here.queue[1:])
        return token, here if token.skipped else replace(
            here, previous=token.kind, shown=token.kind
        )
    if here.margin is None:
        here = replace(here, margin=_width(text, here.start))
    while not here.closed:
        at, depth, rules = here.start + here.joined, len(here.stack) - 1, _rules(spec, here)
        empty = None if here.joined else depth
        end, rule = next_match(rules, text, at, empty, spec.first, here.shown, not here.ended)
        if rule is None and at < len(text):
            rules = _rules(spec, replace(here, previous="ERROR"))
            options = empty, spec.first, "ERROR"
            later = (n for n in range(at + 1, len(text)) if next_match(rules, text, n, *options)[1])
            bad = Token("ERROR", here.start, next(later, len(text)), blame=at)
            return _hand_over(spec, text, here, bad)
        last = None
        if rule is None:
            end, rule = at, None if here.ended else end_rule(rules, text, depth)
            if not (rule and (rule.leaves or rule.error)):
                break
            last = None if rule.leaves else rule
        token, stack = _carry_out(rule, text, here, end)
        if token.kind == "ERROR" or not rule.more:
            return _hand_over(spec, text, here, token, stack, rule.call, last)
        here = replace(here, joined=token.end - here.start, stack=stack)
    return _finish(spec, text, here)


def _rules(spec, here):
    return [rule for rule in spec.modes[here.modes[-1]] if rule.may_follow(here.previous)]


def _carry_out(rule, text, here, end):
    """The token of a rule's match, and the stack after it."""
    start, at = here.start, here.start + here.joined
    match, stack = exactly(rule.regex, text, at, end), changed(here.stack, rule.changes, start)
    if rule.until and (end := closer_end(rule.until, match, text, end)) is None:
        end, stack = len(text), None
    elif stack and rule.keep is not None:
        end = match.end("k") if rule.keep == "k" else min(end, at + rule.keep)
    if rule.error or not stack:
        return Token("ERROR", start, end, blame=start), stack or here.stack
    return Token(rule.kind, start, end, rule.skip, match=match), stack


def _hand_over(spec, text, here, token, stack=None, call=None, last=None):
    """A token that has been found, unless indentation puts another before it."""
    kind, start, end, skipped, *_ = token
    if spec.indent and kind == "NL":
        token = token._replace(skipped=skipped or not here.in_line)
        line_start = start + len(text[start:end].rstrip(" \t\f") or text[start:end])
        here = replace(here, in_line=False, margin=_width(text, line_start))
    begins_line = end > start if kind == "ERROR" else not (skipped or last or kind == "NL")
    if spec.indent and begins_line and not here.in_line:
        layout, here = _begin_line(here)
        if layout:
            return layout, here
    if last:
        here = replace(here, closed=True, ended=(*here.ended, last))
    after = replace(here, joined=0, stack=stack or here.stack)
    if kind == "ERROR":
        tokens, stack = [token._replace(stop=here)], after.stack
    else:
        tokens, stack = called(call, token._replace(stop=after), after.stack, here.shown)
    return step(spec, text, replace(after, start=tokens[0].end, stack=stack, queue=tuple(tokens)))


def _width(text, start):
    width = 0
    for char in re.match(r"[ \t\f]*", text[start:])[0]:
        width = {" ": width + 1, "\t": width // 8 * 8 + 8, "\f": 0}[char]
    return width


def _begin_line(here):
    """A width between two levels is first a level that an ERROR closes, and then a silent one."""
    at, width = here.start, here.margin
    while width != here.levels[-1][0]:
        *below, (top, closer) = here.levels
        if width > top:
            below, closer = [*here.levels, (width, "DEDENT")], "INDENT"
        elif closer == "ERROR":
            below.append((width, None))
        elif width > below[-1][0]:
            below.append((width + 1, "ERROR"))
        here = replace(here, levels=tuple(below))
        if closer == "ERROR":
            return Token("ERROR", at, at, blame=at, stop=here), replace(here, shown="ERROR")
        if closer:
            return Token(closer, at, at), here
    return None, replace(here, in_line=True)


def _finish(spec, text, here):
    size = len(text)
    if here.joined:
        pending = Token("ERROR", here.start, size, blame=here.start)
        return _hand_over(spec, text, replace(here, closed=True), pending)
    if len(here.stack) > 1 and not here.closed:
        unclosed = Token("ERROR", size, size, blame=here.stack[-1][1], stop=here)
        return unclosed, replace(here, closed=True, shown="ERROR")
    if here.in_line:
        return Token("NL", size, size), replace(here, in_line=False, margin=0, shown="NL")
    while len(here.levels) > 1:
        closer, here = here.levels[-1][1], replace(here, levels=here.levels[:-1])
        if closer == "DEDENT":
            return Token("DEDENT", size, size), here
    untried = [r for r in _rules(spec, here) if not any(r is other for other in here.ended)]
    goes_on = not here.ended or here.ended[-1].after
    if goes_on and (rule := end_rule(untried, text, len(here.stack) - 1)):
        return _hand_over(spec, text, here, *_carry_out(rule, text, here, size), last=rule)
    return None, here


def slow_minimal_size(dfa, matters=bool):
    """Moore's refinement, with the dead state made real."""
    states = [*range(len(dfa)), -1]
    group = {s: dfa.labels[s] if s >= 0 and matters(dfa.labels[s]) else None for s in states}
    symbols = range(len(dfa.moves[0]) if dfa.moves else 0)
    while True:
        keys = {s: (group[s], *(group[dfa.move(s, symbol)] for symbol in symbols)) for s in states}
        numbers = {key: number for number, key in enumerate(set(keys.values()))}
        if len(numbers) == len(set(group.values())):
            return len(numbers) - 1
        group = {state: numbers[key] for state, key in keys.items()}
