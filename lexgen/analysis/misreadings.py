"""Parts of a spec that probably do not mean what their author thinks. These need no search."""

from collections.abc import Iterator
from contextlib import suppress

from lexgen.analysis.findings import Subject
from lexgen.automata.combinations import side_by_side, wanted_labels
from lexgen.automata.dfa import TooLarge
from lexgen.errors.diagnostics import Diagnostic
from lexgen.patterns.spelling import spell_class
from lexgen.patterns.tree import Chars, Combination, walk
from lexgen.text.charset import CharSet
from lexgen.text.quoting import clip


def misreadings(subject: Subject) -> Iterator[Diagnostic]:
    yield from (subject.diagnostic("warning", *pitfall) for pitfall in subject.spec.pitfalls)
    yield from _complemented_characters(subject)
    with suppress(TooLarge):  # The budget stays spent, so the next proof reports it.
        yield from _useless_subtractions(subject)


def _complemented_characters(subject: Subject) -> Iterator[Diagnostic]:
    """Beside `&` or `-`, such a complement does what it seems to."""
    nodes = [node for node in walk(subject.spec.patterns) if not isinstance(node, Combination)]
    parts = [*subject.spec.patterns, *(part for node in nodes for part in node.children())]
    for node in dict.fromkeys(parts):
        if isinstance(node, Combination) and not node.wanted:
            [operand] = node.unwanted
            if operand.facts.shortest == operand.facts.longest == 1:
                message = "this is every text but that character, of any length, and not one other"
                sets = (inner.chars for inner in walk([operand]) if isinstance(inner, Chars))
                others = spell_class(subject.spec.universe - CharSet.union(sets))
                hint = f"for one other character, write /{clip(others)}/"
                yield subject.diagnostic(
                    "warning", "complemented-character", message, node.offsets[0], hint
                )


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
