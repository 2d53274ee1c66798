"""A generated module as the lexer of `Lark(..., parser="lalr")`."""

import copy
import sys
from abc import ABCMeta
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from lark import Token, UnexpectedCharacters
from lark.lexer import Lexer, LexerState, LineCounter, PatternStr
from lark.parser_frontends import ParsingFrontend

from lexgen.adapters import _pickling
from lexgen.adapters._checks import check_lexer, hook_options


class _Generated(ABCMeta):
    pass


_pickling.register(_Generated)


class _BadInput(UnexpectedCharacters):
    """lark's error, with the words of the LexError that is its cause."""

    def __str__(self) -> str:
        return str(self.__cause__)


class _Counter(LineCounter):
    """lark resumes from its line counter, so the scanner with its modes travels in that."""

    __slots__ = ("last_end", "scanner")

    def __init__(self, like: LineCounter, scanner: Any, last_end: int | None) -> None:
        self.newline_char = like.newline_char
        self.move_to(like.char_pos, like.line, like.column)
        self.scanner, self.last_end = scanner, last_end

    def __copy__(self) -> "_Counter":
        return _Counter(self, copy.copy(self.scanner), self.last_end)

    def move_to(self, offset: int, line: int, column: int) -> None:
        self.char_pos, self.line, self.column = offset, line, column
        self.line_start_pos = offset - column + 1


class _Names:
    """The terminal that a kind stands for: its own, or the grammar's literal that spells it."""

    def __init__(self, module: ModuleType, renamed: Mapping[str, str], terminals: Any) -> None:
        self.own = {kind: renamed.get(kind, kind) for kind in module.KINDS}
        spelt = {t.pattern.value: t.name for t in terminals if isinstance(t.pattern, PatternStr)}
        self.literals = {
            kind: spelt[text]
            for kind, spelling in module.SPELLINGS.items()
            if (text := spelling if isinstance(spelling, str) else spelling.decode("latin-1"))
            in spelt
        }
        # lark calls "=" EQUAL, and a spec may well call "==" that.
        taken = set(self.literals.values())
        for kind, name in self.own.items():
            if name in taken and kind not in renamed:
                self.own[kind] = self.literals.get(kind, f"{name} (the kind)")

    def of(self, kind: str, parser_state: Any) -> str:
        """A grammar may use both, so the parser's state decides."""
        own = self.own.get(kind, kind)
        if kind not in self.literals:
            return own
        expected = parser_state.parse_conf.states[parser_state.position] if parser_state else ()
        return own if own in expected else self.literals[kind]


def generated_lexer(
    module: ModuleType, renamed: Mapping[str, str], hooks: object = None
) -> type[Lexer]:
    check_lexer(module, renamed)
    options = hook_options(module, hooks)

    class GeneratedLexer(Lexer, metaclass=_Generated):
        __future_interface__ = 2

        def __init__(self, lexer_conf: Any) -> None:
            self._callbacks = getattr(lexer_conf, "callbacks", {})
            self._names = _Names(module, renamed, getattr(lexer_conf, "terminals", ()))
            _connect_transformer({renamed.get(kind, kind) for kind in module.KINDS})

        def lex(self, lexer_state: LexerState, parser_state: Any) -> Iterator[Token]:
            return _lex(module, options, self._names, self._callbacks, lexer_state, parser_state)

    _pickling.made_by(GeneratedLexer, generated_lexer, module, renamed, hooks)
    return GeneratedLexer


def _connect_transformer(terminals: set[str]) -> None:
    """lark connects only terminals with a pattern, and hands a lexer none of its options.

    No argument or attribute leads from a lexer to the transformer, so it is taken from the frame
    that makes the lexer. That is the next one up, but for a subclass's constructors.
    """
    frame: Any = sys._getframe()
    frontend: Any = None
    while frame and not isinstance(frontend := frame.f_locals.get("self"), ParsingFrontend):
        frame = frame.f_back
    transformer = getattr(frontend.options, "transformer", None) if frame else None
    for name in terminals:
        if (method := getattr(transformer, name, None)) is not None:
            frontend.parser_conf.callbacks[name] = method


def _lex(
    module: ModuleType,
    options: Mapping[str, object],
    names: _Names,
    callbacks: Mapping[str, Any],
    state: LexerState,
    parser_state: Any,
) -> Iterator[Token]:
    text, counter = state.text.text[: state.text.end], state.line_ctr
    if not isinstance(counter, _Counter):
        skipped = bool(callbacks) and hasattr(module.Token, "skipped")  # It came with 0.4.
        scanner = module.Scanner(text, start=counter.char_pos, skipped=skipped, **options)
        counter = state.line_ctr = _Counter(counter, scanner, counter.char_pos)
    scanner = counter.scanner
    if counter.char_pos != counter.last_end:  # After an error, whose handler may have moved it.
        scanner.seek(min(counter.char_pos, len(text)))
    try:
        for found in scanner:
            kind, end = names.of(found.kind, parser_state), found.end
            token = Token(kind, found.text, found.start, found.line, found.column)
            token.end_line, token.end_column, token.end_pos = found.end_line, found.end_column, end
            if options:
                token.value = found.value
            if callbacks and getattr(found, "skipped", False):
                if kind in callbacks:
                    callbacks[kind](token)
                continue
            counter.move_to(end, found.end_line, found.end_column)
            counter.last_end = end
            state.last_token = token = callbacks[kind](token) if kind in callbacks else token
            yield token
            if counter.char_pos != end:
                scanner.seek(min(counter.char_pos, len(text)))
    except module.LexError as error:
        counter.last_end = None
        if scanner.position == len(text):  # A mode is open. Going on must not say so for ever.
            counter.feed(text[counter.char_pos :])
            for _ in scanner.modes[1:]:
                scanner.pop_mode()
        else:
            counter.move_to(error.offset, error.line, error.column)
        history = [state.last_token] if state.last_token is not None else None
        raise _BadInput(  # type: ignore[no-untyped-call]
            text, error.offset, error.line, error.column, state=parser_state, token_history=history
        ) from error
