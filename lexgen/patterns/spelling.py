"""Character sets and assertions as a person would write them in a regex."""

from functools import cache

from lexgen.patterns import boundary
from lexgen.patterns.boundary import Boundary
from lexgen.text import unicode
from lexgen.text.charset import ANYTHING, ASCII, NOTHING, ONLY_EDGE, UNICODE, CharSet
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


def _cover(chars: CharSet, exactly: bool = False) -> tuple[str, CharSet]:
    """Names for most of what a set holds beyond ASCII, and all that those names stand for."""
    names, covered, left = "", NOTHING, chars - ASCII
    for name, members, wide in _named_sets() if len(left.ranges) > _FEW_RANGES else ():
        fits = (members if exactly else wide) <= chars
        if len(wide.ranges) > _FEW_RANGES and fits and len(wide & left) * 2 > len(wide):
            names, covered, left = names + name, covered | members, left - wide
        if len(left.ranges) <= _FEW_RANGES:
            break
    return names, covered


def spell_character(point: int, special: str = "", binary: bool = False) -> str:
    """With a backslash if it is `special`."""
    char = chr(point)
    if char in special:
        return "\\" + char
    return escape(char) if binary and not char.isascii() else visible(char)


def _members(chars: CharSet, binary: bool, special: str = "\\]", most: int | None = None) -> str:
    """The inside of a class, with an ellipsis after `most` ranges."""

    def member(point: int) -> str:
        by_place = "^" * (point == chars.ranges[0][0]) + "-" * (point != chars.ranges[-1][1] - 1)
        return spell_character(point, special + by_place, binary)

    def span(first: int, stop: int) -> str:
        if stop - first > 3 or (stop - first == 3 and chr(first).isalnum()):
            return f"{member(first)}-{member(stop - 1)}"
        return "".join(map(member, range(first, stop)))

    shown = chars.ranges[:most]
    return "".join(span(*ends) for ends in shown) + "…" * (len(shown) < len(chars.ranges))


def _bracketed(chars: CharSet, negated: bool, binary: bool) -> str:
    names, covered = ("", NOTHING) if binary else _cover(chars)
    extra, lacking = _members(chars - covered, binary, most=_MOST_RANGES), covered - chars
    is_one_name = names.count("\\") == 1 and not (extra or negated)
    text = names if is_one_name else f"[{'^' if negated else ''}{names}{extra}]"
    if lacking:
        text += f" {'|' if negated else '-'} [{_members(lacking, binary, most=_MOST_RANGES)}]"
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
        char = spell_character(chars.ranges[0][0], "", binary)
        return f"'{char}'" if char in " .,;:`-_" else char  # Alone, these are easy to miss.
    forms = [_bracketed(chars, False, binary), _bracketed(missing, True, binary)]
    best = min(forms, key=lambda form: ("…" in form, len(form)))
    is_range = len(best) == 5 and best[2] == "-" and best[1].isalnum() and best[3].isalnum()
    return best[1:-1] if is_range else best


@cache
def spell_class(chars: CharSet, universe: CharSet = UNICODE) -> str:
    """A class of exactly these characters, however long that is, for a regex of a spec."""
    binary = len(universe) == 256

    def form(members: CharSet, opener: str) -> str:
        names, covered = ("", NOTHING) if binary else _cover(members, exactly=True)
        rest = _members(members - covered, binary, "\\[]/-")
        if names.count("\\") == 1 and not rest and opener == "[":
            return names
        escaped = "\\" * (not names and rest.startswith(":"))  # It must not look like [:alpha:].
        return f"{opener}{names}{escaped}{rest}]" if members else ""

    forms = filter(None, [form(chars, "["), form(universe - chars, "[^")])
    return min(forms, key=len) if chars else r"[^\s\S]"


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
