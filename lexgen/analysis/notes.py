"""What is worth knowing about a spec, though nothing need be wrong with it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from lexgen.analysis.examples import Witness
from lexgen.analysis.findings import Subject
from lexgen.automata import keeping
from lexgen.automata.backing_up import longest_backup
from lexgen.automata.dfa import TooLarge
from lexgen.automata.labels import accepts_before
from lexgen.emit.traits import MOST_CHANGES, Effort, traits
from lexgen.errors.diagnostics import Diagnostic
from lexgen.text.quoting import clip, counted, quote

_SLOW_ACTIONS = {
    "ask": ("its guard", "`after` and modes are quick"),
    "until": ("until", "a lazy repeat can find a closer that is fixed"),
    "keep_capture": ("keep", "the loop finds a cut that the next character tells"),
}
_MANY_CHANGES = ("its changes of mode", f"the loop makes up to {MOST_CHANGES}")
_MOST_COMPARED = 20  # Of the rules that match one text.


def notes(subject: Subject) -> Iterator[Diagnostic]:
    yield from _hooks(subject)
    yield from _slow_rules(subject)
    with suppress(TooLarge):  # A warning has said so.
        yield from _overlaps(subject)
        if not subject.spec.recognizer:
            yield from _unmatched(subject)
            yield from _backing_up(subject)


def _hooks(subject: Subject) -> Iterator[Diagnostic]:
    spec = subject.spec
    if rule := next((rule for rule in spec.rules if rule.action.call or rule.action.asks), None):
        message = f"what these hooks do is not checked: {clip(', '.join(spec.hooks), 200)}"
        hint = (
            "a guard is taken to give either answer, and a called hook to enter or leave any mode"
        )
        yield subject.diagnostic("note", "hooks", message, rule.offset, hint)


def _slow_rules(subject: Subject) -> Iterator[Diagnostic]:
    spec = subject.spec
    for rule, own in zip(spec.rules, traits(spec, keeping.methods(subject.automaton)), strict=True):
        if own.effort == Effort.SLOW:
            causes = (_SLOW_ACTIONS[name] for name, _ in own.actions if name in _SLOW_ACTIONS)
            cause, hint = next(causes, _MANY_CHANGES)
            message = f"{rule.kind} leaves the compiled loop for Python, because of {cause}"
        elif {"capture", "lookaround"} <= rule.pattern.facts.features.keys():
            message = f"the captures of {rule.kind} are found in Python, because of its lookaround"
            hint = "one character of lookaround is quick"
        else:
            continue
        hint = f"that matters only if it is common; {hint}"
        yield subject.diagnostic("note", "slow-rule", message, rule.offset, hint)


def _overlaps(subject: Subject) -> Iterator[Diagnostic]:
    rules, told = subject.spec.rules, set()
    for mode in subject.entered:
        found = subject.outcomes(mode.name)
        alone = Counter(index for final in found for index in final)
        pairs = [
            (pair, final) for final in found for pair in combinations(final[:_MOST_COMPARED], 2)
        ]
        together = Counter(pair for pair, _ in pairs)
        for (first, second), final in pairs:
            partial = together[first, second] < min(alone[first], alone[second])
            matters = first == final[0] and rules[first].action != rules[second].action
            if partial and matters and (first, second) not in told:
                told.add((first, second))
                yield subject.diagnostic(
                    "note",
                    "overlap",
                    f"{rules[second].kind} loses some of its texts to {subject.cite(first)}",
                    rules[second].offset,
                    "neither contains the other, so only their order decides; check that order",
                    found[final],
                    mode.name,
                )


def _unmatched(subject: Subject) -> Iterator[Diagnostic]:
    for mode in subject.entered:
        if mode.rules and (witness := subject.outcomes(mode.name).get(())):
            yield subject.diagnostic(
                "note",
                "unmatched-input",
                "some input matches no rule",
                mode.offset,
                'that is a LexError; for a message of your own, add BAD = /./s -> error "..."',
                witness,
                mode.name,
            )


def _backing_up(subject: Subject) -> Iterator[Diagnostic]:
    """One note, for the mode in which the scanner goes back furthest."""
    automaton, speller = subject.automaton, subject.speller
    found = []
    for mode in subject.entered:
        start = automaton.start(subject.spec.mode_numbers[mode.name], automaton.alphabet.end)
        if backup := longest_backup(automaton.minimal, start, speller.symbols):
            found.append((backup, mode.name))
    if not found:
        return
    backup, name = max(found, key=lambda pair: (bool(pair[0].loop), len(pair[0].excess)))
    index = accepts_before(automaton.minimal.labels[backup.state], backup.excess[0])[0]
    rule = subject.spec.rules[index]
    distance = counted(len(backup.excess), "character")
    hint = "time stays linear; a rule for the unfinished text would avoid it"
    if backup.loop:
        distance = f"any distance (repeat the example's last {quote(speller.spell(backup.loop))})"
    witness = Witness(speller.spell(backup.token + backup.excess + backup.loop))
    message = f"after {rule.kind} the scanner may have to back up {distance}"
    code = "unbounded-backing-up" if backup.loop else "backing-up"
    yield subject.diagnostic("note", code, message, rule.offset, hint, witness, name)
