"""Reads the definitions and the rules of a flex file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexgen.errors.diagnostics import Problem, suggest
from lexgen.importers import expressions as ex
from lexgen.importers.code import end_of_block, without_comments
from lexgen.importers.expressions import Expression
from lexgen.importers.flex.patterns import Flags, PatternReader

INITIAL = "INITIAL"

_LINE = r"[^\n]*(?:\n|\Z)"
_CASELESS = {"case-insensitive": True, "caseless": True, "case-sensitive": False, "caseful": False}
_HOOKS = r"(?m)^[ \t]*(#[ \t]*define[ \t]+YY_(?:USER_INIT|USER_ACTION|INPUT|BREAK)\b.*)"
_CHANGE = r"\b(?:BEGIN|yy_push_state)\b[^;\n]*"
_JFLEX = r"(?m)^%(?:class|unicode|public|final|implements|cup|type|function|line|column)\b"


class FlexRule(NamedTuple):
    offset: int
    conditions: list[str] | None  # None if it names none.
    pattern: Expression  # END for <<EOF>>.
    code: str


class FlexFile:
    def __init__(self, text: str, binary: bool) -> None:
        self._text, self._at, self._binary = text, 0, binary
        self.is_inclusive = {INITIAL: True}  # By start condition.
        self.options: set[str] = set()
        self.places: dict[str, int] = {}  # Where the pattern of each definition starts.
        self.definitions: dict[str, Expression] = {}  # Those that are used.
        self.code: list[str] = []  # Outside the actions, that which can change the scan.
        self._flags = Flags()
        self._expanding: list[str] = []
        if found := re.search(_JFLEX, text):
            hint = "JFlex has a syntax of its own, which lexgen does not read"
            raise Problem("unknown-format", "this is no file of flex's", found.start(), hint)
        if not re.search(r"(?m)^%%", text):
            hint = "flex has definitions, a line with %%, and rules"
            raise Problem("unknown-format", "this is no file of flex's: it has no %%", 0, hint)
        self._read_definitions()
        self.rules: list[FlexRule] = []
        for rule in reversed(list(self._read_rules())):  # The action | is that of the next rule.
            self.rules.append(
                rule._replace(code=self.rules[-1].code) if rule.code == "|" and self.rules else rule
            )
        self.rules.reverse()
        self.code += re.findall(_HOOKS, text)
        self.code += re.findall(_CHANGE, without_comments(text[self._at :]))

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
            if self._skip_enclosed(r"%\{", r"%\}") or self._skip_enclosed(r"[ \t]*/\*", r"\*/"):
                continue
            if self._take(r"%top\s*(?=\{)"):
                self._action()
            elif found := self._take(r"%option\b([^\n]*)"):
                self._set(re.sub(r'=\s*"[^"]*"', "", found[1]).split())
            elif found := self._take(r"%([sSxX])\w*([^\n]*)"):
                names = re.findall(r"[\w-]+", re.sub(r"/\*.*", "", found[2]))
                self.is_inclusive |= dict.fromkeys(names, found[1] in "sS")
            elif found := self._take(r"([A-Za-z_][\w-]*)[ \t]+(?=\S)"):
                self.places[found[1]] = self._at
                self._take(_LINE)
            elif not self._take(r"[\s%#]" + r"(?:(?<=\n)|" + _LINE + ")"):
                hint = "write a name and a pattern, and indent any code"
                raise Problem("syntax", "this line is no definition", self._at, hint)

    def _set(self, options: list[str]) -> None:
        self.options.update(options)
        for option in options:
            if (plain := option.removeprefix("no")) in _CASELESS:
                self._flags = Flags(i=_CASELESS[plain] == (plain == option))

    def _reader(self, at: int, flags: Flags) -> PatternReader:
        is_posix = not self.options.isdisjoint(["posix-compat", "posix", "lex-compat"])
        return PatternReader(self._text, at, flags, self._named, self._binary, is_posix)

    def _named(self, name: str, offset: int, flags: Flags) -> Expression:
        """A definition is text, so under other flags it is read anew."""
        if name not in self.places:
            hint = suggest(name, self.places) or "define it above the first %%"
            raise Problem("unknown-fragment", f"nothing is defined as {name}", offset, hint)
        if name in self._expanding:
            raise Problem("cycle", f"{name} names itself", offset, "use a start condition")
        key = (
            name
            if flags == self._flags
            else f"{name}_{''.join(f for f in 'isx' if getattr(flags, f)) or 'cased'}"
        )
        if key not in self.definitions:
            self._expanding.append(name)
            self.places.setdefault(key, self.places[name])
            self.definitions[key] = self._reader(self.places[name], flags).rule()
            self._expanding.pop()
        return ex.Name(key)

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
        while not self._take(r"%%|\Z"):
            start = self._at
            if self._take(r"[ \t]*(?:\n|\Z)") or self._skip_enclosed(r"[ \t]+/\*", r"\*/"):
                continue
            if self._skip_enclosed(r"[ \t]*%\{", r"%\}") or (
                not scopes and self._take(r"[ \t]" + _LINE)
            ):
                code = without_comments(self._text[start : self._at]).strip()
                self.code.append(code.removeprefix("%{").removesuffix("%}"))
                continue
            self._take(r"[ \t]*")
            if scopes and self._take(r"\}" + _LINE):
                scopes.pop()
                continue
            offset, own = self._at, self._conditions()
            if own is not None and self._take(r"\s*\{(?=\s|/\*)"):
                scopes.append((offset, own))
                continue
            named = [*(name for _, names in scopes for name in names), *(own or ())]
            yield FlexRule(offset, named or None, self._pattern(), self._action())
        if scopes:
            raise Problem("unclosed", "this scope is never closed", scopes[-1][0], "end it with }")

    def _pattern(self) -> Expression:
        if self._take(r"[ \t]*<<EOF>>"):
            return ex.END
        self._take(r"[ \t]*")
        reader = self._reader(self._at, self._flags)
        pattern, self._at = reader.rule(), reader.at
        return pattern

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
