"""Damages valid lines, and judges a grammar's tokens by a tool's verdict."""

import importlib
import random
import tomllib
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from scripts.compare.tools import Tool, Verdict

FAULTS = ("errors missed", "with other tokens", "refused wrongly")
_CHARACTERS = "'\"`\\/*#$@?!{}()[]<>=+-.,:;_&%~| \t\n0189abefinoprtuxEUNé€"
_MOST_LINES = 4000


def own_lines(tool: Tool) -> list[str]:
    """They are thick with what is hard to scan, and rare in real files."""
    lines = tomllib.loads(Path(__file__).with_name("lines.toml").read_text("utf-8"))
    return [line.replace("⏎", "\n") for line in lines[tool.grammar].splitlines()]


def valid_lines(tool: Tool, files: Iterable[str], seed: int) -> list[str]:
    lines = sorted({line.strip() for text in files for line in text.split("\n") if len(line) < 200})
    lines = random.Random(seed).sample(lines, min(len(lines), _MOST_LINES))
    return [line for line, found in zip(lines, tool.read(lines), strict=True) if found.is_valid]


def damaged(tool: Tool, sources: list[list[str]], count: int, seed: int) -> list[str]:
    """Lines in which one character is dropped, added or replaced. The sources take turns."""
    chance, characters = random.Random(seed), [c for c in _CHARACTERS if c not in tool.avoided]
    found: dict[str, None] = {}
    for turn in range(10 * count):
        line = chance.choice(sources[turn % len(sources)])
        at, new = chance.randrange(len(line) + 1), chance.choice(characters)
        added, dropped = chance.choice([("", 1), (new, 0), (new, 1)])
        found[line[:at] + added + line[at + dropped :]] = None
        if len(found) == count:
            break
    return list(found)


def outcomes(tool: Tool, texts: list[str]) -> Iterator[tuple[str, str]]:
    """For each text, what has come of it, and the details of a fault."""
    module = importlib.import_module(f"generated.{tool.grammar}")
    for text, theirs in zip(texts, tool.read(texts), strict=True):
        try:
            ours = Verdict(tool.rows(list(module.tokenize(text)), text))
        except module.LexError as error:
            ours = Verdict(error=error.message)
        yield _outcome(ours, theirs)


def _outcome(ours: Verdict, theirs: Verdict) -> tuple[str, str]:
    if theirs.error:
        return ("refused by both", "") if ours.error else ("errors missed", theirs.error)
    if theirs.rows is None:
        return "not judged", ""
    if ours.rows is None:  # Some tools leave a stray character to their parser.
        return ("refused wrongly", str(ours.error)) if theirs.is_valid else ("refused early", "")
    for one, other in zip_longest(ours.rows, theirs.rows):
        if one != other:
            return "with other tokens", f"ours {one!r:.100}, theirs {other!r:.100}"
    return "with the same tokens", ""
