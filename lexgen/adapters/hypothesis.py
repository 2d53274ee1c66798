"""Texts of one kind, as a Hypothesis strategy."""

import unicodedata
from typing import Any

from lexgen.adapters._checks import check_kinds
from lexgen.analysis.sampling import EXOTIC, Sampler, Texts, Turn
from lexgen.automata.subset import Budget
from lexgen.builds import SpecBuild
from lexgen.errors.extras import needing
from lexgen.pipeline import build_file
from lexgen.storage import sources

with needing("hypothesis"):
    from hypothesis import strategies

__all__ = ["texts"]

_GOING_ON = strategies.integers(0, 5)
_PICKS = strategies.integers(0, 127) | strategies.integers(0, EXOTIC * 200_000)


def texts(spec: sources.StrPath, kind: str) -> strategies.SearchStrategy[Any]:
    """Texts that scan as one token of a kind. They shrink toward short, plain ones.

    `spec` is a path or a bundled name. The texts of a `bytes` spec are bytes.
    """
    path = sources.locate(spec)
    built = build_file(path, sources.read_bytes(path), reads_files=True)
    if not isinstance(built, SpecBuild):
        raise TypeError(f"{spec} is a machine, and has no kinds")
    check_kinds([kind], built.automaton.spec.kinds)
    found = Sampler(built.automaton, Budget(), built.module).texts(kind)
    if found is None:
        raise ValueError(f"no text is one token of the kind {kind}")
    return _spelt(found).filter(found.is_one_token)


@strategies.composite
def _spelt(draw: strategies.DrawFn, found: Texts) -> str | bytes:
    """Each character takes its own draws, so that fewer draws mean a shorter text."""

    def guide(text: str, may_end: bool, ways: int) -> Turn | None:
        if may_end and not draw(_GOING_ON):
            return None
        return draw(strategies.integers(0, ways - 1)), draw(_PICKS)

    # lexgen's Unicode may be newer, with digits that this Python's `int` would refuse.
    return found.spell(guide, lambda char: unicodedata.category(char) != "Cn")
