"""The labels that subset construction gives to states: what matches the text read so far."""

from collections.abc import Callable
from dataclasses import dataclass

Offers = tuple[int, ...]  # The labels of the Accept states reached, the earliest rule's first.

# A Question state reads one of these in place of a symbol. They index a row from its end.
HOLDS, FAILS = -2, -1


@dataclass(frozen=True)
class Depends:
    """What matches depends on the next symbol."""

    by_symbol: tuple[Offers, ...]


@dataclass(frozen=True)
class Question:
    """Nothing is known until lookahead number `lookahead` has been tried at this place."""

    lookahead: int


Verdict = Offers | Depends | Question


def offers(verdict: Verdict | None, symbol: int) -> Offers:
    """What matches if `symbol` comes next."""
    if isinstance(verdict, Depends):
        return verdict.by_symbol[symbol]
    return verdict if isinstance(verdict, tuple) else ()


def depending(by_symbol: tuple[Offers, ...]) -> Verdict:
    return by_symbol[0] if len(set(by_symbol)) == 1 else Depends(by_symbol)


def rewrite(verdict: Verdict, change: Callable[[Offers], Offers]) -> Verdict:
    if isinstance(verdict, Depends):
        return depending(tuple(map(change, verdict.by_symbol)))
    return change(verdict) if isinstance(verdict, tuple) else verdict


def may_match(verdict: Verdict) -> bool:
    return bool(verdict) and not isinstance(verdict, Question)
