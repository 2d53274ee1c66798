"""The matches among which hooks' guards choose, and whether two lists of them can end unalike."""

from dataclasses import replace
from typing import NamedTuple

from lexgen.automata.subset import Budget
from lexgen.patterns.rules import Action


class Candidate(NamedTuple):
    """A rule's match. `place` is the rule's in the order of its mode."""

    end: int
    place: int
    action: Action


Candidates = tuple[Candidate, ...]  # In the order in which they are tried.
_Question = tuple[str, str, int]  # A hook, and the kind and the end of the token that it is shown.


def with_matches(earlier: Candidates, matches: list[Candidate], first: bool) -> Candidates:
    """A rule's longer match replaces its shorter one. None is tried after one with no guard."""
    by_rule = {candidate.place: candidate for candidate in (*earlier, *matches)}
    tried = []
    for candidate in sorted(by_rule.values(), key=lambda c: (0 if first else -c.end, c.place)):
        tried.append(candidate)
        if not candidate.action.asks:
            break
    return tuple(tried)


def ranked(old: Candidates, new: Candidates) -> tuple[Candidates, Candidates]:
    """With the rank of each end in its place, so that there are only so many such pairs."""
    rank = sorted({candidate.end for candidate in old + new}).index
    one, other = (tuple(c._replace(end=rank(c.end)) for c in side) for side in (old, new))
    return one, other


def may_differ(old: Candidates, new: Candidates, budget: Budget) -> bool:
    """Whether some answers of the hooks make the two take different matches."""
    stack: list[dict[_Question, bool]] = [{}]
    while stack:
        answers = stack.pop()
        budget.spend(len(old + new) + len(answers))
        outcomes = _outcome(old, answers), _outcome(new, answers)
        if question := next((q for _, q in outcomes if q), None):
            stack += (answers | {question: answer} for answer in (False, True))
        elif outcomes[0] != outcomes[1]:
            return True
    return False


def _outcome(
    candidates: Candidates, answers: dict[_Question, bool]
) -> tuple[tuple[int, Action] | None, _Question | None]:
    """The match that is taken, if any, or else the question that must be answered first."""
    for end, _, action in candidates:
        for hook, wanted in action.asks:
            if (question := (hook, action.kind, end)) not in answers:
                return None, question
            if answers[question] != wanted:
                break
        else:
            return (end, replace(action, asks=())), None
    return None, None
