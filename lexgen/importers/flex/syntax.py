"""Reads the definitions and the rules of a flex file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexgen.errors.diagnostics import Problem, suggest
from lexgen.importers import expressions as ex
from lexgen.importers.code import end_of_block, without_comments
from lexgen.importers.flex.patterns import Flags, PatternReader
from lexgen.importers.names import spec_name
from lexgen.patterns.tree import Pattern

INITIAL = "INITIAL"

_LINE = r"[^\n]*(?:\n|\Z)"
_CASELESS = {"case-insensitive": True, "caseless": True, "case-sensitive": False, "caseful": False}
_JFLEX = r"%(?:class|unicode|public|final|implements|cup|type|function|line|column)\b"
# The options that change no token, or that are carried over. Each may have `no` in front.
_OPTIONS = r"""[78]bit|align|(?:always-|never-)?interactive|ansi-\w+|array|pointer|backup|batch
    |bison-(?:bridge|locations)|c\+\+|debug|default|ecs|meta-ecs|fast|full|input|unput|line|main
    |(?:lex|posix)-compat|posix|perf-report|read|reentrant|reject|stack|std(?:init|out)|unistd
    |verbose|warn|yy\w+|outfile|prefix|extra-type|header(?:-file)?|tables-\w+|case[\w-]+"""


class FlexRule(NamedTuple):
    offset: int
    conditions: list[str]
    at_line_start: bool
    head: Pattern  # END for <<EOF>>.
    tail: Pattern | None  # Its trailing context.
    code: str


class FlexFile:
    def __init__(self, text: str, binary: bool) -> None:
        self._text, self._at, self.binary = text, 0, binary
        self.is_inclusive = {INITIAL: True}  # By start condition.
        self.options: set[str] = set()
        self.places: dict[str, int] = {}  # By the name of each fragment, where its text starts.
        self.code = ""  # All that stands outside the actions,
        self.entry_code = ""  # and of that, what runs at each call of the scanner.
        self._starts: dict[str, int] = {}  # Of the definitions.
        self._fragments: dict[tuple[str, Flags], Pattern] = {}
        self._flags = Flags()
        self._expanding: list[str] = []
        if found := re.search(
            f"(?m)^{_JFLEX}", without_comments(re.sub(r"(?s)%\{.*?%\}", "", text))
        ):
            hint = "JFlex has a syntax of its own, which lexgen does not read"
            raise Problem("unknown-format", "this is no file of flex's", text.find(found[0]), hint)
        if not re.search(r"(?m)^%%", text):
            hint = "flex has definitions, a line with %%, and rules"
            raise Problem("unknown-format", "this is no file of flex's: it has no %%", 0, hint)
        self._read_definitions()
        self.rules: list[FlexRule] = []
        for rule in reversed(list(self._read_rules())):  # The action | is that of the next rule.
            shares = rule.code == "|" and self.rules
            self.rules.append(rule._replace(code=self.rules[-1].code) if shares else rule)
        self.rules.reverse()
        self.code += "\n" + text[self._at :]

    def _take(self, regex: str) -> re.Match[str] | None:
        if found := re.compile(regex).match(self._text, self._at):
            self._at = found.end()
        return found

    def _skip_enclosed(self, opener: str, closer: str) -> bool:
        start = self._at
        if self._take(opener) and not self._take(rf"(?s:.*?){closer}"):
            raise Problem(
                "unclosed", "this is never closed", start, "close it before the file ends"
            )
        return self._at > start

    def _read_definitions(self) -> None:
        while not self._take("%%" + _LINE):
            start = self._at
            if self._skip_enclosed(r"%\{", r"%\}"):
                self.code += self._text[start + 2 : self._at - 2] + "\n"
            elif self._skip_enclosed(r"[ \t]*/\*", r"\*/"):
                continue
            elif self._take(r"%top\s*(?=\{)"):
                self.code += self._action().strip()[1:-1] + "\n"
            elif found := self._take(r"%option\b([^\n]*)"):
                self._set(re.sub(r'\s*=\s*"[^"]*"', "", found[1]).split(), start)
            elif found := self._take(r"%([sSxX])\w*([^\n]*)"):
                names = re.findall(r"[\w-]+", re.sub(r"/\*.*", "", found[2]))
                self.is_inclusive |= dict.fromkeys(names, found[1] in "sS")
            elif found := self._take(r"([A-Za-z_][\w-]*+)[ \t]*(?=\S)"):
                self._starts[found[1]] = self._at
                self._take(_LINE)
            elif found := self._take(r"\n|(?:[\s#]|%(?:array|pointer|[aceknopr]\b))" + _LINE):
                self.code += found[0] * (found[0][0] != "%")
            else:
                hint = "write a name and a pattern, and indent any code"
                raise Problem("syntax", "this line is no definition", self._at, hint)

    def _set(self, options: list[str], offset: int) -> None:
        self.options.update(options)
        for option in options:
            if not re.fullmatch(f"(?x)(?:no)*(?:{_OPTIONS})", option):
                message, hint = (
                    f"flex has no option {option}",
                    "it may change the tokens; remove it",
                )
                raise Problem("unsupported", message, offset, hint)
            if (plain := option.removeprefix("no")) in _CASELESS:
                self._flags = Flags(i=_CASELESS[plain] == (plain == option))

    def _reader(self, at: int, flags: Flags) -> PatternReader:
        dialect = "posix" if self.options & {"posix-compat", "posix"} else "flex"
        dialect = "lex" if "lex-compat" in self.options else dialect
        return PatternReader(self._text, at, flags, self, self.binary, dialect)

    def text_of(self, name: str) -> str | None:
        start = self._starts.get(name)
        return None if start is None else self._text[start : self._text.find("\n", start)].rstrip()

    def named(self, name: str, offset: int, flags: Flags) -> Pattern:
        """A definition is text, so under other flags it is read anew."""
        if name not in self._starts:
            hint = suggest(name, self._starts) or "define it above the first %%"
            raise Problem("unknown-fragment", f"nothing is defined as {name}", offset, hint)
        if name in self._expanding:
            raise Problem("cycle", f"{name} names itself", offset, "use a start condition")
        if (name, flags) not in self._fragments:
            self._expanding.append(name)
            reader = self._reader(self._starts[name], flags)
            body = reader.choice()
            reader.expect(r"(?=\s|\Z)", "a definition cannot go on here")
            self._expanding.pop()
            letters = "".join(letter for letter in "isx" if getattr(flags, letter)) or "cased"
            own = name if flags == self._flags else f"{name}_{letters}"
            own = spec_name(own, self.places, self._starts)
            self.places[own] = self._starts[name]
            self._fragments[name, flags] = ex.Named(own, body)
        return self._fragments[name, flags]

    def _conditions(self) -> list[str] | None:
        if not (found := self._take(r"<(?!<EOF>>)([^>]*)>")):
            return None
        names = found[1].replace(",", " ").split()
        for name in (name for name in names if name not in (*self.is_inclusive, "*")):
            hint = suggest(name, self.is_inclusive) or f"declare it with %x {name}"
            raise Problem(
                "unknown-mode", f"no start condition is named {name}", found.start(), hint
            )
        return list(self.is_inclusive) if "*" in names else names

    def _read_rules(self) -> Iterator[FlexRule]:
        scopes: list[tuple[int, list[str]]] = []
        ended: set[str] = set()  # The conditions that have a rule for the end.
        is_first = True  # Before the first rule, an indented line is code.
        while not self._take(r"%%|\Z"):
            start = self._at
            if self._take(r"[ \t]*(?:\n|\Z)") or self._skip_enclosed(r"[ \t]+/\*", r"\*/"):
                continue
            if self._skip_enclosed(r"[ \t]*%\{", r"%\}") or (
                is_first and self._take(r"[ \t]" + _LINE)
            ):
                code = self._text[start : self._at].strip().removeprefix("%{").removesuffix("%}")
                self.code += f"\n{code}\n"
                self.entry_code += f"{code}\n" * is_first
                continue
            self._take(r"[ \t]*")
            if scopes and self._take(r"\}" + _LINE):
                scopes.pop()
                continue
            offset, own, is_first = self._at, self._conditions(), False
            if own is not None and self._take(r"\s*\{(?=\s|/\*)"):
                scopes.append((offset, own))
                continue
            named = list(dict.fromkeys([*(n for _, names in scopes for n in names), *(own or ())]))
            if self._take(r"[ \t]*<<EOF>>"):  # With no condition, it is for all that have none yet.
                named = [name for name in named or self.is_inclusive if name not in ended]
                ended.update(named)
                yield FlexRule(offset, named, False, ex.END, None, self._action())
            else:
                named = named or [name for name, is_open in self.is_inclusive.items() if is_open]
                yield FlexRule(offset, named, *self._pattern(), self._action())
        if scopes:
            raise Problem("unclosed", "this scope is never closed", scopes[-1][0], "end it with }")

    def _pattern(self) -> tuple[bool, Pattern, Pattern | None]:
        self._take(r"[ \t]*")
        reader = self._reader(self._at, self._flags)
        parts, self._at = reader.rule(), reader.offset
        return parts

    def _action(self) -> str:
        self._take(r"[ \t]*")
        start = self._at
        if self._skip_enclosed(r"%\{", r"%\}"):
            return self._text[start + 2 : self._at - 2]
        if self._take(r"\|" + _LINE):
            return "|"
        if (end := end_of_block(self._text, start, whole_line=True)) is None:
            raise Problem("unclosed", "this action is never closed", start, "close its braces")
        self._at = end
        return self._text[start:end]
