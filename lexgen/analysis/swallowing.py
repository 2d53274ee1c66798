"""Finds white space that is a token on its own, and is skipped beside other white space."""

from collections.abc import Iterator
from typing import NamedTuple

from lexgen.analysis.examples import Witness
from lexgen.analysis.findings import Subject
from lexgen.automata.dfa import DEAD
from lexgen.automata.guessing import Guesser, Run
from lexgen.automata.labels import Accepts
from lexgen.errors.diagnostics import Diagnostic
from lexgen.patterns.tree import first_characters


class _Reading(NamedTuple):
    whole: Run
    part: Run | None = None  # An attempt that starts somewhere in the same text.
    lost: int | None = None  # The rule that has won such an attempt.


def swallowed_tokens(subject: Subject) -> Iterator[Diagnostic]:
    spec, speller, alphabet = subject.spec, subject.speller, subject.automaton.alphabet
    blanks = [symbol for symbol in speller.symbols if speller.spell([symbol]).isspace()]
    chars = alphabet.chars(blanks)
    rules = {at: r.action for at, r in enumerate(spec.rules) if first_characters(r.pattern) & chars}
    skips = {at for at, action in rules.items() if action.skip and not action.keep}
    tokens = {at for at, action in rules.items() if action.last_kind not in (None, "ERROR")}
    entered, told = {mode.name for mode in subject.entered}, set()
    for entry, rule_set in enumerate(spec.rule_sets):
        own = set(rule_set.rules)
        if rule_set.mode not in entered or not (own & skips and own & tokens):
            continue
        for skip, lost, witness in _losses(subject, entry, blanks, skips, tokens):
            if skip not in told:
                told.add(skip)
                yield subject.diagnostic(
                    "warning",
                    "swallowed-token",
                    f"{spec.rules[skip].kind} can skip white space that would be a token of "
                    f"{subject.cite(lost)}",
                    spec.rules[skip].offset,
                    r"leave that white space out of the skip rule, as /[^\S\n]+/ does a line end",
                    witness._replace(after=rule_set.after[0]),
                    rule_set.mode,
                )


def _losses(
    subject: Subject, entry: int, blanks: list[int], skips: set[int], tokens: set[int]
) -> Iterator[tuple[int, int, Witness]]:
    """Texts of white space that a skip rule wins, though one of `tokens` wins a part of them."""
    guesser = Guesser(subject.automaton, subject.automaton.minimal, subject.budget)

    def lost_by(found: Accepts | None, run: Run) -> int | None:
        return found[0] if found and found[0] in tokens and not run.obligations else None

    def start(before: tuple[int, ...]) -> _Reading:
        return _Reading(run := guesser.start(entry, before), run)

    def edges(reading: _Reading) -> Iterator[tuple[int, _Reading]]:
        for symbol in blanks:
            for _, whole in guesser.advance(reading.whole, symbol):
                if whole.state == DEAD:
                    continue
                if reading.part is None:
                    yield symbol, reading._replace(whole=whole)
                    continue
                yield symbol, _Reading(whole, guesser.start(entry, [symbol]))
                for found, part in guesser.advance(reading.part, symbol):
                    lost = lost_by(found, part)
                    yield symbol, _Reading(whole, part if lost is None else None, lost)

    for (whole, part, lost), paths in subject.speller.explore(start, edges):
        winner = (guesser.at_end(whole) or [-1])[0]
        last = lost if part is None else lost_by(guesser.at_end(part), part)
        if winner in skips and last is not None:
            yield winner, last, paths.witness(_Reading(whole, part, lost))
