"""`Lexer.token` for any copy of PLY, with lexgen's automaton in place of `re`.

PLY itself collects, checks and orders the rules, and keeps the state. Rules store attributes of
their own on a lexer, so ours start with `_lex_`.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from lexgen.adapters._patching import log_left_out
from lexgen.matching.lazy_rules import LazyRules, StandIns, blanks, one_mode
from lexgen.matching.regexes import Match, Regex


class _State(NamedTuple):
    masters: Any  # PLY's list of joined patterns. Holding it keeps its `id` ours.
    rules: LazyRules
    stand_ins: StandIns
    actions: list[Any]  # By rule: its function, its type, and the master that has it.


@lru_cache(maxsize=256)
def _split(master: re.Pattern[str], groups: tuple[int, ...]) -> list[Regex]:
    """The rules that PLY has joined, each in one of these groups."""
    names = {number: name for name, number in master.groupindex.items()}
    found, rest = [], "|" + master.pattern
    for number in reversed(groups):
        rest, opener, body = rest.rpartition(f"|(?P<{names[number]}>")
        found.append(Regex(names[number], opener[1:] + body, master.flags))
    return found[::-1]


def state_of(masters: Any, ignore: str) -> _State:
    regexes = list(blanks(ignore, masters[0][0].flags if masters else 0))
    actions: list[Any] = [None] * (1 + len(regexes))
    for master, by_group in masters:
        groups = tuple(number for number, entry in enumerate(by_group) if entry)
        regexes += _split(master, groups)
        actions += ((*by_group[number], master) for number in groups)
    rules = one_mode(tuple(regexes))
    return _State(masters, rules, rules.joined(), actions)


class _Scan:
    """The matcher for one text in one state. Clones of a lexer share it, so it never changes."""

    __slots__ = ("actions", "ignore", "masters", "match", "matchers", "states", "text")

    text: Any
    masters: Any
    ignore: Any
    match: Match
    actions: list[Any]
    states: dict[tuple[int, str], _State]
    matchers: dict[tuple[int, str], Match]  # For this text. Each has a memo that must not be lost.

    def __init__(self) -> None:
        self.text = self.masters = self.ignore = None
        self.states, self.matchers = {}, {}

    def __reduce__(self) -> tuple[object, ...]:
        return _Scan, ()

    def moved_to(self, text: str, masters: Any, ignore: str, logs: bool) -> "_Scan":
        scan, key = _Scan(), (id(masters), "".join(ignore))
        scan.text, scan.masters, scan.ignore = text, masters, ignore
        scan.states = self.states if len(self.states) < 1000 else {}
        if text is self.text and scan.states is self.states:
            scan.matchers = self.matchers
        if not (state := scan.states.get(key)):
            state = scan.states[key] = state_of(masters, ignore)
            if logs:
                log_left_out(state.rules, "PLY")
        if key not in scan.matchers:
            scan.matchers[key] = state.rules.matcher(text, None, state.stand_ins)
        scan.match, scan.actions = scan.matchers[key], state.actions
        return scan


def _get_match(lexer: Any) -> Any:
    if isinstance(last := lexer._lex_last, tuple):
        master, text, start = last
        last = lexer._lex_last = master.match(text, start)
    return last


def _set_match(lexer: Any, match: Any = None) -> None:
    lexer._lex_last = match


def attributes(ply: ModuleType, logs: bool) -> dict[str, object]:
    """What to give the class `Lexer` of a module like `ply.lex`."""
    # `re` makes the last match that went to a function, if someone asks for it.
    lexmatch = property(_get_match, _set_match, _set_match)
    token = _token_method(ply, logs)
    return {"token": token, "lexmatch": lexmatch, "_lex_scan": None, "_lex_last": None}


def _token_method(ply: Any, logs: bool) -> Callable[[Any], Any]:
    # After 3.11, PLY dropped `optimize` and its check of types, and takes back a token's `lexer`.
    new_token, is_classic = ply.LexToken, hasattr(ply.Lexer, "writetab")

    def token(self: Any) -> Any:
        at, length, text, ignore = self.lexpos, self.lexlen, self.lexdata, self.lexignore
        scan = self._lex_scan or _Scan()
        while at < length:
            if scan.masters is not self.lexre or scan.text is not text or scan.ignore is not ignore:
                scan = self._lex_scan = scan.moved_to(text, self.lexre, ignore, logs)
            rule, at, value = scan.match(0, at)
            if at >= length:
                break
            found = new_token()
            found.lineno = self.lineno
            found.lexpos = at
            if not rule:
                if result := unmatched(self, found, text, at):
                    return result
                at = self.lexpos
                continue
            function, kind, master = scan.actions[rule]
            found.type = kind
            found.value = value
            if function is None:
                at += len(value)
                if kind:
                    self.lexpos = at
                    return found
                continue
            found.lexer = self
            self._lex_last = master, text, at
            self.lexpos = at = at + len(value)
            result = function(found)
            if not is_classic:
                del found.lexer
            if not result:
                at, ignore = self.lexpos, self.lexignore
            elif not is_classic or self.lexoptimize or result.type in self.lextokens:
                return result
            else:
                return checked(self, result, function, text, at)
        return end(self, at)

    def checked(lexer: Any, found: Any, function: Any, text: str, at: int) -> Any:
        if found.type in getattr(lexer, "lextokens_all", ()):  # These include the literals.
            return found
        code = function.__code__
        rule = f"{code.co_filename}:{code.co_firstlineno}: Rule '{function.__name__}'"
        raise ply.LexError(f"{rule} returned an unknown token type '{found.type}'", text[at:])

    def unmatched(lexer: Any, found: Any, text: str, at: int) -> Any:
        """A literal, or what `t_error` gives."""
        if text[at] in lexer.lexliterals:
            found.type = found.value = text[at]
            lexer.lexpos = at + 1
            return found
        lexer.lexpos, shown = at, f"'{text[at]}'" if is_classic else repr(text[at])
        if not lexer.lexerrorf:
            raise ply.LexError(f"Illegal character {shown} at index {at}", text[at:])
        found.type, found.value, found.lexer = "error", text[at:], lexer
        result = lexer.lexerrorf(found)
        if lexer.lexpos == at:
            raise ply.LexError(f"Scanning error. Illegal character {shown}", text[at:])
        return result

    def end(lexer: Any, at: int) -> Any:
        if function := getattr(lexer, "lexeoff", None):  # Old copies have no `t_eof`.
            found = new_token()
            found.type, found.value, found.lexer = "eof", "", lexer
            found.lineno, found.lexpos, lexer.lexpos = lexer.lineno, at, at
            return function(found)
        lexer.lexpos = at + 1
        if lexer.lexdata is None:
            raise RuntimeError("No input string given with input()")
        return None

    return token
