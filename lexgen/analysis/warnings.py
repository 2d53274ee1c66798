"""Parts of a spec that provably have no effect, or that can only end in an error."""

from collections import defaultdict
from collections.abc import Iterator

from lexgen.analysis.findings import Subject
from lexgen.analysis.outcomes import Outcomes, with_assertions
from lexgen.automata.combinations import side_by_side, wanted_labels
from lexgen.automata.dfa import TooLarge, flood
from lexgen.diagnostics import Diagnostic
from lexgen.patterns.quoting import listing
from lexgen.patterns.rules import MAIN
from lexgen.patterns.tree import Combination

_MOST_NAMED = 5


def warnings(subject: Subject) -> Iterator[Diagnostic]:
    yield from _unused_fragments(subject)
    yield from _unused_modes(subject)
    try:
        yield from _useless_subtractions(subject)
        yield from _rules_that_never_win(subject)
        yield from _endless_modes(subject)
    except TooLarge as error:
        message = f"the rules were not all checked, as that needs more than {error.limit}"
        hint = "long lookahead with large counts in it is the usual cause"
        yield subject.diagnostic("warning", "not-checked", message, 0, hint)


def _unused_fragments(subject: Subject) -> Iterator[Diagnostic]:
    for name, offset in subject.spec.unused_fragments.items():
        hint = "name it in a pattern, or remove it; without `let` it would be a rule"
        message = f"the fragment {name} is never used"
        yield subject.diagnostic("warning", "unused-fragment", message, offset, hint)


def _unused_modes(subject: Subject) -> Iterator[Diagnostic]:
    used = flood((mode.name for mode in subject.entered), lambda name: subject.mode(name).includes)
    for mode in subject.spec.modes:
        if mode.name not in used:
            message = f"the mode {mode.name} is never entered or included"
            hint = f"add `-> push {mode.name}` to a rule, unless a parser calls push_mode for it"
            yield subject.diagnostic("warning", "unreachable-mode", message, mode.offset, hint)
    for mode in subject.entered:
        if not mode.rules:
            message = f"the mode {mode.name} has no rules, so all input in it is an error"
            hint = "rules outside any mode form main, where scanning starts"
            hint = hint if mode.name == MAIN else "add rules, or `include main`"
            yield subject.diagnostic("warning", "empty-mode", message, mode.offset, hint)


def _useless_subtractions(subject: Subject) -> Iterator[Diagnostic]:
    automaton = subject.automaton
    for node in automaton.solved:
        if isinstance(node, Combination) and node.wanted and node.unwanted:
            operands = side_by_side(node, automaton.alphabet, automaton.solved, subject.budget)
            labels = set(operands.labels)
            kept = [label for label in labels if wanted_labels(node) <= label]
            for index, offset in enumerate(node.offsets):
                if kept and not any(~index in label for label in kept):
                    message = "this subtraction removes nothing: no text matches both sides"
                    hint = 'a range of characters is written /[a-z]/, not "a"-"z"'
                    yield subject.diagnostic(
                        "warning", "useless-subtraction", message, offset, hint
                    )


def _rules_that_never_win(subject: Subject) -> Iterator[Diagnostic]:
    """A rule is judged in its own mode: a mode that includes it may hide it on purpose."""
    automaton, spec = subject.automaton, subject.spec
    for number, mode in enumerate(spec.modes):
        found = subject.outcomes(mode.name)
        winners = {final[0] for final in found if final}
        lost: dict[int, Outcomes] = defaultdict(dict)
        for final, witness in found.items():
            for index in final[1:]:
                lost[index][final] = witness
        for index in mode.rules:
            rule = spec.rules[index]
            if index in winners or rule.home != mode.name:
                continue
            if (
                index not in lost
                and "assertion" in rule.pattern.facts.features
                and not spec.recognizer
            ):
                longer = with_assertions(automaton, subject.speller, number, subject.budget, index)
                yield _never_wins(
                    subject, index, longer, "a longer match wins; check its lookahead"
                )
            else:
                yield _never_wins(subject, index, lost[index], None)


def _never_wins(subject: Subject, index: int, lost: Outcomes, hint: str | None) -> Diagnostic:
    rule = subject.spec.rules[index]
    if not lost:
        hint = "look for an empty class, an & or - that leaves nothing, or an assertion that fails"
        message = f"{rule.kind} matches nothing"
        return subject.diagnostic("warning", "matches-nothing", message, rule.offset, hint)
    winners = list(dict.fromkeys(final[0] for final in lost))
    names = list(map(subject.cite, winners[:_MOST_NAMED])) + (
        ["others"] if len(winners) > _MOST_NAMED else []
    )
    message = f"{rule.kind} can never win: whatever it matches goes to {listing(names)}"
    hint = hint or f"at equal length the earlier rule wins; move {rule.kind} up, or remove it"
    witness = next(iter(lost.values()))
    return subject.diagnostic(
        "warning", "unreachable-rule", message, rule.offset, hint, witness, rule.home
    )


def _endless_modes(subject: Subject) -> Iterator[Diagnostic]:
    def moves_on_to(name: str) -> Iterator[str]:
        actions = (rule.action for rule in subject.rules_of(name))
        return (action.mode or name for action in actions if action.change == "goto")

    pushers = defaultdict(list)
    for index in sorted({index for mode in subject.entered for index in mode.rules}):
        if (action := subject.spec.rules[index].action).change == "push" and action.mode:
            pushers[action.mode].append(index)
    for name, indexes in pushers.items():
        rules = (rule for other in flood([name], moves_on_to) for rule in subject.rules_of(other))
        if not any(rule.action.change == "pop" for rule in rules):
            found = subject.outcomes(MAIN).items()
            shown = (w for final, w in found if final and final[0] in indexes and not w.before)
            yield subject.diagnostic(
                "warning",
                "endless-mode",
                f"the mode {name} can never be left, so the input will end inside it",
                subject.spec.rules[indexes[0]].offset,
                f"give {name} a rule with `-> pop`, or enter it with goto",
                next(shown, None),
            )
