"""The loops of Pygments' two kinds of lexer, with lexgen's automaton in place of `re`.

Each state is an automaton of its own, made when a text first enters it. The automaton chooses the
rule. For a callback, that one rule's own pattern then makes the match object.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pygments.lexer import ExtendedRegexLexer, LexerContext, RegexLexer
from pygments.token import Error, Text, Whitespace, _TokenType

from lexgen.adapters._patching import log_left_out
from lexgen.adapters._pygments_patterns import DeferredPattern
from lexgen.matching.lazy_rules import LazyRules, one_mode
from lexgen.matching.regexes import Match, Regex

_Token = tuple[int, Any, str]
_Rule = tuple[Any, Any, Any]  # As Pygments has it: a `match`, an action and a change of state.
_Action = tuple[Any, Any, Any, Any]  # A token's type or else a callback, a `match` and a change.

_REGEX_TOKENS = RegexLexer.get_tokens_unprocessed
_EXTENDED_TOKENS = ExtendedRegexLexer.get_tokens_unprocessed
_FOREIGN = Regex("a pattern of another engine", r"\1")  # No automaton takes it.
_MOST_STATES = 4096


class _State(NamedTuple):
    source: list[_Rule]  # Holding it keeps its `id` ours.
    as_it_was: list[_Rule]  # A plugin may change the list.
    rules: LazyRules
    actions: list[_Action]  # By rule.

    def stand_in(self, mode: int, index: int) -> Any:
        return self.as_it_was[index][0]


_STATES: dict[int, _State] = {}


def _regex(match: Any) -> Regex:
    pattern = getattr(match, "__self__", None)
    if not (isinstance(pattern, re.Pattern | DeferredPattern) and match.__name__ == "match"):
        return _FOREIGN
    return Regex(f"{pattern.pattern!r:.60}", pattern.pattern, pattern.flags)


def _state_of(source: list[_Rule], owner: str) -> _State:
    if (state := _STATES.get(id(source))) and state.as_it_was == source:
        return state
    rules = one_mode(tuple(_regex(match) for match, _, _ in source))
    log_left_out(rules, owner)
    actions: list[_Action] = [(None, None, None, None)]
    for match, action, change in source:
        is_type = type(action) is _TokenType
        actions.append((action if is_type else None, None if is_type else action, match, change))
    if len(_STATES) >= _MOST_STATES:
        _STATES.clear()
    state = _STATES[id(source)] = _State(source, source[:], rules, actions)
    return state


class _Matchers(dict[str, tuple[Match, list[_Action]]]):
    """By the name of a state, its matcher for one text and its actions."""

    def __init__(self, lexer: Any, text: str, stop: int) -> None:
        self.states, self.owner, self.text, self.stop = lexer._tokens, type(lexer), text, stop

    def __missing__(self, name: str) -> tuple[Match, list[_Action]]:
        state = _state_of(self.states[name], f"{self.owner.__name__}, state {name}")
        found = self[name] = (
            state.rules.matcher(self.text, self.stop, state.stand_in),
            state.actions,
        )
        return found


def _is_served(lexer: Any, text: object) -> bool:
    """One that has all its patterns from elsewhere, as when it is profiled, runs as before."""
    root = getattr(lexer, "_tokens", {}).get("root")
    return isinstance(text, str) and not (root and not hasattr(root[0][0], "__self__"))


def _by_re(actions: list[_Action], text: str, at: int, stop: int) -> tuple[int, int, str]:
    for rule, (_, _, match, _) in enumerate(actions):
        if rule and (found := match(text, at, stop)):
            return rule, at, found.group()
    return 0, at, ""


def _change(stack: list[str], change: Any) -> None:
    """The state at the bottom is never popped."""
    if isinstance(change, int):
        del stack[1 if abs(change) >= len(stack) else change :]
        return
    for name in (change,) if change == "#push" else change:
        if name != "#pop":
            stack.append(stack[-1] if name == "#push" else name)
        elif len(stack) > 1:
            stack.pop()


def regex_tokens(self: Any, text: str, stack: Sequence[str] = ("root",)) -> Iterator[_Token]:
    is_served = _is_served(self, text)
    return _scan(self, text, stack) if is_served else _REGEX_TOKENS(self, text, stack)


def _scan(lexer: Any, text: str, first: Sequence[str]) -> Iterator[_Token]:
    matchers, stack, at = _Matchers(lexer, text, len(text)), list(first), 0
    match, actions = matchers[stack[-1]]
    while True:
        rule, _, value = match(0, at)
        kind, callback, pattern, change = actions[rule]
        if kind is not None:
            yield at, kind, value
            at += len(value)
        elif callback is not None:
            found = pattern(text, at)
            yield from callback(lexer, found)
            at = found.end()
        elif rule:
            at += len(value)
        elif at == len(text):
            return
        else:
            if text[at] == "\n":
                stack = ["root"]
                match, actions = matchers["root"]
            yield at, Whitespace if text[at] == "\n" else Error, text[at]
            at += 1
        if change is not None:
            _change(stack, change)
            match, actions = matchers[stack[-1]]


def extended_tokens(self: Any, text: Any = None, context: Any = None) -> Iterator[_Token]:
    if not _is_served(self, context.text if context else text):
        return _EXTENDED_TOKENS(self, text, context)
    return _scan_extended(self, context or LexerContext(text, 0))


def _scan_extended(lexer: Any, context: Any) -> Iterator[_Token]:
    """Here only a token's type or a callback moves on, and a callback may change anything."""
    text = context.text
    matchers = _Matchers(lexer, text, context.end)
    match, actions = matchers[context.stack[-1]]
    while True:
        at, end = context.pos, context.end
        if end != matchers.stop:
            matchers = _Matchers(lexer, text, end)
            match, actions = matchers[context.stack[-1]]
        is_usual = 0 <= at <= min(end, len(text))
        rule, _, value = match(0, at) if is_usual else _by_re(actions, text, at, end)
        kind, callback, pattern, change = actions[rule]
        if kind is not None:
            yield at, kind, value
            context.pos = at + len(value) if is_usual else pattern(text, at, end).end()
        elif callback is not None:
            yield from callback(lexer, pattern(text, at, end), context)
            if not change:
                match, actions = matchers[context.stack[-1]]
        elif not rule:
            if at >= min(end, len(text)):
                return
            if text[at] == "\n":
                context.stack = ["root"]
                match, actions = matchers["root"]
            yield at, Text if text[at] == "\n" else Error, text[at]
            context.pos += 1
        if change is not None:
            _change(context.stack, change)
            match, actions = matchers[context.stack[-1]]
