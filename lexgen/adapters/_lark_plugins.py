"""lark's basic and contextual lexers, with lexgen's automaton in place of `re`.

lark's own constructors check and order the terminals. Each set of them becomes a mode.
"""

import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import Any, NamedTuple

from lark import Token, UnexpectedCharacters, UnexpectedToken, lexer
from lark.common import LexerConf
from lark.exceptions import LexError
from lark.load_grammar import _get_parser
from lark.utils import TextSlice

from lexgen.adapters._patching import log_left_out
from lexgen.matching import lark_terminals
from lexgen.matching.lazy_rules import lazy_rules, warn_of_left_out
from lexgen.matching.regexes import Dialect

_LEX_BASIC, _LEX_CONTEXTUAL = lexer.BasicLexer.lex, lexer.ContextualLexer.lex
_KEYWORD_CALLBACKS = lexer.UnlessCallback, lexer.CallChain


class _Terminal(NamedTuple):
    name: str
    ignored: bool
    counts_lines: bool
    find_keyword: Callable[[Any], str | None] | None
    callback: Callable[[Token], Token] | None


class _Context(NamedTuple):
    mode: int
    terminals: dict[int, _Terminal]  # By rule.
    original: Any


class _State(lexer.LexerState):
    """Keeps the matcher of its text, with the memo, for when lark resumes after an error."""

    __slots__ = ("matcher",)
    matcher: Any

    def __copy__(self) -> "_State":
        twin = _State(self.text, copy(self.line_ctr), self.last_token)
        twin.matcher = getattr(self, "matcher", None)
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return _State, (self.text, self.line_ctr, self.last_token)


class LexerThread(lexer.LexerThread):
    @classmethod
    def from_text(cls, lexer: Any, text_or_slice: Any) -> "LexerThread":
        return cls(lexer, _State(TextSlice.cast_from(text_or_slice)))


class _Scanner:
    def __init__(self, root: Any, by_position: Mapping[int, Any]) -> None:
        """From lark's lexer for all terminals, and any for the positions of a parser."""
        names = {o: tuple(t.name for t in o.terminals) for o in (root, *by_position.values())}
        originals = {key: original for original, key in names.items()}.values()
        flags, binary = root.g_regex_flags, root.use_bytes
        keywords = lark_terminals.keywords_of(root.terminals, flags, binary, root.re)
        rules = {terminal.name: rule for rule, terminal in enumerate(root.terminals, 1)}
        plain = {
            name: _Terminal(
                name,
                name in root.ignore_types,
                name in root.newline_types,
                None,
                root.user_callbacks.get(name),
            )
            for name in rules
        }
        self.contexts: list[_Context] = []
        for mode, original in enumerate(originals):
            terminals = {terminal.name: plain[terminal.name] for terminal in original.terminals}
            present = set(terminals)
            for terminal in original.terminals:
                if own := [k for k in keywords.get(terminal.name, ()) if k.name in present]:
                    finder = lark_terminals.keyword_finder(own, flags, binary)
                    terminals[terminal.name] = plain[terminal.name]._replace(find_keyword=finder)
                    for literal in (k for k in own if lark_terminals.is_embedded(k, terminal)):
                        terminals.pop(literal.name, None)
            by_rule = {rules[name]: terminal for name, terminal in terminals.items()}
            self.contexts.append(_Context(mode, by_rule, original))
        contexts = {names[context.original]: context for context in self.contexts}
        self._originals = {original: contexts[key] for original, key in names.items()}
        self.by_position = {at: contexts[names[own]] for at, own in by_position.items()}
        skips = {t.name for t in plain.values() if t.ignored and not (t.counts_lines or t.callback)}
        regexes = tuple(lark_terminals.as_regex(t, flags, t.name in skips) for t in root.terminals)
        modes = tuple(tuple(rule - 1 for rule in context.terminals) for context in self.contexts)
        self.rules = lazy_rules(regexes, modes, Dialect(binary, root.re is re)) if regexes else None
        if self.rules:
            self._stand_ins = self.rules.joined(root.re)

    def __reduce__(self) -> tuple[object, ...]:
        """A lexer's pickle or deep copy holds None, and so makes its own scanner."""
        return type(None), ()

    def has_other_callbacks(self) -> bool:
        """Whether someone has changed a lexer's `callback`, which only lark's own loop reads."""
        for original, context in self._originals.items():
            if (actual := vars(original).get("callback")) is not None:
                users = original.user_callbacks
                keywords = {t.name for t in context.terminals.values() if t.find_keyword}
                if actual.keys() != users.keys() | keywords or not all(
                    isinstance(function, _KEYWORD_CALLBACKS)
                    if name in keywords
                    else function is users[name]
                    for name, function in actual.items()
                ):
                    return True
        return False

    def _match_for(self, state: Any) -> Any:
        owner, text, match = getattr(state, "matcher", None) or (None, None, None)
        if owner is not self or text is not state.text:
            text, rules = state.text, self.rules
            match = rules.matcher(text.text, text.end, self._stand_ins) if rules else _nothing
            if isinstance(state, _State):
                state.matcher = self, state.text, match
        return match

    def scan(self, state: Any, parser_state: Any, by_position: Any = None) -> Iterator[Token]:
        """In the root context, or in the one that the parser's position has. Between two tokens,
        anyone may change the state."""
        text, context = None, self.contexts[0]
        while True:
            if state.text is not text:
                text, match = state.text, self._match_for(state)
            counter = state.line_ctr
            if counter.char_pos >= text.end:
                return
            if by_position:
                context = by_position[parser_state.position]
            rule, start, value = match(context[0], counter.char_pos)
            column = start - counter.line_start_pos + 1
            if not rule:
                counter.char_pos, counter.column = start, column
                if start == text.end:
                    return
                raise _unexpected(context, state, parser_state)
            name, ignored, counts_lines, find_keyword, callback = context[1][rule]
            line, end = counter.line, start + len(value)
            if counts_lines and (count := value.count(counter.newline_char)):
                counter.line += count
                counter.line_start_pos = start + value.rindex(counter.newline_char) + 1
            counter.char_pos = end
            counter.column = end_column = end - counter.line_start_pos + 1
            if ignored and not callback:
                continue
            if find_keyword and (keyword := find_keyword(value)):
                name, callback = keyword, None
            token = str.__new__(Token, value)  # Token's own constructor takes twice as long.
            token.type = name
            token.value = value
            token.start_pos, token.line, token.column = start, line, column
            token.end_pos, token.end_line, token.end_column = end, counter.line, end_column
            if callback:
                token = callback(token)
                if not (ignored or isinstance(token, Token)):
                    raise LexError(f"Callbacks must return a token (returned {token!r})")
            if not ignored:
                state.last_token = token
                yield token


def _nothing(mode: int, at: int) -> tuple[int, int, str]:
    return 0, at, ""


def _unexpected(context: _Context, state: Any, parser_state: Any) -> UnexpectedCharacters:
    allowed = {terminal.name for terminal in context.terminals.values() if not terminal.ignored}
    counter = state.line_ctr
    return UnexpectedCharacters(
        state.text.text,
        counter.char_pos,
        counter.line,
        counter.column,
        allowed=allowed or {"<END-OF-FILE>"},
        token_history=state.last_token and [state.last_token],
        state=parser_state,
        terminals_by_name=context.original.terminals_by_name,
    )


def _scanner_of(owner: Any, logs: bool = True) -> _Scanner:
    """That of a basic or contextual lexer. It is made at the first use."""
    scanner: _Scanner | None = vars(owner).get("_lexgen")
    if scanner is None:
        root, by_position = getattr(owner, "root_lexer", owner), getattr(owner, "lexers", {})
        scanner = owner._lexgen = _Scanner(root, by_position)
        if scanner.rules and logs:
            log_left_out(scanner.rules, "lark")
    return scanner


def _lex_contextual(contextual: Any, state: Any, parser_state: Any) -> Iterator[Token]:
    scanner = _scanner_of(contextual)
    try:
        yield from scanner.scan(state, parser_state, scanner.by_position)
    except UnexpectedCharacters as error:
        history = [state.last_token]
        try:  # It may be a token that only this context does not take.
            token = next(scanner.scan(state, parser_state))
        except (UnexpectedCharacters, StopIteration):
            raise error from None
        raise UnexpectedToken(
            token,
            error.allowed,
            state=parser_state,
            token_history=history,
            terminals_by_name=contextual.root_lexer.terminals_by_name,
        ) from error


def _refuse_standalone(conf: Any) -> None:
    if not isinstance(conf, LexerConf):
        raise TypeError(
            "lexgen's plugins need lark itself, and a standalone parser has classes of its own; "
            "make the parser with lark.Lark, or leave out _plugins"
        )


class _Callbacks:
    """lark makes a lexer's `callback` with its own scanner, which is otherwise never needed."""

    def __get__(self, owner: Any, _: type | None = None) -> Any:
        return self if owner is None else owner.scanner and vars(owner)["callback"]


class _LexerWithCallbacks(lexer.BasicLexer):
    callback = _Callbacks()


class BasicLexer(_LexerWithCallbacks):
    def __init__(self, conf: Any, comparator: Any = None) -> None:
        _refuse_standalone(conf)
        super().__init__(conf, comparator)
        warn_of_left_out(_scanner_of(self, logs=False).rules)

    def lex(self, state: Any, parser_state: Any) -> Iterator[Token]:
        if _scanner_of(self).has_other_callbacks():
            return _LEX_BASIC(self, state, parser_state)
        return _scanner_of(self).scan(state, parser_state)

    def next_token(self, lex_state: Any, parser_state: Any = None) -> Token:
        if _scanner_of(self).has_other_callbacks():
            return super().next_token(lex_state, parser_state)
        for token in self.lex(lex_state, parser_state):
            return token
        raise EOFError(self)


class ContextualLexer(lexer.ContextualLexer):
    BasicLexer = _LexerWithCallbacks

    def __init__(self, conf: Any, states: Any, always_accept: Any = ()) -> None:
        _refuse_standalone(conf)
        super().__init__(conf, states, always_accept)
        warn_of_left_out(_scanner_of(self, logs=False).rules)

    def lex(self, lexer_state: Any, parser_state: Any) -> Iterator[Token]:
        if _scanner_of(self).has_other_callbacks():
            return _LEX_CONTEXTUAL(self, lexer_state, parser_state)
        return _lex_contextual(self, lexer_state, parser_state)


class Plugins(dict[str, type]):
    def get(self, name: str, default: Any = None, /) -> Any:
        # Under a dynamic lexer this is all that lark asks of a plugin, so only here can we tell.
        if getattr(sys._getframe(1).f_locals.get("self"), "skip_lexer", False):
            message = "lexgen: the plugins do nothing under Earley's dynamic lexer; "
            message += 'give lexer="basic" or parser="lalr"'
            warnings.warn(message, RuntimeWarning, stacklevel=5)
        return super().get(name, default)


PLUGINS = Plugins(BasicLexer=BasicLexer, ContextualLexer=ContextualLexer, LexerThread=LexerThread)


# For `install`. A subclass may have changed anything, and so is left as it is.


def lex_basic(self: Any, state: Any, parser_state: Any) -> Iterator[Token]:
    # lark reads each grammar with one such lexer, which is too small to gain.
    reads_grammars = self is getattr(getattr(_get_parser, "cache", None), "lexer", None)
    if (
        type(self) is not lexer.BasicLexer
        or reads_grammars
        or not isinstance(state.text, TextSlice)
        or _scanner_of(self).has_other_callbacks()
    ):
        return _LEX_BASIC(self, state, parser_state)
    return _scanner_of(self).scan(state, parser_state)


def lex_contextual(self: Any, lexer_state: Any, parser_state: Any) -> Iterator[Token]:
    is_plain = type(self) is lexer.ContextualLexer and type(self.root_lexer) is lexer.BasicLexer
    is_served = is_plain and isinstance(lexer_state.text, TextSlice)
    if not is_served or _scanner_of(self).has_other_callbacks():
        return _LEX_CONTEXTUAL(self, lexer_state, parser_state)
    return _lex_contextual(self, lexer_state, parser_state)


REPLACEMENTS: dict[type, dict[str, object]] = {
    lexer.BasicLexer: {"lex": lex_basic, "callback": _Callbacks()},
    lexer.ContextualLexer: {"lex": lex_contextual},
    lexer.LexerThread: {"from_text": vars(LexerThread)["from_text"]},
}
