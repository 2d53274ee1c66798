"""What the passes that examine a spec have in common."""

from functools import cached_property

from lexgen.analysis.examples import Speller, Witness
from lexgen.analysis.outcomes import Outcomes, outcomes
from lexgen.automata.dfa import reachable_from
from lexgen.automata.lexer import Automaton
from lexgen.automata.subset import Budget
from lexgen.errors.diagnostics import Diagnostic, Severity, Source
from lexgen.patterns.rules import MAIN, Mode, Rule
from lexgen.text.quoting import quote


class Subject:
    """A built spec, with the results that several passes need."""

    def __init__(self, source: Source, automaton: Automaton, budget: Budget) -> None:
        self.budget = budget
        self.source, self.automaton, self.spec = source, automaton, automaton.spec
        self.speller = Speller(automaton.alphabet)
        self._outcomes: dict[str, Outcomes] = {}

    def mode(self, name: str) -> Mode:
        return self.spec.modes[self.spec.mode_numbers[name]]

    def rules_of(self, name: str) -> list[Rule]:
        return [self.spec.rules[index] for index in self.mode(name).rules]

    def targets(self, name: str, word: str | None = None) -> list[str]:
        """The modes that a mode's rules enter, or enter by one action."""
        changes = (change for rule in self.rules_of(name) for change in rule.action.changes)
        return [change.mode for change in changes if change.mode and word in (None, change.word)]

    def outcomes(self, mode: str) -> Outcomes:
        """Under all that its guards may say."""
        if mode not in self._outcomes:
            entries = self.spec.entries_of(mode)
            self._outcomes[mode] = outcomes(self.automaton, self.speller, entries, self.budget)
        return self._outcomes[mode]

    @cached_property
    def entered(self) -> list[Mode]:
        """The modes that scanning can be in. A hook may enter any."""
        included = {name for mode in self.spec.modes for name in mode.includes}
        others = self.spec.mode_numbers.keys() - included if self.spec.called_hooks else ()
        names = reachable_from([MAIN, *others], self.targets)
        return [mode for mode in self.spec.modes if mode.name in names]

    def cite(self, index: int) -> str:
        rule = self.spec.rules[index]
        return f"{rule.kind} ({self.source.cite(rule.offset)})"

    def diagnostic(
        self,
        severity: Severity,
        code: str,
        message: str,
        offset: int,
        hint: str,
        witness: Witness | None = None,
        mode: str = MAIN,
    ) -> Diagnostic:
        """An example is scanned in `mode`, and after `witness.before`; the message says so."""
        message = f"in mode {mode}, {message}" if mode != MAIN else message
        if witness and witness.before:
            message += f" (the example must follow {quote(witness.before)})"
        if witness and witness.after:
            message += f" (the token before the example must be {witness.after})"
        example = self.spec.as_input(witness.text) if witness else None
        return self.source.diagnostic(severity, code, message, offset, hint, example)
