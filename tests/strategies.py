"""Random patterns, specs and texts over an alphabet small enough for things to match."""

import itertools
from dataclasses import replace

from hypothesis import strategies as st

from tests.reference import CALLS, END_REGEXES, GUARDS, Rule, Spec

ATOMS = [
    "a",
    "b",
    "a",
    "b",
    "c",
    " ",
    "[ab]",
    "[^a]",
    ".",
    r"\w",
    r"\s",
    r"\n",
    r"\r",
    "é",
    "(?i:A)",
]
ASSERTIONS = [
    *("^", "$", r"\A", r"\Z", r"\b", r"\B", "(?=a)", "(?!b)", "(?<=a)", "(?<!b)"),
    *(r"(?=\s|$)", r"(?!a|\b)", "(?=ab)", "(?!a*b)", "(?<=ab)", "(?<!a.)", "(?=a(?<!ba))"),
]
REPEATS = ["*", "+", "?", "{2}", "{0,2}", "{2,}"]


def regexes(atoms=ATOMS, repeats=REPEATS, leaves=6):
    def extend(parts):
        return st.one_of(
            st.tuples(parts, parts).map("".join),
            st.tuples(parts, parts).map("(?:{0[0]}|{0[1]})".format),
            st.tuples(parts, st.sampled_from(repeats)).map("(?:{0[0]}){0[1]}".format),
        )

    return st.recursive(st.sampled_from(atoms), extend, max_leaves=leaves)


@st.composite
def rich_regexes(draw):
    """Never empty, and with assertions, lookahead or lazy repeats."""
    atom = st.sampled_from(ATOMS)
    if draw(st.integers(0, 3)) == 0:
        bodies = atom | st.sampled_from(
            ["(?:a|ab)", "(?:ab|a)", r"(?:a\b|.)", "(?:|a)", "(?:a*|b)"]
        )
        repeats = st.sampled_from(["", "*", "+", "?", "*?", "+?", "??", "{1,2}?"])
        parts = st.one_of(st.tuples(bodies, repeats).map("".join), st.sampled_from(ASSERTIONS))
        body = draw(atom) + "".join(draw(st.lists(parts, min_size=1, max_size=4)))
    else:
        part = st.one_of(st.just(""), regexes(ATOMS + ASSERTIONS, leaves=3))
        parts = [draw(part), draw(atom), draw(part)]
        for name in draw(st.sampled_from(["", "", "x", "xy"])):
            at = draw(st.integers(0, 2))
            parts[at] = f"(?P<{name}>{parts[at]}){draw(st.sampled_from(['', '', '+']))}"
        body = "".join(parts)
    for _ in range(draw(st.sampled_from([0, 0, 0, 1, 1, 2]))):
        inner = draw(regexes(leaves=3)) + draw(st.sampled_from(["", "b", "$", "(?!a*c)"]))
        body += f"(?{draw(st.sampled_from('=!'))}{inner})"
    return body


def nonempty_regexes():
    part = st.one_of(st.just(""), regexes(leaves=3))
    return st.tuples(part, st.sampled_from(ATOMS), part).map("".join)


@st.composite
def plain_specs(draw, patterns=None):
    found = draw(
        st.lists(nonempty_regexes() if patterns is None else patterns, min_size=1, max_size=4)
    )
    return Spec(
        {"main": [Rule(f"K{n}", regex, draw(st.booleans())) for n, regex in enumerate(found)]}
    )


WORDS = st.sampled_from(["when", "unless"])
KEEPS = st.one_of(
    st.tuples(st.sampled_from(["[ab]{2,}", "a.+?"]), st.just("c?"), st.integers(1, 2)),
    st.tuples(
        st.sampled_from(["a", "a+", "[ab]+", "a|ab", r"\w+?"]),
        st.sampled_from(["b", "a?", "b{0,2}(?!ca)", r"\s+", " *\\n", r"(?: a)*\b"]),
        st.just("k"),
    ),
)


@st.composite
def rich_specs(draw):
    names = ["main", "m1", "m2"][: draw(st.integers(1, 3))]
    change = st.sampled_from(["pop", *(f"{w} {name}" for w in ("push", "goto") for name in names)])
    changes = st.one_of(st.just(()), st.tuples(change), st.lists(change, max_size=2).map(tuple))
    changes = changes.filter(lambda found: [word[:3] for word in found] != ["pus", "pop"])
    indent = draw(st.booleans())
    one_in = {n: st.sampled_from([False] * (n - 1) + [True]) for n in (4, 8)}

    def rule():
        kind = draw(st.sampled_from(["A", "B", "C"]))
        regex = draw(st.one_of(st.sampled_from(ATOMS), rich_regexes()))
        if draw(one_in[8]):
            return Rule(kind, regex, changes=draw(changes), error=True)
        if draw(one_in[8]):
            pops = draw(st.sampled_from([("pop",), ("pop",), ("pop", "pop"), ("pop", "goto main")]))
            return Rule(
                kind, draw(st.sampled_from(["$", "a*", "(?=ab)"])), draw(st.booleans()), pops
            )
        if draw(one_in[8]):
            return Rule(
                kind,
                draw(st.sampled_from(END_REGEXES)),
                False,
                draw(changes),
                error=draw(one_in[4]),
            )
        if draw(one_in[8]):
            head, tail, keep = draw(KEEPS)
            options = {"more": draw(one_in[8]), "keep": keep}
            return Rule(kind, f"(?P<k>{head}){tail}", draw(one_in[4]), draw(changes), **options)
        sides = st.sampled_from(["", "", "^ *", "$", "a+", r"\b", "(?<!ab)", "(?!b*c)b?"])
        fixed = st.sampled_from(["b", "aa", "\r", "", *([None] * 4 if "<x>" in regex else [])])
        until = draw(st.tuples(sides, fixed, sides)) if draw(one_in[8]) else ()
        return Rule(kind, regex, draw(one_in[4]), draw(changes), draw(one_in[8]), until=until)

    modes = {name: [rule() for _ in range(draw(st.integers(1, 4)))] for name in names}
    for name, earlier in zip(names[1:], names, strict=False):  # Never in a circle.
        if draw(st.booleans()):
            regex = draw(st.sampled_from(["$", "a*", "(?!b)", "(?=ab)", " ?"]))
            empty = Rule("G", regex, draw(st.booleans()), (f"goto {earlier}",))
            modes[name].insert(draw(st.integers(0, 1)), empty)
        if draw(one_in[4]):
            idle = Rule(
                "G", draw(st.sampled_from(ATOMS)), draw(st.booleans()), (f"goto {earlier}",)
            )
            modes[name].insert(draw(st.integers(0, 1)), replace(idle, keep=0))
    if draw(one_in[4]):
        kinds = sorted({"ERROR", *(rule.kind for rules in modes.values() for rule in rules)})
        guard = st.tuples(WORDS, st.sampled_from(kinds), st.sampled_from(kinds))
        for rules in modes.values():
            rules[:] = (replace(r, after=tuple(draw(st.lists(guard, max_size=2)))) for r in rules)
        if draw(st.booleans()):  # Inserted tokens. No guard names I, so there is no circle.
            after = (("when", draw(st.sampled_from(kinds))),)
            inserted = Rule("I", draw(st.sampled_from(ATOMS)), keep=0, after=after)
            at_end = Rule("A", r"\Z", after=tuple(draw(st.lists(guard, min_size=1, max_size=1))))
            modes["main"][:0] = [inserted, at_end, Rule("E", r"\Z")]
    if indent:
        modes["main"][:0] = [
            Rule("NL", draw(st.sampled_from([r"\r?\n", r"(\n[ \t]*)+"]))),
            Rule("S", r"[ \t\f]+", skip=True),
        ]
    return Spec(modes, indent, draw(one_in[4]))


@st.composite
def specs_with_hooks(draw):
    spec = draw(rich_specs())
    asks = st.lists(st.tuples(WORDS, st.sampled_from(sorted(GUARDS))), max_size=2).map(tuple)
    calls = st.none() | st.sampled_from(CALLS[:4] if spec.indent else CALLS)

    def with_hooks(rule):
        if rule.kind in ("G", "I", "NL") or rule.leaves or rule.regex in END_REGEXES or rule.error:
            return rule
        return replace(rule, asks=draw(asks), call=None if rule.more else draw(calls))

    modes = {name: list(map(with_hooks, rules)) for name, rules in spec.modes.items()}
    modes["main"] += [Rule("B", "b", call="watch"), Rule("C", "c")]
    return replace(spec, modes=modes)


PIECES = [*"aaabbc \n\ré?A", "\r\n", "ab", "\n  ", "\n\t", "\n ", "\f", "😀"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def all_texts(alphabet, longest):
    for size in range(longest + 1):
        yield from map("".join, itertools.product(alphabet, repeat=size))


@st.composite
def chunkings(draw, text):
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
    return [text[start:stop] for start, stop in itertools.pairwise([0, *cuts, len(text)])]
