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


def next_match(rules, text, at, depth=None, first=False, previous=None):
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
        gives_way = rule.goes and at == len(text) and end_rule(rules, text, depth)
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
        stack = stack[:-1] + top[word]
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
    is_last: bool = False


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
            return [Token("ERROR", token.start, token.end, blame=token.start)], stack
    return [token], stack


def tokenize(spec, text):
    tokens = list(_matches(spec, text))
    last = [tokens.pop()] if tokens and tokens[-1].is_last else []
    return [*(_with_indentation(tokens, text) if spec.indent else tokens), *last]


def _matches(spec, text):
    stack, start, at, ended = [("main", None)], 0, 0, False
    previous, in_line = None, False
    while not ended:
        listed, depth = spec.modes[stack[-1][0]], len(stack) - 1
        rules = [rule for rule in listed if rule.may_follow(previous)]
        options = depth if start == at else None, spec.first, previous
        end, rule = next_match(rules, text, at, *options)
        if rule is None and at == len(text):
            end, rule = at, end_rule(rules, text, depth)
            if not (rule and (rule.leaves or rule.error)):
                break
            ended = not rule.leaves
        blame, match = None, rule and exactly(rule.regex, text, at, end)
        if rule is None:
            rules = [rule for rule in listed if rule.may_follow("ERROR")]
            options = *options[:2], "ERROR"
            later = (n for n in range(at + 1, len(text)) if next_match(rules, text, n, *options)[1])
            end, blame = next(later, len(text)), at
        elif rule.until and (end := closer_end(rule.until, match, text, end)) is None:
            end, blame = len(text), start
        else:
            after = changed(stack, rule.changes, start)
            stack, blame = after or stack, start if rule.error or not after else None
            if after and rule.keep is not None:
                end = match.end("k") if rule.keep == "k" else min(end, at + rule.keep)
        at = end
        if blame is not None:
            tokens = [Token("ERROR", start, end, blame=blame)]
        elif rule.more:
            continue
        else:
            token = Token(rule.kind, start, end, rule.skip, match=match)
            tokens, stack = called(rule.call, token, stack, previous)
        for token in tokens:
            yield token
            if not (token.skipped or (token.kind == "NL" and not in_line)):
                previous, in_line = token.kind, token.kind != "NL"
        start = at = tokens[0].end
    if ended:
        return
    if start < at:
        yield Token("ERROR", start, at, blame=start)
        rule = end_rule([rule for rule in listed if rule.may_follow("ERROR")], text, depth)
    elif len(stack) > 1:
        yield Token("ERROR", at, at, blame=stack[-1][1])
    if rule:
        yield Token(
            rule.kind, at, at, rule.skip, match=exactly(rule.regex, text, at, at), is_last=True
        )


def _with_indentation(tokens, text):
    levels, silent, line_start, in_line = [0], set(), 0, False
    for token in tokens:
        kind, start, end, skipped, *_ = token
        if kind == "NL":
            skipped, in_line = skipped or not in_line, False
            line_start = start + len(text[start:end].rstrip(" \t\f") or text[start:end])
        elif not (skipped or in_line or (kind == "ERROR" and start == end)):
            in_line, width = True, 0
            for char in re.match(r"[ \t\f]*", text[line_start:])[0]:
                width = {" ": width + 1, "\t": width // 8 * 8 + 8, "\f": 0}[char]
            if width > levels[-1]:
                levels.append(width)
                silent.discard(width)
                yield Token("INDENT", start, start)
            while width < levels[-1]:
                if levels.pop() not in silent:
                    yield Token("DEDENT", start, start)
            if width > levels[-1]:
                levels.append(width)
                silent.add(width)
                yield Token("ERROR", start, start, blame=start)
        yield token._replace(skipped=skipped)
    closing = (["NL"] if in_line else []) + [
        "DEDENT" for level in levels[1:] if level not in silent
    ]
    for kind in closing:
        yield Token(kind, len(text), len(text))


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
