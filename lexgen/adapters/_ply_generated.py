"""A generated lexer, as `ply.yacc` expects one."""

import copy
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any, Literal, NoReturn

from ply.lex import LexToken

from lexgen.adapters._checks import StrPath, check_kinds, pass_refused, scanner_options


class _Token(LexToken):  # type: ignore[misc]
    """It also has `column`. Python is slower for a class whose instances differ in attributes."""

    message: str | None = None  # An ERROR token's.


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
        self._options = scanner_options(module, convert, hooks, errors=errors, filename=filename)
        self._names, self._literals = dict(names or {}), frozenset(literals)
        check_kinds(self._names, module.KINDS)
        self._has_values = "convert" in self._options or "hooks" in self._options
        self._adjusts = bool(self._names or self._literals or self._has_values or errors == "token")
        types = (self._names.get(kind, kind) for kind in module.KINDS)
        self.tokens: tuple[str, ...] = tuple(dict.fromkeys(types))
        self.lexdata: str | bytes | None = None
        self._scanner: Any = _NoText()
        self._line_shift = 0
        self._last: Any = None
        # What `lineno` and `begin` were last given, each after the token that was then the last.
        self._line_set: tuple[Any, ...] = ()
        self._begun: tuple[Any, ...] = ()

    def input(self, text: str | bytes) -> None:
        """Start on a new text. The line and state are reset, unless set since the last token."""
        line, state = self._fresh(self._line_set), self._fresh(self._begun)
        self._scanner = self._module.Scanner(text, **self._options)
        self.lexdata, self._last, self._line_shift = text, None, 0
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
            for found in self._scanner:
                self._last = found
                token = _Token()
                token.type = found.kind
                token.value = found.text
                token.lineno = found.line
                token.lexpos = found.start
                token.column = found.column
                return self._adjusted(token) if self._adjusts else token
        except Exception:
            self._last = pass_refused(self._scanner) or self._last
            raise
        return None

    def _adjusted(self, token: Any) -> Any:
        kind, text = token.type, token.value
        if self._has_values:
            token.value = self._last.value
        if kind == "ERROR":
            token.message = self._last.message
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
        return 0 if self.lexdata is None else int(self._scanner.position)

    @lexpos.setter
    def lexpos(self, offset: int) -> None:
        self._scanner.seek(min(offset, len(self.lexdata or "")))

    def skip(self, count: int) -> None:
        """Pass over some characters, as after a LexError."""
        self.lexpos += count

    def current_state(self) -> str:
        """The current mode. As in PLY, `main` is called INITIAL."""
        if self.lexdata is None:
            return self._fresh(self._begun) or "INITIAL"
        mode: str = self._scanner.modes[-1]
        return "INITIAL" if mode == "main" else mode

    def begin(self, state: str) -> None:
        """Replace the current mode."""
        if self.lexdata is not None:
            self._scanner.set_mode("main" if state == "INITIAL" else state)
        self._begun = self._last, state

    def push_state(self, state: str) -> None:
        """Enter a mode above the current one."""
        self._scanner.push_mode("main" if state == "INITIAL" else state)

    def pop_state(self) -> None:
        """Return to the mode below."""
        self._scanner.pop_mode()

    def clone(self) -> "Lexer":
        """A lexer that goes on from here on its own."""
        twin = copy.copy(self)
        if self.lexdata is not None:
            twin._scanner = copy.copy(self._scanner)
        return twin


class _NoText:
    """Stands in for the Scanner until there is one."""

    def __iter__(self) -> NoReturn:
        raise RuntimeError("the lexer has no text; call input() first")

    def __getattr__(self, name: str) -> NoReturn:
        self.__iter__()
