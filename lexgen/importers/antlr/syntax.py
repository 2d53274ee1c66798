"""Reads the lexer's part of an ANTLR 4 grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedToken

from lexgen.errors.diagnostics import Problem, Source, reporting
from lexgen.importers import expressions as ex
from lexgen.importers.antlr.sets import both_cases, read_literal, read_set
from lexgen.importers.code import end_of_block, without_comments
from lexgen.importers.expressions import Class, Expression
from lexgen.text.charset import CharSet
from lexgen.text.quoting import clip, quote

DEFAULT_MODE = "DEFAULT_MODE"

_BLANK = r"\s|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_TOKEN = re.compile(
    rf"""(?P<blank>{_BLANK}|<(?:'(?:\\.|[^'\\\n])*'|[^<>'])*+>)
    |(?P<block>(?P<word>options|tokens|channels)(?:{_BLANK})*+(?=\{{))
    |(?P<name>[^\W\d]\w*)|(?P<NUMBER>\d+)|(?P<LITERAL>'(?:\\.|[^'\\\n])*')
    |(?P<SET>\[(?:\\.|[^\]\\\n])*\])
    |(?P<SUFFIX>[*+?](?:\s*\?)?(?!=))|(?P<sign>->|\.\.|\+=|.)""",
    re.VERBOSE,
)
_ARGUMENTS = re.compile(r"""\[(?:"(?:\\.|[^"\\\n])*"|\[[^\]]*\]|[^\]])*+\]""")
_WORDS = {"lexer": "LEXER", "parser": "PARSER", "fragment": "FRAGMENT", "grammar": "_GRAMMAR"}
_WORDS |= {"import": "_IMPORT", "mode": "_MODE", "catch": "_CATCH", "finally": "_CATCH"}
_SIGNS = {";": "_SEMI", ",": "_COMMA", ":": "_COLON", "=": "_ASSIGN", "+=": "_ASSIGN", "@": "_AT"}
_SIGNS |= {"|": "_BAR", "->": "_ARROW", "(": "_LPAR", ")": "_RPAR", "..": "_RANGE", ".": "_DOT"}
_SIGNS |= {"~": "_TILDE"}


class Branch(NamedTuple):
    pattern: Expression
    commands: tuple[tuple[Token, Token | None], ...]  # Each is a word and its argument.


class LexerRule(NamedTuple):
    name: str
    mode: str | None  # None for a fragment.
    branches: list[Branch]
    notes: list[str]
    uses: list[Token]
    source: Source

    @property
    def pattern(self) -> Expression:
        return ex.choice(branch.pattern for branch in self.branches)


@dataclass
class Grammar:
    kind: str  # "lexer", "parser", or "" for a combined one.
    options: dict[str, str] = field(default_factory=dict)
    imports: list[Token] = field(default_factory=list)
    modes: list[str] = field(default_factory=list)
    rules: list[LexerRule] = field(default_factory=list)
    literals: dict[str, list[str]] = field(default_factory=dict)  # By parser rule.
    has_code: bool = False


def _next_token(text: str, start: int, takes_arguments: bool) -> tuple[str, int]:
    """Its type and its end."""
    if takes_arguments and (arguments := _ARGUMENTS.match(text, start)):
        return "blank", arguments.end()
    found = _TOKEN.match(text, start)
    assert found  # Any character is at least a sign.
    if found["block"] or found[0] == "{":
        if (end := end_of_block(text, found.end() - (found[0] == "{"))) is None:
            raise Problem("unclosed", "this { is never closed", start, "close it with }")
        return (found["word"] or "code").upper(), end
    if found["name"]:
        return "TOKEN_NAME" if found[0][0].isupper() else "RULE_NAME", found.end()
    return _SIGNS.get(found[0], "STRAY") if found["sign"] else str(found.lastgroup), found.end()


def _tokens(text: str) -> Iterator[Token]:
    at = 0
    item: list[str] = []  # The types of the tokens so far in this rule or other item.
    while at < len(text):
        start, is_parser_rule = at, item[:1] == ["RULE_NAME"]
        kind, at = _next_token(text, start, is_parser_rule or item == ["_CATCH"])
        if kind == "blank":
            continue
        if is_parser_rule and kind not in ("LITERAL", "_SEMI"):
            kind = "_OTHER"
        elif item in ([], ["LEXER"], ["PARSER"], ["_AT"]):  # Elsewhere these words are names.
            kind = _WORDS.get(text[start:at], kind)
        item.append(kind)
        is_block = kind in ("OPTIONS", "TOKENS", "CHANNELS") and len(item) == 1
        if kind == "_SEMI" or is_block or (kind == "CODE" and item[0] in ("_AT", "_CATCH")):
            item = []
        yield Token(kind, text[start:at], start)


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer="basic")


def _parse(text: str) -> Tree[Token]:
    parser = _parser().parse_interactive("")
    for token in (*_tokens(text), Token("$END", "", len(text))):
        try:
            tree: Tree[Token] = parser.feed_token(token)
        except UnexpectedToken:
            found = quote(clip(token)) if token else "end of the file"
            hint = "is this a grammar that ANTLR 4 takes? It starts with `grammar NAME;`"
            hint = f"close the {token} on the same line" if token in ("'", "[") else hint
            raise Problem("syntax", f"unexpected {found}", token.start_pos or 0, hint) from None
    return tree


def _options(block: str | None) -> dict[str, str]:
    return dict(re.findall(r"(\w+)\s*=\s*'?([\w./]+)", without_comments(block or "")))


def read_grammar(source: Source, is_caseless: bool = False) -> Grammar:
    """`is_caseless` is the setting of the grammar that imports this one."""
    with reporting(source):
        parts: list[Any] = _parse(source.text).children
        grammar, mode = Grammar(str(parts[0] or "")), DEFAULT_MODE
        for item in parts[2:]:
            match item.data, item.children:
                case "options", [block]:
                    grammar.options |= _options(block)
                    is_caseless |= grammar.options.get("caseInsensitive") == "true"
                case "imports", delegates:
                    grammar.imports += (delegate.children[-1] for delegate in delegates)
                case "named_action", [*names, _]:
                    grammar.has_code |= "members" in names and "parser" not in names
                case "mode", [name]:
                    grammar.modes.append(mode := str(name))
                case "parser_rule", [name, *rest]:
                    found = (read_literal(token) for token in rest if token.type == "LITERAL")
                    grammar.literals[str(name)] = list(found)
                case "lexer_rule", [fragment, name, block, *branches]:
                    own = _options(block).get("caseInsensitive")
                    lowering = _Lowering(is_caseless if own is None else own == "true")
                    lowered = list(map(lowering.branch, branches))
                    home = None if fragment else mode
                    grammar.rules.append(
                        LexerRule(str(name), home, lowered, lowering.notes, lowering.uses, source)
                    )
    return grammar


class _Lowering:
    def __init__(self, is_caseless: bool) -> None:
        self._is_caseless = is_caseless
        self.notes: list[str] = []
        self.uses: list[Token] = []

    def branch(self, node: Any) -> Branch:
        pattern, *commands = node.children
        pairs = ((c.children[0], c.children[1] if c.children[1:] else None) for c in commands)
        return Branch(self._lower(pattern), tuple(pairs))

    def _lower(self, node: Any) -> Expression:
        match node.data, node.children:
            case "choice", options:
                return ex.choice(map(self._lower, options))
            case "series", parts:
                return ex.series(map(self._lower, parts))
            case "labelled", [*_, inner]:
                return self._lower(inner)
            case "repeat", [body, suffix]:
                least, most = {"*": (0, None), "+": (1, None), "?": (0, 1)}[suffix[0]]
                return ex.repeat(self._lower(body), least, most, len(suffix) > 1)
            case "code", [code, *suffix]:
                what = (
                    "this predicate is taken to hold" if suffix else "this code is not carried over"
                )
                self.notes.append(f"{what}: {clip(' '.join(code.split()), 160)}")
                return ex.EMPTY
            case "literal", [token]:
                return (
                    ex.Text(text, self._is_caseless) if (text := read_literal(token)) else ex.EMPTY
                )
            case "reference", [name]:
                self.uses += [name] if name != "EOF" else []
                return ex.END if name == "EOF" else ex.Name(str(name))
            case "dot", _:
                return ex.ANY
            case "negated", [inner]:
                members = [self._member(part, node) for part in ex.options_of(self._lower(inner))]
                chars = CharSet.union(member.chars for member in members)
                return Class(chars, tuple(name for m in members for name in m.properties), True)
            case "range", [first, last]:
                ends = read_literal(first), read_literal(last)
                if list(map(len, ends)) != [1, 1] or ends[0] > ends[1]:
                    hint = "write one character at each end, the lower first"
                    raise Problem("bad-range", "this is no range", first.start_pos, hint)
                return self._cased(Class(CharSet.spanning("".join(ends))))
        return self._cased(read_set(node.children[0], self.notes))

    def _cased(self, members: Class) -> Class:
        return both_cases(members) if self._is_caseless else members

    def _member(self, part: Expression, node: Any) -> Class:
        if isinstance(part, ex.Text) and len(part.text) == 1:
            return self._cased(Class(CharSet.of(part.text)))
        if isinstance(part, Class) and not part.is_negated:
            return part
        place = next(node.scan_values(lambda value: isinstance(value, Token)), None)
        message, hint = "~ takes only single characters, ranges and sets", "ANTLR refuses it too"
        raise Problem("syntax", message, place.start_pos if place else 0, hint)
