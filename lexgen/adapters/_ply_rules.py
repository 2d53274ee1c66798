"""PLY's lexer, with lexgen's automaton in place of `re`.

PLY itself collects, checks and orders the rules. Each state becomes two modes: one that passes over
`t_ignore`, and one for when someone has changed the characters to ignore.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ply import lex
from ply.lex import LexError, LexToken

from lexgen.matching.regexes import Dialect, Match, Modes, Regex
from lexgen.matching.rule_sets import rule_set


class _Action(NamedTuple):
    function: Any
    type: str | None
    master: Any  # PLY's pattern with this rule in it, for `lexmatch`.


@lru_cache(maxsize=256)
def _split(master: re.Pattern[str], groups: tuple[int, ...]) -> list[Regex]:
    """The rules that PLY has joined, each in one of these groups."""
    names = {number: name for name, number in master.groupindex.items()}
    found, rest = [], "|" + master.pattern
    for number in reversed(groups):
        rest, opener, body = rest.rpartition(f"|(?P<{names[number]}>")
        found.append(Regex(names[number], opener[1:] + body, master.flags))
    return found[::-1]


def _rules(masters: Any) -> Iterator[tuple[Regex, _Action]]:
    for master, by_group in masters:
        groups = tuple(number for number, entry in enumerate(by_group) if entry)
        for regex, number in zip(_split(master, groups), groups, strict=True):
            function, kind = by_group[number]
            yield regex, _Action(function, kind, master)


class RuleLexer(lex.Lexer):  # type: ignore[misc]
    """Rules store attributes of their own here, so ours start with `_lex_`."""

    lexpos: int

    def __init__(self, original: Any) -> None:
        for name, value in vars(original).items():
            setattr(self, name, value)
        numbers: dict[Regex, int] = {}
        modes: list[tuple[int, ...]] = []
        self._lex_states = {}
        for state, masters in self.lexstatere.items():
            ignore = self.lexstateignore.get(state, "")
            blanks = Regex(
                "t_ignore", f"(?-i:[{re.escape(ignore)}]+)", int(self.lexreflags), skip=True
            )
            first = [numbers.setdefault(blanks, len(numbers))] if ignore else []
            actions: dict[int, _Action] = {}
            for regex, action in _rules(masters):
                actions.setdefault(numbers.setdefault(regex, len(numbers)) + 1, action)
            self._lex_states[state] = len(modes), ignore, actions
            own = tuple(rule - 1 for rule in actions)
            modes += [(*first, *own), own]
        self._lex_rules = tuple(numbers), tuple(modes)
        self._lex_matcher = _matcher_for(*self._lex_rules)
        self._lex_state = self._lex_states[self.lexstate]
        self._lex_text: Any = None
        self._lex_match: Any = None
        self._lex_last: Any = None

    def __copy__(self) -> "RuleLexer":
        twin = object.__new__(type(self))
        twin.__dict__.update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a deep copy has the rules, and builds its own automaton."""
        dropped = dict.fromkeys(["_lex_matcher", "_lex_match", "_lex_text", "_lex_last"])
        return vars(self) | dropped

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._lex_matcher = _matcher_for(*self._lex_rules)

    def begin(self, state: str) -> None:
        super().begin(state)
        self._lex_state = self._lex_states[state]

    def clone(self, object: Any = None) -> Any:
        twin = super().clone(object)
        if object:  # As in PLY, this takes effect with the next `begin`.
            twin._lex_states = {
                state: (mode, ignore, {rule: _bound(a, object) for rule, a in actions.items()})
                for state, (mode, ignore, actions) in self._lex_states.items()
            }
        return twin

    @property
    def lexmatch(self) -> Any:
        """What `re` makes of the last match that went to a function."""
        if not isinstance(self._lex_last, tuple):
            return self._lex_last
        master, text, start = self._lex_last
        self._lex_last = master.match(text, start)
        return self._lex_last

    @lexmatch.setter
    def lexmatch(self, match: Any) -> None:
        self._lex_last = match

    def token(self) -> Any:
        at, length, text, ignore = self.lexpos, self.lexlen, self.lexdata, self.lexignore
        if text is not self._lex_text:
            self._lex_match = None if text is None else self._lex_matcher(text)
            self._lex_text = text
        match = self._lex_match
        while at < length:
            mode, usual, actions = self._lex_state
            if ignore is not usual:
                if text[at] in ignore:
                    at += 1
                    continue
                mode += 1
            rule, at, value = match(mode, at)
            if at >= length:
                break
            token = LexToken()
            token.lineno = self.lineno
            token.lexpos = at
            if not rule:
                if result := self._unmatched(token, text, at):
                    return result
                at = self.lexpos
                continue
            function, kind, master = actions[rule]
            token.type = kind
            token.value = value
            if function is None:
                at += len(value)
                if kind:
                    self.lexpos = at
                    return token
                continue
            token.lexer = self
            self._lex_last = master, text, at
            self.lexpos = at = at + len(value)
            if not (token := function(token)):
                at, ignore = self.lexpos, self.lexignore
            elif self.lexoptimize or token.type in self.lextokens_all:
                return token
            else:
                code = function.__code__
                rule_name = f"{code.co_filename}:{code.co_firstlineno}: Rule '{function.__name__}'"
                raise LexError(
                    f"{rule_name} returned an unknown token type '{token.type}'", text[at:]
                )
        return self._end(at)

    def _unmatched(self, token: Any, text: str, at: int) -> Any:
        """A literal, or what `t_error` gives."""
        if text[at] in self.lexliterals:
            token.type = token.value = text[at]
            self.lexpos = at + 1
            return token
        self.lexpos = at
        if not self.lexerrorf:
            raise LexError(f"Illegal character '{text[at]}' at index {at}", text[at:])
        token.type, token.value, token.lexer = "error", text[at:], self
        result = self.lexerrorf(token)
        if self.lexpos == at:
            raise LexError(f"Scanning error. Illegal character '{text[at]}'", text[at:])
        return result

    def _end(self, at: int) -> Any:
        if self.lexeoff:
            token = LexToken()
            token.type, token.value, token.lexer = "eof", "", self
            token.lineno, token.lexpos, self.lexpos = self.lineno, at, at
            return self.lexeoff(token)
        self.lexpos = at + 1
        if self.lexdata is None:
            raise RuntimeError("No input string given with input()")
        return None


def _bound(action: _Action, owner: object) -> _Action:
    function = action.function
    return action._replace(function=function and getattr(owner, function.__name__))


def _matcher_for(regexes: tuple[Regex, ...], modes: Modes) -> Callable[[Any], Match]:
    rules = rule_set(regexes, modes, Dialect())
    rules.warn()
    return partial(rules.matcher, stand_ins=rules.joined())
