"""Character sets and assertions as a person would write them in a regex."""

from collections.abc import Iterator
from functools import cache

from lexgen.patterns import boundary
from lexgen.patterns.boundary import Boundary
from lexgen.text import unicode
from lexgen.text.charset import ANYTHING, ASCII, NOTHING, ONLY_EDGE, CharSet
from lexgen.text.quoting import escape, visible

_MOST_RANGES = 16
_FEW_RANGES = 4


@cache
def _named_sets() -> list[tuple[str, CharSet, CharSet]]:
    """A name, its set, and the part of that beyond ASCII. The largest first, then the commonest."""
    sets = [(f"\\{letter}", unicode.shorthand(letter, False)) for letter in "wds"]
    names = ["XID_Continue", "XID_Start", *unicode.main_names()]
    sets += ((f"\\p{{{name}}}", unicode.named(name)) for name in names)
    return sorted(((n, chars, chars - ASCII) for n, chars in sets), key=lambda s: -len(s[2]))


def _cover(chars: CharSet) -> tuple[str, CharSet]:
    """Names for most of what a set holds beyond ASCII, and all that those names stand for."""
    names, covered, left = "", NOTHING, chars - ASCII
    for name, members, wide in _named_sets() if len(left.ranges) > _FEW_RANGES else ():
        if len(wide.ranges) > _FEW_RANGES and wide <= chars and len(wide & left) * 2 > len(wide):
            names, covered, left = names + name, covered | members, left - wide
        if len(left.ranges) <= _FEW_RANGES:
            break
    return names, covered


def _char(point: int, binary: bool) -> str:
    char = chr(point)
    return escape(char) if binary and not char.isascii() else visible(char)


def _inside(chars: CharSet, binary: bool) -> Iterator[str]:
    def member(point: int) -> str:
        is_syntax = chr(point) in "\\]" or (chr(point) == "^" and point == chars.ranges[0][0])
        is_syntax |= chr(point) == "-" and point != chars.ranges[-1][1] - 1
        return ("\\" if is_syntax else "") + _char(point, binary)

    for first, stop in chars.ranges[:_MOST_RANGES]:
        long = stop - first > 3 or (stop - first == 3 and chr(first).isalnum())
        yield (
            f"{member(first)}-{member(stop - 1)}"
            if long
            else "".join(map(member, range(first, stop)))
        )
    yield "…" if len(chars.ranges) > _MOST_RANGES else ""


def _bracketed(chars: CharSet, negated: bool, binary: bool) -> str:
    names, covered = ("", NOTHING) if binary else _cover(chars)
    extra, lacking = "".join(_inside(chars - covered, binary)), covered - chars
    is_one_name = names.count("\\") == 1 and not (extra or negated)
    text = names if is_one_name else f"[{'^' if negated else ''}{names}{extra}]"
    if lacking:
        text += f" {'|' if negated else '-'} [{''.join(_inside(lacking, binary))}]"
    return text


@cache
def spell_set(chars: CharSet, universe: CharSet) -> str:
    """`a`, `0-9`, `[^"\\\\]`, `\\p{XID_Start}`."""
    binary, missing = len(universe) == 256, universe - chars
    if chars >= ONLY_EDGE:
        rest = chars & universe
        return f"{spell_set(rest, universe)} or the edge" if rest else "the edge"
    if not missing:
        return "any"
    if len(chars) == 1:
        char = _char(chars.ranges[0][0], binary)
        return f"'{char}'" if char in " .,;:`-_" else char  # Alone, these are easy to miss.
    forms = [_bracketed(chars, False, binary), _bracketed(missing, True, binary)]
    best = min(forms, key=lambda form: ("…" in form, len(form)))
    is_range = len(best) == 5 and best[2] == "-" and best[1].isalnum() and best[3].isalnum()
    return best[1:-1] if is_range else best


def spell_class(chars: CharSet) -> str:
    """A class of exactly these characters, however long that is."""
    names, covered = _cover(chars)
    names, covered = (names, covered) if covered <= chars else ("", NOTHING)

    def member(point: int) -> str:
        return f"\\{chr(point)}" if chr(point) in "\\[]^-/" else visible(chr(point))

    spans = (
        dict.fromkeys([member(first), member(stop - 1)]) for first, stop in (chars - covered).ranges
    )
    rest = "".join("-".join(span) for span in spans)
    return names if names.count("\\") == 1 and not rest else f"[{names}{rest}]"


def spell_boundary(condition: Boundary, universe: CharSet) -> str:
    known = {
        "^": boundary.LINE_START,
        "$": boundary.LINE_END,
        r"\A": boundary.TEXT_START,
        r"\Z": boundary.TEXT_END,
    }
    for name, other in known.items():
        if set(other.cases) == set(condition.cases):
            return name
    for ascii_only, negated in [(a, n) for a in (False, True) for n in (False, True)]:
        if boundary.word_boundary(unicode.shorthand("w", ascii_only), negated) == condition:
            return r"\B" if negated else r"\b"

    def look(direction: str, chars: CharSet) -> str:
        if chars == ANYTHING:
            return ""
        negated = chars >= ONLY_EDGE
        inside = spell_set((~chars if negated else chars) & universe, universe)
        return f"(?{direction}{'!' if negated else '='}{inside})"

    cases = [look("<", before) + look("", after) for before, after in condition.cases if after]
    return " | ".join(cases) or ("ε" if cases else "never")
