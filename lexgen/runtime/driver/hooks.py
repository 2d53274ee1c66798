"""Calls hooks on the tokens that the paths find."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from typing import Any

from lexgen.runtime.driver.conversion import _check_kinds
from lexgen.runtime.driver.turns import _Driver
from lexgen.runtime.slow.path import _allowed, _Turn
from lexgen.runtime.slow.progress import _note_stall
from lexgen.runtime.state.lexer import _Lexer
from lexgen.runtime.state.tokens import _NO_SOURCE, Token, _token
from lexgen.runtime.state.value import _Queue
from lexgen.runtime.state.view import Lexer
from lexgen.runtime.tables.spec import (
    _AFTER,
    _CALLS,
    _CALLS_BY_KIND,
    _HOOK_NAMES,
    _INDENTS,
    _RULES,
    KINDS,
    Kind,
)
from lexgen.runtime.text.block import _Block
from lexgen.runtime.text.errors import LexError

_LAYOUT = ("INDENT", "DEDENT") if _INDENTS else ()
# By kind, what it adds to a mode's entry. A hook may change a kind for another like it at no cost.
_LIKENESS = {kind: _AFTER.get(kind, 0) for kind in KINDS if kind not in ("ERROR", *_LAYOUT)}
_CALLS_BY_RULE = {r: name for r, name in _CALLS.items() if _RULES[r].kind not in _CALLS_BY_KIND}


def _check_hooks(hooks: object) -> None:
    if isinstance(hooks, type):
        raise TypeError(f"hooks must be an object, not a class: write {hooks.__name__}()")
    if missing := [name for name in _HOOK_NAMES if not callable(getattr(hooks, name, None))]:
        lack = "give hooks= an object with" if hooks is None else "the hooks object lacks"
        raise TypeError(f"{lack} these methods: {', '.join(missing)}")


def _all_tokens(driver: _Driver) -> _Turn:
    tokens = _with_hooks(driver)
    return driver.converter.apply(tokens, driver.lexer) if driver.converter else tokens


def _with_hooks(driver: _Driver) -> _Turn:
    """The paths run on for as long as no hook changes what they depend on.

    For a Scanner, the lexer's position at each token is the end of the match that it stands for.
    """
    lexer, view = driver.lexer, Lexer(driver.lexer)
    by_kind: dict[Kind, Any] = dict.fromkeys(KINDS)
    by_kind.update((kind, getattr(lexer.hooks, name)) for kind, name in _CALLS_BY_KIND.items())
    by_rule = {rule: getattr(lexer.hooks, name) for rule, name in _CALLS_BY_RULE.items()}
    buffer, finds_skipped, gives_skipped = lexer.buffer, lexer.finds_skipped, lexer.gives_skipped
    keeps_position, has_after, indents = lexer.matcher.keeps_memo, bool(_AFTER), _INDENTS
    while True:
        yield from _queued(lexer)
        state = lexer.state
        for token in driver.tokens(None):
            if token is None:
                yield None
                continue
            before = state
            state, kind, text = lexer.state, token.kind, token.text
            skipped = finds_skipped and token.skipped
            hook = by_kind[kind]
            if hook is None and by_rule:
                hook = by_rule.get(_noted_rule(token))
            if hook is not None:
                view._token, view._kept = token, text
                try:
                    result = hook(token, view)
                except BaseException as error:
                    _replace(lexer, view, token, kind, error, before.after)
                    break
                if (
                    result is not None
                    or lexer.state is not state
                    or token.text is not text
                    or not text
                    or (token.kind is not kind and _LIKENESS.get(token.kind) != _LIKENESS[kind])
                    or (has_after and token.skipped is not skipped)
                ):
                    _replace(lexer, view, token, kind, result, before.after)
                    break
                view._token, skipped = None, token.skipped
            if keeps_position:
                buffer.start = token._at + len(text)
            if not (skipped or (indents and kind in _LAYOUT)):
                lexer.previous = token
            elif skipped and not gives_skipped:
                continue
            yield token
        else:
            return


def _noted_rule(token: Token) -> int:
    return detail[0] if type(detail := token._detail) is tuple else 0


def _queued(lexer: _Lexer) -> Iterator[Token]:
    while lexer.state.queue:
        (token, queue), after = lexer.state.queue, lexer.state.after
        if not token.skipped and token.kind not in _LAYOUT:
            lexer.previous, after = token, _AFTER.get(token.kind, 0)
        lexer.state = lexer.state.updated(queue=queue, after=after)
        if lexer.gives_skipped or not token.skipped:
            yield token


def _replace(
    lexer: _Lexer, view: Lexer, token: Token, kind: Kind, result: object, after: int
) -> None:
    """Queue what a hook has made of its token. `result` is what it returned or raised."""
    start = token.start
    lexer.stop(start)
    try:
        if isinstance(result, BaseException):
            raise result
        built = [token] if result is None else _listed(result, kind, _noted_rule(token))
    except LexError as error:
        if lexer.strict:
            raise
        detail = error.with_traceback(None)
        built = [_token("ERROR", token._block, start, start + len(view._kept), detail)]
    finally:  # A hook that is a generator has run only now.
        view._token, lexer.state = None, lexer.state.updated(after=after)
        del result  # An exception's traceback holds this frame.
    tokens, end = [_with_source(given, token) for given in built], start + len(view._kept)
    _check_kinds(given.kind for given in tokens)
    queue: _Queue = None
    for given in reversed([_allowed(given, lexer) for given in tokens]):
        queue = given, queue
    stalls = _note_stall(lexer, kind, _noted_rule(token), start) if end == start else None
    lexer.move(end, lexer.state.updated(queue=queue, stalls=stalls))


def _with_source(built: Token, match: Token) -> Token:
    """A token that a hook has built, in the match's source. It keeps a place that is not there."""
    if built._block.filename != _NO_SOURCE:
        return built
    source, start, place = match._block, built.start, (built.line, built.column)
    if (start, place) == (0, (1, 1)):  # It has no place, and so may be given again and again.
        built, start = copy.copy(built) if type(built) is Token else built, match.start
    if 0 <= start - source.base <= len(source.text) and place in ((1, 1), source.locate(start)):
        built._block, built._at = source, start - source.base
    else:
        built._block = _Block(built._block.text, start, *place, source.filename)
    return built


def _listed(result: object, kind: Kind, rule: int) -> list[Token]:
    items: list[Any] = list(result) if isinstance(result, Iterable) else [None]
    if not all(isinstance(item, Token) for item in items):
        name = _CALLS_BY_KIND.get(kind) or _CALLS[rule]
        raise TypeError(f"the hook {name} must return None or a list of tokens, not {result!r:.80}")
    return items
