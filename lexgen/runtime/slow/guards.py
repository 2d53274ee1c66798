"""Chooses among rules that hooks guard. The fast paths leave their matches to the slow path."""

from __future__ import annotations

from collections.abc import Generator

from lexgen.runtime.matching.matcher import _Match
from lexgen.runtime.slow.actions import _action, _Effect
from lexgen.runtime.slow.choosing import _best_match
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import _token
from lexgen.runtime.state.value import _Choice
from lexgen.runtime.state.view import Lexer
from lexgen.runtime.tables.spec import _ASKS, _LONGEST_WINS, _RULE_SETS, _RULES
from lexgen.runtime.text.errors import LexError


def _next_match(lexer: _Lexer, entry: int, at: int) -> Generator[None, None, _Match]:
    """The state holds the guards' choice until that match is taken, so each is asked once."""
    if (choice := lexer.state.choice) and (choice.entry, choice.at) == (entry, at):
        return choice.match
    match = yield from _best_match(lexer, entry, at)
    if match[0] not in _ASKS:
        return match
    choice = yield from _ask(lexer, entry, at, match)
    choice = choice or (yield from _runner_up(lexer, entry, at, match[0]))
    lexer.state = lexer.state.updated(choice=choice)
    return choice.match


def _runner_up(lexer: _Lexer, entry: int, at: int, failed: int) -> Generator[None, None, _Choice]:
    unguarded = yield from _best_match(lexer, len(_RULE_SETS) + entry, at)
    matches = []
    for rule in _RULE_SETS[entry]:
        if rule == unguarded[0]:
            matches.append(unguarded)
        elif rule in _ASKS and rule != failed:
            matches.append((yield from lexer.matcher.match(_ASKS[rule][0], at)))
    if _LONGEST_WINS:
        matches.sort(key=lambda match: -match[1])
    for match in matches:
        if match is unguarded and match[0]:
            break
        if match[0] and (choice := (yield from _ask(lexer, entry, at, match))):
            return choice
    return _Choice(entry, at, unguarded, None)


def _ask(
    lexer: _Lexer, entry: int, at: int, match: _Match
) -> Generator[None, None, _Choice | None]:
    """None if a guard of the match's rule fails."""
    (rule, end, _, _), buffer, previous = match, lexer.buffer, lexer.previous
    if ("capture", True) in _RULES[rule].actions:
        yield from buffer.refill(end)
    lexer.join_chunks()
    token = _token(_RULES[rule].kind, buffer.block, at, end, (rule, at, end, 0))
    if at > lexer.position + lexer.state.joined:  # Bad text lies before it, which will be a token.
        lexer.previous = _token("ERROR", buffer.block, lexer.position, at)
    try:
        for name, wanted in _ASKS[rule][1]:
            if bool(getattr(lexer.hooks, name)(token, Lexer(lexer))) != wanted:
                return None
    except LexError as error:
        return _Choice(entry, at, match, error.with_traceback(None))
    finally:
        lexer.previous = previous
    return _Choice(entry, at, match, None)


@_action
def _do_ask(effect: _Effect, _: None) -> None:
    if (choice := effect.lexer.state.choice) and choice.refusal:
        effect.kind, effect.detail, effect.cancelled = "ERROR", choice.refusal, True
