"""The parts of a regex that match one character: classes, shorthands and properties."""

import string
from functools import lru_cache

from lexgen.errors.diagnostics import Problem, suggest
from lexgen.patterns.tree import Chars
from lexgen.syntax.escapes import Reader, read_escape
from lexgen.text import host_unicode, unicode
from lexgen.text.charset import ASCII, CharSet
from lexgen.text.quoting import clip, quote

Flags = frozenset[str]
EXACTLY_RE = "re"  # A flag: there are no POSIX classes, and only LF ends a line.
HOST_UNICODE = "host"  # A flag: shorthands and letter case are those of the running Python.


def shorthand(letter: str, flags: Flags) -> CharSet:
    if HOST_UNICODE in flags and "a" not in flags:
        return host_unicode.shorthand(letter)
    return unicode.shorthand(letter, "a" in flags)


def _folded(chars: CharSet, flags: Flags) -> CharSet:
    if "i" not in flags:
        return chars
    if HOST_UNICODE in flags and "a" not in flags:
        return host_unicode.fold_case(chars)
    return unicode.fold_case(chars, "a" in flags)


@lru_cache(maxsize=4096)
def single(char: str, flags: Flags) -> Chars:
    return Chars(_folded(CharSet.of(char), flags))


@lru_cache(maxsize=256)
def _outside(chars: CharSet, universe: CharSet) -> CharSet:
    return universe - chars


def read_class_escape(reader: Reader, flags: Flags) -> CharSet | None:
    """The set of `\\d`, `\\p{...}` and their like, if the reader stands after such a backslash."""
    start, letter = reader.offset - 1, reader.peek()
    if not letter or letter not in "dswpDSWP":
        return None
    reader.take()
    negated = letter.isupper()
    if letter in "pP":
        name = (reader.take_until("}") if reader.accept("{") else reader.take()) or ""
        negated ^= name.startswith("^")
        chars = _property(name.removeprefix("^"), start)
        chars = _folded(chars & ASCII if reader.binary else chars, flags)
    else:
        chars = shorthand(letter.lower(), flags)
    return _outside(chars, reader.universe) if negated else chars


def _property(name: str, offset: int) -> CharSet:
    try:
        return unicode.named(name)
    except KeyError:
        hint = suggest(clip(name), unicode.property_names())
        raise Problem(
            "unknown-property",
            f"no Unicode property is named {quote(clip(name))}",
            offset,
            hint or r"name a category, a script or a property: \p{Lu}, \p{Greek}, \p{XID_Start}",
        ) from None


def read_class(reader: Reader, flags: Flags) -> CharSet:
    """The set of `[...]`. The reader has just passed the bracket."""
    start = reader.offset - 1
    negated = reader.accept("^")
    ranges: list[tuple[int, int]] = []
    sets: set[CharSet] = set()
    while not ((ranges or sets) and reader.accept("]")):
        offset = reader.offset
        first = last = _member(reader, flags, start)
        if reader.peek() == "-" and reader.peek(2) != "-]":
            reader.take()
            last = _member(reader, flags, start)
            _check_range(first, last, offset)
        if isinstance(first, CharSet):
            sets.add(first)
        elif isinstance(last, str):
            ranges.append((ord(first), ord(last) + 1))
    chars = _union(frozenset([_folded(CharSet.merge(ranges), flags), *sets]))
    return _outside(chars, reader.universe) if negated else chars


_union = lru_cache(maxsize=256)(CharSet.union)  # A class with \w in it has hundreds of ranges.


def _check_range(first: str | CharSet, last: str | CharSet, offset: int) -> None:
    if isinstance(first, CharSet) or isinstance(last, CharSet):
        message = "a range needs one character at each end"
        raise Problem("bad-range", message, offset, r"write \- for a hyphen")
    if first > last:
        message = f"the range from {quote(first)} to {quote(last)} runs backwards"
        raise Problem("bad-range", message, offset, rf"write {last}-{first}, or \- for a hyphen")


def _member(reader: Reader, flags: Flags, class_start: int) -> str | CharSet:
    if not reader.peek():
        hint = r"a slash ends the regex even inside a class: write \/ there; write \[ for a bracket"
        raise Problem("unclosed", "this class is never closed", class_start, hint)
    if reader.accept("\\"):
        chars = read_class_escape(reader, flags)
        return read_escape(reader) if chars is None else chars
    chars = _posix(reader, flags)
    return reader.plain() if chars is None else chars


def _posix(reader: Reader, flags: Flags) -> CharSet | None:
    index = reader.index
    if EXACTLY_RE in flags or not reader.accept("[:"):
        return None
    negated, name = reader.accept("^"), reader.take_while(string.ascii_letters)
    if not (name and reader.accept(":]")):
        reader.index = index
        return None
    if name not in unicode.POSIX:
        hint = suggest(name, unicode.POSIX) or f"choose from {', '.join(unicode.POSIX)}"
        message = f"no POSIX class is named {quote(clip(name))}"
        raise Problem("unknown-property", message, reader.origin + index, hint)
    chars = _folded(unicode.POSIX[name], flags | {"a"})
    return _outside(chars, reader.universe) if negated else chars
