"""lark's basic and contextual lexers, with lexgen's automaton in place of `re`.

lark's own constructors check and order the terminals. Each set of them becomes a mode.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from lark import Token, UnexpectedCharacters, UnexpectedToken, lexer
from lark.exceptions import LexError
from lark.utils import TextSlice

from lexgen.matching import lark_terminals
from lexgen.matching.regexes import Dialect
from lexgen.matching.rule_sets import rule_set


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


class LexerThread(lexer.LexerThread):
    @classmethod
    def from_text(cls, lexer: Any, text_or_slice: Any) -> "LexerThread":
        return cls(lexer, _State(TextSlice.cast_from(text_or_slice)))


class _Scanner:
    def __init__(self, originals: Sequence[Any]) -> None:
        """The first of lark's lexers has all the terminals."""
        root = originals[0]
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
        skips = {t.name for t in plain.values() if t.ignored and not (t.counts_lines or t.callback)}
        regexes = tuple(lark_terminals.as_regex(t, flags, t.name in skips) for t in root.terminals)
        modes = tuple(tuple(rule - 1 for rule in context.terminals) for context in self.contexts)
        self._rules = rule_set(regexes, modes, Dialect(binary, root.re is re)) if regexes else None
        if self._rules:
            self._rules.warn()
            self._stand_ins = self._rules.joined(root.re)

    @classmethod
    def of_contexts(cls, contextual: Any) -> tuple["_Scanner", dict[int, _Context]]:
        """The scanner for a contextual lexer, and the context of each of the parser's positions."""
        every = dict.fromkeys([contextual.root_lexer, *contextual.lexers.values()])
        names = {original: tuple(t.name for t in original.terminals) for original in every}
        scanner = cls(list({key: original for original, key in names.items()}.values()))
        contexts = {names[context.original]: context for context in scanner.contexts}
        return scanner, {at: contexts[names[lexer]] for at, lexer in contextual.lexers.items()}

    def _match_for(self, state: Any) -> Any:
        owner, text, match = getattr(state, "matcher", None) or (None, None, None)
        if owner is not self or text is not state.text:
            text, rules = state.text, self._rules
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


class BasicLexer(lexer.BasicLexer):
    def __init__(self, conf: Any, comparator: Any = None) -> None:
        super().__init__(conf, comparator)
        self._lexgen = _Scanner([self])

    def lex(self, state: Any, parser_state: Any) -> Iterator[Token]:
        return self._lexgen.scan(state, parser_state)

    def next_token(self, lex_state: Any, parser_state: Any = None) -> Token:
        for token in self.lex(lex_state, parser_state):
            return token
        raise EOFError(self)


class ContextualLexer(lexer.ContextualLexer):
    def __init__(self, conf: Any, states: Any, always_accept: Any = ()) -> None:
        super().__init__(conf, states, always_accept)
        self._lexgen, self._by_position = _Scanner.of_contexts(self)

    def lex(self, lexer_state: Any, parser_state: Any) -> Iterator[Token]:
        try:
            yield from self._lexgen.scan(lexer_state, parser_state, self._by_position)
        except UnexpectedCharacters as error:
            history = [lexer_state.last_token]
            try:  # It may be a token that only this context does not take.
                token = next(self._lexgen.scan(lexer_state, parser_state))
            except (UnexpectedCharacters, StopIteration):
                raise error from None
            raise UnexpectedToken(
                token,
                error.allowed,
                state=parser_state,
                token_history=history,
                terminals_by_name=self.root_lexer.terminals_by_name,
            ) from error
