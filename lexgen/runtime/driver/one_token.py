"""A whole text as one token, which `until` or `more` may make longer than a match."""

from __future__ import annotations

from typing import NoReturn

from lexgen.runtime.driver.turns import _Driver
from lexgen.runtime.matching.matcher import _Matcher
from lexgen.runtime.matching.whole_by_dfa import _whole_rule
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import Token
from lexgen.runtime.tables.spec import _CALLS, _RULES
from lexgen.runtime.tables.text_str import _checked, _Text
from lexgen.runtime.text.buffer import _Buffer

_DFA_DECIDES = False
_EXTENDING = {n for n, r in enumerate(_RULES) if {"until", "more"} & dict(r.actions).keys()}
_ASKING = {n for n, r in enumerate(_RULES) if ("ask", None) in r.actions}
_NEEDS_HOOK = "a hook decides about this text, so give it to tokenize, with hooks="


class _NoHooks:
    def __getattr__(self, name: str) -> NoReturn:
        raise TypeError(_NEEDS_HOOK)


def _extended(text: _Text) -> tuple[Token, tuple[int, ...]] | None:
    """The first token and its last match, if it goes on after its first match."""
    matcher = _Matcher(_Buffer(text := _checked(text)))
    rule, end, _, _ = matcher.match_now(0, 0)
    if rule not in _EXTENDING and not (_EXTENDING and rule in _ASKING):
        return None
    tokens = _Driver(_Lexer(matcher, "token", True, _NoHooks()), None).tokens(None)
    token = next((token for token in tokens if token and token.text), None)
    if token is None:
        return None
    return token, token._detail if isinstance(token._detail, tuple) else (rule, 0, end)


def _deciding_rule(text: _Text) -> int:
    """The rule that gives the whole text its kind, or 0."""
    if found := _extended(text):
        token, (rule, *_) = found
        rule = rule if token.end == len(text) and token.kind != "ERROR" else 0
    else:
        rule = _whole_rule(text)
    if rule in _ASKING or rule in _CALLS:
        raise TypeError(_NEEDS_HOOK)
    return rule


def _last_match(text: _Text) -> tuple[int, int]:
    """The start and the end of the match that holds the captures of an accepted text."""
    _, start, end, *_ = found[1] if (found := _extended(text)) else (0, 0, len(text))
    return start, end


def _token_fault(text: _Text) -> tuple[int, str | None] | None:
    """Where an extended token stops in a rejected text, and its message if it is an error."""
    if not (found := _extended(text)):
        return None
    token, (rule, _, stop, *_) = found
    return token.end if rule else stop, token.message
