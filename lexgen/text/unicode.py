"""Unicode properties and case folding, from the shipped table and never from the interpreter."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate

from lexgen.text.charset import ASCII, CharSet

_GROUPS = {"gc": "gc", "generalcategory": "gc", "sc": "sc", "script": "sc"}
_GROUPS |= {"scx": "scx", "scriptextensions": "scx"}


@cache
def _records() -> list[tuple[str, list[str], str]]:
    """The table's lines as (group, names, data)."""
    from importlib.resources import files  # It is slow to import, and ASCII needs no table.

    text = files("lexgen.text").joinpath("unicode.txt").read_text(encoding="ascii")
    rows = (line.split(";") for line in text.splitlines() if not line.startswith("#"))
    return [(group, names.split(), data) for group, names, data in rows]


def _only(wanted: str) -> str:
    return next(data for group, _, data in _records() if group == wanted)


def version() -> str:
    return _only("version")


def _loosely(name: str) -> str:
    return "".join(char for char in name.lower() if char not in " _-")


@cache
def _index() -> dict[tuple[str, str], str]:
    """Data by (group, name), and by ("", name) for the first group that has the name."""
    index: dict[tuple[str, str], str] = {}
    for group, names, data in _records():
        for name in map(_loosely, names):
            index[group, name] = data
            index.setdefault(("", name), data)
    return index


def main_names() -> list[str]:
    """One name for each property."""
    return [names[0] for group, names, _ in _records() if names and group != "scx"]


def property_names() -> list[str]:
    return [name for _, names, _ in _records() for name in names]


@lru_cache(maxsize=512)
def named(name: str) -> CharSet:
    """The characters of `\\p{name}`. Raises KeyError for an unknown name."""
    group, _, value = _loosely(name).replace(":", "=").rpartition("=")
    group, value = group and _GROUPS[group], "lc" if value in ("l&", "isl&") else value
    if (group, value) not in _index():  # Only the scripts whose extensions differ have those.
        group, value = ("sc", value) if group == "scx" else (group, value.removeprefix("is"))
    bounds = list(accumulate(map(int, _index()[group, value].split())))
    return CharSet(tuple(zip(bounds[::2], bounds[1::2], strict=True)))


@cache
def shorthand(letter: str, ascii_only: bool) -> CharSet:
    """The characters of `\\d`, `\\s` or `\\w`, as `re` has them."""
    if letter == "s":
        return POSIX["space"] if ascii_only else named("White_Space") | CharSet.between(0x1C, 0x1F)
    if letter == "d":
        return POSIX["digit"] if ascii_only else named("Nd")
    return POSIX["word"] if ascii_only else named("L") | named("N") | CharSet.of("_")


POSIX = {
    "alnum": CharSet.spanning("09", "AZ", "az"),
    "alpha": CharSet.spanning("AZ", "az"),
    "ascii": ASCII,
    "blank": CharSet.of(" \t"),
    "cntrl": CharSet.spanning("\x00\x1f", "\x7f"),
    "digit": CharSet.spanning("09"),
    "graph": CharSet.spanning("!~"),
    "lower": CharSet.spanning("az"),
    "print": CharSet.spanning(" ~"),
    "punct": CharSet.spanning("!/", ":@", "[`", "{~"),
    "space": CharSet.spanning("\t\r", " "),
    "upper": CharSet.spanning("AZ"),
    "word": CharSet.spanning("09", "AZ", "az", "_"),
    "xdigit": CharSet.spanning("09", "AF", "af"),
}


class Cases:
    """From groups of characters that differ only in case."""

    def __init__(self, groups: Iterable[Sequence[int]]) -> None:
        self._pairs = sorted((one, other) for group in groups for one in group for other in group)

    def fold(self, chars: CharSet) -> CharSet:
        """The set with every other case of its members."""
        pairs = self._pairs
        return chars | CharSet.merge(
            (other, other + 1)
            for first, stop in chars.ranges
            for _, other in pairs[bisect_left(pairs, (first,)) : bisect_left(pairs, (stop,))]
        )


@cache
def _cases(ascii_only: bool) -> Cases:
    if ascii_only:
        return Cases((upper, upper + 32) for upper in POSIX["upper"])
    return Cases(list(map(int, group.split(","))) for group in _only("cases").split())


@lru_cache(maxsize=4096)
def fold_case(chars: CharSet, ascii_only: bool) -> CharSet:
    return _cases(ascii_only).fold(chars)


def upper(text: str) -> str:
    """As `str.upper`, also for the letters whose capitals this Python does not know yet."""

    def capital(char: str) -> str:
        if char.isascii() or char != char.upper() or ord(char) not in named("Ll"):
            return char.upper()
        return chr(next(iter(fold_case(CharSet.of(char), False) & named("Lu")), ord(char)))

    return "".join(map(capital, text))


def is_identifier(text: str) -> bool:
    if text.isascii():
        return text.isidentifier()
    starts = text[0] == "_" or ord(text[0]) in named("XID_Start")
    return starts and all(ord(char) in named("XID_Continue") for char in text)


@cache
def printable() -> CharSet:
    """The characters that show as themselves."""
    return CharSet.union([*map(named, "LMNPS"), CharSet.of(" ")])
