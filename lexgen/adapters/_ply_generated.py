"""A generated lexer, as `ply.yacc` expects one."""

import copy
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from types import ModuleType
from typing import Any, Literal

from ply.lex import LexToken

from lexgen.adapters._checks import StrPath, check_lexer, converted, hook_options


class _Token(LexToken):  # type: ignore[misc]
    """It also has `column`. Python is slower for a class whose instances differ in attributes."""


class Lexer:
    """What `parser.parse(text, lexer=...)` needs. `tokens` is the list that yacc asks for.

    `convert` maps a kind to a function that makes a token's value from its text, and `names` gives
    some kinds another type. A token whose text is one of `literals` has that text as its type. Bad
    input raises the module's LexError, or with errors="token" reaches the parser as an ERROR token.
    """

    def __init__(
        self,
        module: ModuleType,
        *,
        convert: Mapping[str, Callable[[Any], object]] | None = None,
        errors: Literal["strict", "token"] = "strict",
        names: Mapping[str, str] | None = None,
        literals: Iterable[str] = (),
        filename: StrPath | None = None,
        hooks: object = None,
    ) -> None:
        self._module = module
        self._errors = errors
        self._convert, self._names = dict(convert or {}), dict(names or {})
        check_lexer(module, [*self._convert, *self._names])
        self._options = {"errors": errors, "filename": filename, **hook_options(module, hooks)}
        self._literals, self._has_hooks = frozenset(literals), "hooks" in self._options
        self._adjusts = bool(self._convert or self._names or self._literals or self._has_hooks)
        types = (self._names.get(kind, kind) for kind in module.KINDS)
        self.tokens: tuple[str, ...] = tuple(dict.fromkeys(types))
        self.lexdata: str | bytes | None = None
        self._source: Iterator[tuple[int, Any]] = iter(_no_text, None)
        self._scanner: Any = None
        self._count, self._line_shift = 0, 0
        self._last: Any = None
        # What `lineno` and `begin` were last given, each after the token that was then the last.
        self._line_set: tuple[Any, ...] = ()
        self._begun: tuple[Any, ...] = ()

    def input(self, text: str | bytes) -> None:
        """Start on a new text. The line and state are reset, unless set since the last token."""
        line, state = self._fresh(self._line_set), self._fresh(self._begun)
        # Until someone steers, the scanner may run ahead, which is much faster.
        self._source = enumerate(self._module.tokenize(text, **self._options), 1)
        self.lexdata, self._scanner, self._last = text, None, None
        self._count = self._line_shift = 0
        if self._has_hooks:  # To catch up later would call them twice.
            self._steered()
        if line is not None:
            self.lineno = line
        if state not in (None, "INITIAL"):
            self.begin(state)
        self._line_set = self._begun = ()

    def _fresh(self, setting: tuple[Any, ...]) -> Any:
        return setting[1] if setting and setting[0] is self._last else None

    def token(self) -> Any:
        """The next LexToken, or None at the end."""
        try:
            for count, found in self._source:
                self._count, self._last = count, found
                token = _Token()
                token.type = found.kind
                token.value = found.text
                token.lineno = found.line
                token.lexpos = found.start
                token.column = found.column
                return self._adjusted(token) if self._adjusts else token
        except self._module.LexError:
            self._count += 1
            raise
        self._count = sys.maxsize
        return None

    def _adjusted(self, token: Any) -> Any:
        kind, text = token.type, token.value
        if self._has_hooks:
            token.value = self._last.value
        if kind in self._convert:
            kind, token.value = converted(self._last, self._convert[kind], self._errors)
        is_literal = text in self._literals and kind != "ERROR"
        token.type = text if is_literal else self._names.get(kind, kind)
        token.lineno += self._line_shift
        return token

    def __iter__(self) -> "Lexer":
        return self

    def __next__(self) -> Any:
        if (token := self.token()) is None:
            raise StopIteration
        return token

    @property
    def lineno(self) -> int:
        """The line in which the last token ends. Later tokens count on from what is set here."""
        return int(self._last.end_line if self._last else 1) + self._line_shift

    @lineno.setter
    def lineno(self, line: int) -> None:
        self._line_shift, self._adjusts = line - self.lineno + self._line_shift, True
        self._line_set = self._last, line

    @property
    def lexpos(self) -> int:
        """The offset at which scanning goes on."""
        return 0 if self.lexdata is None else int(self._steered().position)

    @lexpos.setter
    def lexpos(self, offset: int) -> None:
        self._steered().seek(min(offset, len(self.lexdata or "")))

    def skip(self, count: int) -> None:
        """Pass over some characters, as after a LexError."""
        self.lexpos += count

    def current_state(self) -> str:
        """The current mode. As in PLY, `main` is called INITIAL."""
        if self.lexdata is None:
            return self._fresh(self._begun) or "INITIAL"
        mode: str = self._steered().modes[-1]
        return "INITIAL" if mode == "main" else mode

    def begin(self, state: str) -> None:
        """Replace the current mode."""
        if self.lexdata is not None:
            self._steered().set_mode("main" if state == "INITIAL" else state)
        self._begun = self._last, state

    def push_state(self, state: str) -> None:
        """Enter a mode above the current one."""
        self._steered().push_mode("main" if state == "INITIAL" else state)

    def pop_state(self) -> None:
        """Return to the mode below."""
        self._steered().pop_mode()

    def clone(self) -> "Lexer":
        """A lexer that goes on from here on its own."""
        twin = copy.copy(self)
        if self.lexdata is not None:
            twin._scanner = copy.copy(self._steered())
            twin._source = enumerate(twin._scanner)
        return twin

    def _steered(self) -> Any:
        """The first call for a text brings a Scanner to where the tokens have got."""
        if self.lexdata is None:
            _no_text()
        if self._scanner is None:
            self._scanner = self._module.Scanner(self.lexdata, **self._options)
            with suppress(self._module.LexError):
                deque(islice(self._scanner, self._count), maxlen=0)
            self._source = enumerate(self._scanner)
        return self._scanner


def _no_text() -> Any:
    raise RuntimeError("the lexer has no text; call input() first")
