"""Chooses among rules that hooks guard. The fast paths leave their matches to the slow path."""

from __future__ import annotations

from collections.abc import Generator

from lexgen.runtime.actions import _action, _Effect
from lexgen.runtime.errors import LexError
from lexgen.runtime.hook_lexer import _HookLexer
from lexgen.runtime.matcher import _Match
from lexgen.runtime.tables import _ASKS, _LONGEST_WINS, _RULE_SETS, _RULES
from lexgen.runtime.tokens import _token


class _OwnLexer(_HookLexer):
    refusal: LexError | None = None  # What a guard of the match under way has raised.
    # The entry, offset and match that have ended a run of bad text, so no guard is asked twice.
    after_error: tuple[int, int, _Match] | None = None

    def next_match(self, entry: int, at: int) -> Generator[None, None, _Match]:
        known, self.after_error = self.after_error, None
        if known and known[:2] == (entry, at):
            return known[2]
        match = yield from super().next_match(entry, at)
        if match[0] in _ASKS and not (yield from self.passes(match, at)):
            match = yield from self.runner_up(match[0], entry, at)
        if match[0] and at > self.position:
            self.after_error = entry, at, match
        return match

    def runner_up(self, failed: int, entry: int, at: int) -> Generator[None, None, _Match]:
        unguarded = yield from super().next_match(len(_RULE_SETS) + entry, at)
        matches = []
        for rule in _RULE_SETS[entry]:
            if rule == unguarded[0]:
                matches.append(unguarded)
            elif rule in _ASKS and rule != failed:
                matches.append((yield from self.matcher.match(_ASKS[rule][0], at)))
        if _LONGEST_WINS:
            matches.sort(key=lambda match: -match[1])
        for match in matches:
            if match[0] and (match is unguarded or (yield from self.passes(match, at))):
                return match
        return unguarded

    def passes(self, match: _Match, at: int) -> Generator[None, None, bool]:
        rule, end, _, _ = match
        if ("capture", True) in _RULES[rule].actions:
            yield from self.buffer.refill(end)
        self.join_chunks()
        token = _token(_RULES[rule].kind, self.buffer.block, at, end, (rule, at, end, 0))
        self.refusal = None
        try:
            return all(bool(self.ask(name, token)) == wanted for name, wanted in _ASKS[rule][1])
        except LexError as error:
            self.refusal = error
            return True


@_action
def _do_ask(effect: _Effect, _: None) -> None:
    if isinstance(effect.lexer, _OwnLexer) and effect.lexer.refusal:
        effect.kind, effect.detail, effect.cancelled = "ERROR", effect.lexer.refusal, True
