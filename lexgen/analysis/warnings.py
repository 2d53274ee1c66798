"""Parts of a spec that have no effect, or can only end in an error."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from lexgen.analysis.findings import Subject
from lexgen.analysis.misreadings import misreadings
from lexgen.analysis.outcomes import Outcomes, outcomes, with_assertions
from lexgen.analysis.swallowing import swallowed_tokens
from lexgen.automata.dfa import TooLarge, reachable_from
from lexgen.automata.guessing import Guesser
from lexgen.automata.labels import Accepts
from lexgen.automata.lexer import Automaton, build_nfa
from lexgen.automata.subset import determinize
from lexgen.errors.diagnostics import Diagnostic
from lexgen.patterns.rules import MAIN, Change, Mode
from lexgen.text.quoting import listing

_MOST_NAMED = 5


def warnings(subject: Subject) -> Iterator[Diagnostic]:
    yield from _unused_fragments(subject)
    yield from misreadings(subject)
    yield from _unused_modes(subject)
    knows_modes = not subject.spec.called_hooks  # A hook may push and pop.
    yield from _useless_pops(subject) if knows_modes else ()
    try:
        yield from _rules_that_never_win(subject)
        yield from swallowed_tokens(subject)
        yield from _endless_modes(subject) if knows_modes else ()
    except TooLarge as error:
        message = f"the rules were not all checked, as that needs more than {error.limit}"
        hint = "many lookaheads or a long lookbehind are the usual cause; the module is unaffected"
        yield subject.diagnostic("warning", "not-checked", message, 0, hint)


def _unused_fragments(subject: Subject) -> Iterator[Diagnostic]:
    for name, offset in subject.spec.unused_fragments.items():
        hint = "name it in a pattern, or remove it; without `let` it would be a rule"
        message = f"the fragment {name} is never used"
        yield subject.diagnostic("warning", "unused-fragment", message, offset, hint)


def _useless_pops(subject: Subject) -> Iterator[Diagnostic]:
    rules = subject.spec.rules
    enough = max([0, *(-rule.action.depth_change for rule in rules)])

    def entered_from(place: tuple[str, int]) -> Iterator[tuple[str, int]]:
        """Modes, each with at least as many below it as there can be, up to `enough`."""
        for rule in subject.rules_of(place[0]):
            depth = place[1]
            for word, mode in rule.action.changes:
                depth = min(depth + (word == "push"), enough)
                if mode:
                    yield mode, depth

    deepest: dict[int, int] = {}
    for name, depth in sorted(
        reachable_from([(MAIN, 0)], entered_from), key=lambda place: place[1]
    ):
        deepest |= dict.fromkeys(subject.mode(name).rules, depth)
    for index, depth in sorted(deepest.items()):
        rule = rules[index]
        is_empty_pop = rule.action.leaves and not rule.pattern.facts.longest
        if is_empty_pop and depth + rule.action.depth_change < 0:
            lack = "too few modes lie" if depth else "no mode lies"
            message = f"{rule.kind} can never match: {lack} below this one to pop to"
            hint = (
                r"enter its mode with push; for a token at the end of the input, write /\Z/ alone"
            )
            yield subject.diagnostic("warning", "useless-pop", message, rule.offset, hint)


def _unused_modes(subject: Subject) -> Iterator[Diagnostic]:
    used = reachable_from(
        (mode.name for mode in subject.entered), lambda name: subject.mode(name).includes
    )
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


def _rules_that_never_win(subject: Subject) -> Iterator[Diagnostic]:
    """A rule is checked in its own mode: a mode that includes it may hide it on purpose."""
    automaton, spec = subject.automaton, subject.spec
    for mode in spec.modes:
        found, entries = subject.outcomes(mode.name), spec.entries_of(mode.name)
        if not spec.recognizer and any(rule.is_end_rule for rule in subject.rules_of(mode.name)):
            for entry in map(spec.end_entry, entries):
                found = found | with_assertions(automaton, subject.speller, entry, subject.budget)
        winners = {final[0] for final in found if final}
        if spec.guarded_ends:  # One that comes after such a rule has its turn too.
            winners.update(index for index in mode.rules if _follows_an_end(subject, mode, index))
        lost: dict[int, Outcomes] = defaultdict(dict)
        for final, witness in found.items():
            for index in final[1:]:
                lost[index][final] = witness
        for index in mode.rules:
            rule = spec.rules[index]
            if index in winners or rule.home != mode.name:
                continue
            hint, taken = None, lost[index]
            number = next((at for at in entries if index in spec.rule_sets[at].rules), None)
            if number is None:
                message = f"{rule.kind} can never win: its guards rule each other out"
                hint = "nested blocks must all hold"
                hint += "" if rule.action.asks_in_vain else "; list several kinds in one `after`"
                yield subject.diagnostic("warning", "unreachable-rule", message, rule.offset, hint)
                continue
            if spec.first:
                hint = f"the earliest rule that matches wins; move {rule.kind} up, or remove it"
            elif not (taken or spec.recognizer) and "assertion" in rule.pattern.facts.features:
                taken = with_assertions(automaton, subject.speller, number, subject.budget, index)
                hint = "a longer match wins; check its lookahead" if taken else None
            taken = taken or _hidden(subject, number, index)
            if not (rule.action.asks and any(_may_yield(subject, f, index) for f in taken)):
                yield _never_wins(subject, index, taken, hint)


def _follows_an_end(subject: Subject, mode: Mode, index: int) -> bool:
    """Whether a rule for the end of the input is in force after a guarded one, and not hidden."""
    spec = subject.spec
    for guarded in (spec.rules[at] for at in spec.guarded_ends if at != index):
        kinds = [guarded.action.last_kind] if guarded.action.last_kind else spec.kinds
        for entry in {spec.entry_after(mode.name, kind) for kind in kinds}:
            ends = [at for at in spec.rule_sets[entry].rules if spec.rules[at].is_end_rule]
            if index in ends and all(at in spec.guarded_ends for at in ends[: ends.index(index)]):
                return True
    return False


def _may_yield(subject: Subject, final: Accepts, index: int) -> bool:
    """Whether hooks guard all the rules that take a text before a given one."""
    earlier = final[: final.index(index)] if index in final else final
    return all(subject.spec.rules[other].action.asks for other in earlier)


def _hidden(subject: Subject, mode: int, index: int) -> Outcomes:
    """Who takes a shortest text of a rule. The spec's DFA drops some losers early."""
    automaton, budget, alphabet = subject.automaton, subject.budget, subject.automaton.alphabet
    rule = replace(subject.spec.rules[index], after=())
    spec = replace(subject.spec, rules=(rule,), modes=(Mode(MAIN, (0,)),))
    nfa = build_nfa(spec, alphabet, automaton.solved)
    dfa = determinize(nfa, budget)
    alone = Automaton(spec, alphabet, automaton.solved, nfa, dfa, dfa)
    at_end = spec.rules[0].is_end_rule and not (
        spec.recognizer or spec.rules[0].pattern.facts.longest
    )
    entry, mode = (spec.end_entry(0), subject.spec.end_entry(mode)) if at_end else (0, mode)
    if (witness := outcomes(alone, subject.speller, [entry], budget).get((0,))) is None:
        return {}
    guesser = Guesser(automaton, automaton.minimal, budget)
    start = guesser.start(mode, alphabet.encode(witness.before))
    found = guesser.match(start, alphabet.encode(witness.text))[1]
    if spec.recognizer and not found:  # An earlier rule takes only a part, and so rejects it.
        shorter = (alphabet.encode(witness.text[:end]) for end in range(len(witness.text)))
        found = next(filter(None, (guesser.match(start, part)[1] for part in shorter)), ())
    return {found: witness} if found else {}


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
    pushers = defaultdict(list)
    for index in sorted({index for mode in subject.entered for index in mode.rules}):
        if (action := subject.spec.rules[index].action).depth_change > 0:
            pushers[action.changes[-1].mode].append(index)
    pushers.pop("", None)
    for name, indexes in pushers.items():
        rules = (
            r
            for other in reachable_from([name], lambda n: subject.targets(n, "goto"))
            for r in subject.rules_of(other)
        )
        above = (
            r for other in reachable_from([name], subject.targets) for r in subject.rules_of(other)
        )
        pops = any(Change("pop") in rule.action.changes for rule in rules)
        if not pops and all(rule.action.changes.count(Change("pop")) < 2 for rule in above):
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
