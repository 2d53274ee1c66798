"""The language's rules, carried out as plainly as they are stated, with `re` to match."""

import re
from dataclasses import dataclass, replace

LINE_START = r"(?:\A|(?<=\n)|(?<=\r)(?!\n))"
LINE_END = r"(?:\Z|(?=\r)|(?<!\r)(?=\n))"


@dataclass(frozen=True)
class Rule:
    kind: str
    regex: str
    skip: bool = False
    change: str = ""  # "pop", "push m" or "goto m".
    more: bool = False
    error: bool = False
    until: str = ""

    def spelling(self):
        actions = [self.change, "more" * self.more, 'error "bad"' * self.error]
        actions = [*filter(None, actions), *[f"until {self.until!r}"] * bool(self.until)]
        arrow = " -> " + ", ".join(actions) if actions else ""
        return f"{'skip ' * self.skip}{self.kind} = /{self.regex}/{arrow}"


@dataclass(frozen=True)
class Spec:
    modes: dict
    indent: bool = False

    def _repr_pretty_(self, printer, cycle):  # How hypothesis shows a failing case.
        printer.text(repr(self.spelling()))

    def replacing(self, old, new):
        modes = {
            name: [replace(rule, regex=rule.regex.replace(old, new)) for rule in rules]
            for name, rules in self.modes.items()
        }
        return replace(self, modes=modes)

    def spelling(self):
        lines = ["indent after NL"] * self.indent
        for name, rules in self.modes.items():
            body = [rule.spelling() for rule in rules]
            lines += body if name == "main" else [f"mode {name} {{", *body, "}"]
        return "\n".join(lines)


def for_re(regex):
    regex = re.sub(r"(?<!\[)\^", lambda _: LINE_START, regex).replace("$", LINE_END)
    return regex.replace(r"\B", r"(?!\b)")  # Before 3.14, \B fails on the empty text.


def offer(regex, text, at, ordered=False):
    """Where the rule's match ends, or None."""
    if ordered or re.search(r"[*+?}]\?", regex):
        match = re.compile(for_re(regex)).match(text, at)
        return match and match.end()
    for end in range(len(text), at - 1, -1):
        if re.compile(rf"(?:{for_re(regex)})(?=[\s\S]{{{len(text) - end}}}\Z)").match(text, at):
            return end
    return None


def next_match(rules, text, at, empty=False):
    offers = [(offer(rule.regex, text, at), rule) for rule in rules]
    offers = [(end, rule) for end, rule in offers if end is not None and (empty or end > at)]
    return max(offers, key=lambda pair: pair[0], default=(None, None))


def place(text, offset):
    ends = [match.end() for match in re.finditer(r"\r\n|\r|\n", text) if match.end() <= offset]
    return len(ends) + 1, offset - max(ends, default=0) + 1


def tokenize(spec, text):
    """Every token as (kind, start, end, skipped, the offset of its error)."""
    tokens = list(_matches(spec, text))
    return list(_with_indentation(tokens, text)) if spec.indent else tokens


def _matches(spec, text):
    stack, start, at = [("main", None)], 0, 0
    while True:
        rules, empty = spec.modes[stack[-1][0]], len(stack) > 1 and start == at
        end, rule = next_match(rules, text, at, empty)
        if rule is None and at == len(text):
            break
        blame = None
        if rule is None:
            later = (n for n in range(at + 1, len(text)) if next_match(rules, text, n, empty)[1])
            end, blame = next(later, len(text)), at
        elif rule.until and rule.until not in text[end:]:
            end, blame = len(text), start
        else:
            end = text.index(rule.until, end) + len(rule.until)
            word, _, mode = rule.change.partition(" ")
            if rule.error or (word == "pop" and len(stack) == 1):
                blame = start
            elif word:
                top = {"push": [stack[-1], (mode, start)], "goto": [(mode, stack[-1][1])]}
                stack[-1:] = top.get(word, [])
        at = end
        if blame is not None:
            yield "ERROR", start, end, False, blame
        elif rule.more:
            continue
        else:
            yield rule.kind, start, end, rule.skip, None
        start = end
    if start < at:
        yield "ERROR", start, at, False, start
    elif len(stack) > 1:
        yield "ERROR", at, at, False, stack[-1][1]


def _with_indentation(tokens, text):
    levels, silent, line_start, in_line = [0], set(), 0, False
    for kind, start, end, skipped, blame in tokens:
        if kind == "NL":
            skipped, line_start, in_line = skipped or not in_line, end, False
        elif not (skipped or in_line or (kind == "ERROR" and start == end)):
            in_line, width = True, 0
            for char in re.match(r"[ \t\f]*", text[line_start:])[0]:
                width = {" ": width + 1, "\t": width // 8 * 8 + 8, "\f": 0}[char]
            if width > levels[-1]:
                levels.append(width)
                silent.discard(width)
                yield "INDENT", start, start, False, None
            while width < levels[-1]:
                if levels.pop() not in silent:
                    yield "DEDENT", start, start, False, None
            if width > levels[-1]:
                levels.append(width)
                silent.add(width)
                yield "ERROR", start, start, False, start
        yield kind, start, end, skipped, blame
    closing = ["NL"] * in_line + ["DEDENT" for level in levels[1:] if level not in silent]
    for kind in closing:
        yield kind, len(text), len(text), False, None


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
