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
    # The last choice, and where it was made. An ERROR or an INDENT may come before it is taken.
    chosen: tuple[object, _Match] | None = None

    def move_to(self, offset: int) -> None:
        self.chosen = self.chosen if offset == self.buffer.start else None
        super().move_to(offset)

    def next_match(self, entry: int, at: int) -> Generator[None, None, _Match]:
        if self.chosen and self.chosen[0] == (entry, at, self.stalls):
            return self.chosen[1]
        match = yield from super().next_match(entry, at)
        if match[0] in _ASKS:
            if not (yield from self.passes(match, at)):
                match = yield from self.runner_up(match[0], entry, at)
            self.chosen = (entry, at, self.stalls), match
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
        self.refusal, previous = None, self.previous
        if at > self.position:  # Bad text lies before it, which is going to be a token.
            self.previous = _token("ERROR", self.buffer.block, self.buffer.start, at)
        try:
            return all(bool(self.ask(name, token)) == wanted for name, wanted in _ASKS[rule][1])
        except LexError as error:
            self.refusal = error
            return True
        finally:
            self.previous = previous


@_action
def _do_ask(effect: _Effect, _: None) -> None:
    if isinstance(effect.lexer, _OwnLexer) and effect.lexer.refusal:
        effect.kind, effect.detail, effect.cancelled = "ERROR", effect.lexer.refusal, True
