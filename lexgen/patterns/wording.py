"""Character sets in the words that a person would use."""

from functools import cache

from lexgen.text import unicode
from lexgen.text.charset import ASCII, BYTES, NOTHING, ONLY_EDGE, CharSet
from lexgen.text.quoting import escape, listing, quote

_MOST_ITEMS = 14
_LINE_ENDS = CharSet.of("\r\n")


@cache
def _groups() -> list[tuple[str, CharSet, CharSet]]:
    """A phrase, the characters that earn it, and those that it then covers too. Widest first."""
    word = unicode.shorthand("w", False) | unicode.named("XID_Continue")
    digits = unicode.named("Nd")
    span = CharSet.spanning
    return [
        ("a letter", span("AZ", "az"), word - ASCII),
        ("a hexadecimal digit", unicode.POSIX["xdigit"], NOTHING),
        ("a digit", span("09"), digits),
        ("a digit from 1 to 9", span("19"), NOTHING),
        ("an octal digit", span("07"), NOTHING),
        ("a lower-case letter", span("az"), unicode.named("Ll") - ASCII),
        ("an upper-case letter", span("AZ"), unicode.named("Lu") - ASCII),
        ("white space", CharSet.of(" \t\n"), unicode.shorthand("s", False)),
        ("a line end", _LINE_ENDS, NOTHING),
        ("a control character", span("\x00\x08", "\x0e\x1b"), span("\x00\x1f")),
    ]


def in_words(chars: CharSet, universe: CharSet) -> str:
    """As in "a digit, 'E', 'e' or the end". Empty for the empty set."""
    noun = "byte" if universe == BYTES else "character"
    end = ["the end"] if chars >= ONLY_EDGE else []
    chars &= universe
    missing = universe - chars
    if not missing:
        return listing([f"any {noun}", *end])
    if len(missing) < 64:
        return ", or ".join([f"any {noun} but {listing(_items(missing, noun))}", *end])
    return listing(_items(chars, noun) + end)


def _items(chars: CharSet, noun: str) -> list[str]:
    def show(point: int) -> str:
        return f"'{escape(chr(point))}'" if noun == "byte" and point > 0x7F else quote(chr(point))

    items = []
    for phrase, needed, covered in _groups():
        beyond = CharSet.of("".join(filter(str.isalnum, (chr(stop) for _, stop in needed.ranges))))
        if needed <= chars and not beyond & chars:  # 0 to 8 is not "an octal digit or '8'".
            items.append(phrase)
            chars -= needed | covered
    left = len(chars)
    for first, stop in chars.ranges:
        if len(items) >= _MOST_ITEMS and left > 2:
            return [*items, f"one of {left:,} other {noun}s"]
        long = stop - first > 4 or (
            stop - first > 3 and chr(first).isascii() and chr(first).isalnum()
        )
        items += [f"{show(first)} to {show(stop - 1)}"] if long else map(show, range(first, stop))
        left -= stop - first
    return items
