"""Reads the lexer's part of an ANTLR 4 grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken

from lexgen.errors.diagnostics import Problem, Source, SpecError, reporting
from lexgen.importers import expressions as ex
from lexgen.importers.antlr.code import predicate
from lexgen.importers.antlr.sets import read_literal, read_set, span
from lexgen.importers.code import end_of_block, without_comments
from lexgen.patterns.tree import Chars, Pattern
from lexgen.text.charset import UNICODE, CharSet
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


@dataclass
class LexerRule:
    name: Token
    mode: str | None  # None for a fragment.
    pattern: Pattern
    source: Source
    commands: list[tuple[Token, Token | None]] = field(default_factory=list)  # With arguments.
    actions: list[str] = field(default_factory=list)  # Their code.
    uses: list[Token] = field(default_factory=list)
    literal: str | None = None  # Its text, if it is one literal, which the parser may then use.

    def refusal(self, code: str, message: str, place: Token, hint: str) -> SpecError:
        found = self.source.diagnostic("error", code, message, place.start_pos or 0, hint)
        return SpecError([found], self.source)


@dataclass
class Grammar:
    kind: str  # "lexer", "parser", or "" for a combined one.
    is_caseless: bool = False
    options: dict[str, str] = field(default_factory=dict)
    imports: list[Token] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    modes: list[str] = field(default_factory=list)
    rules: list[LexerRule] = field(default_factory=list)
    literals: dict[str, list[str]] = field(default_factory=dict)  # By parser rule.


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


def read_grammar(source: Source, is_caseless: bool | None = None) -> Grammar:
    """`is_caseless` is the setting of the grammar that imports this one, which then holds alone."""
    with reporting(source):
        parts: list[Any] = _parse(source.text).children
        grammar, mode = Grammar(str(parts[0] or ""), bool(is_caseless)), DEFAULT_MODE
        for item in parts[2:]:
            match item.data, item.children:
                case "options", [block]:
                    grammar.options |= _options(block)
                    if is_caseless is None:
                        grammar.is_caseless = grammar.options.get("caseInsensitive") == "true"
                case "imports", delegates:
                    grammar.imports += (delegate.children[-1] for delegate in delegates)
                case "tokens", [block]:
                    grammar.tokens += re.findall(r"\w+", without_comments(block))[1:]
                case "named_action", [*names, block] if "parser" not in names:
                    grammar.members += [block] if "members" in names else []
                case "mode", [name]:
                    grammar.modes.append(mode := str(name))
                case "parser_rule", [name, *rest]:
                    found = (read_literal(token) for token in rest if token.type == "LITERAL")
                    grammar.literals[str(name)] = list(found)
                case "lexer_rule", [fragment, name, block, *branches]:
                    rule = LexerRule(name, None if fragment else mode, ex.NEVER, source)
                    own = _options(block).get("caseInsensitive")
                    _Lowering(rule, grammar.is_caseless if own is None else own == "true").fill(
                        branches
                    )
                    grammar.rules.append(rule)
    return grammar


def literal_of(text: str, is_caseless: bool) -> Pattern:
    return ex.series(Chars(span(char, char, is_caseless)) for char in text)


class _Lowering:
    def __init__(self, rule: LexerRule, is_caseless: bool) -> None:
        self._rule, self._is_caseless = rule, is_caseless

    def fill(self, branches: list[Any]) -> None:
        rule = self._rule
        rule.pattern = ex.choice(self._lower(branch.children[0]) for branch in branches)
        commands = (command.children for branch in branches for command in branch.children[1:])
        rule.commands = [(word, rest[0] if rest else None) for word, *rest in commands]
        if rule.commands and branches[1:]:
            message, hint = "commands need a rule with one alternative", "put the others in ( )"
            raise Problem("bad-action", message, rule.commands[0][0].start_pos or 0, hint)
        [first, *rest] = branches[0].children[0].children or [Tree("", [])]
        if first.data == "labelled" and first.children[-1].data == "literal":
            is_alone = not branches[1:] and [part.data for part in rest] in ([], ["code"])
            rule.literal = read_literal(first.children[-1].children[0]) if is_alone else None

    def _lower(self, node: Any) -> Pattern:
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
            case "code", [code, _]:
                return predicate(str(code))
            case "code", [code]:
                self._rule.actions.append(str(code))
                return ex.EMPTY
            case "literal", [token]:
                return literal_of(read_literal(token), self._is_caseless)
            case "reference", [name]:
                self._rule.uses += [name] if name != "EOF" else []
                return ex.END if name == "EOF" else ex.Named(str(name))
            case "dot", _:
                return Chars(UNICODE)
            case "negated", [inner]:
                members = ex.options_of(self._lower(inner))
                sets = [member.chars for member in members if isinstance(member, Chars)]
                if len(sets) < len(members):
                    place = next(node.scan_values(lambda value: isinstance(value, Token)), None)
                    message, hint = (
                        "~ takes only characters, ranges and sets",
                        "ANTLR refuses it too",
                    )
                    raise Problem("syntax", message, place.start_pos if place else 0, hint)
                return Chars(UNICODE - CharSet.union(sets))
            case "range", [first, last]:
                ends = read_literal(first), read_literal(last)
                if list(map(len, ends)) != [1, 1] or ends[0] > ends[1]:
                    hint = "write one character at each end, the lower first"
                    raise Problem("bad-range", "this is no range", first.start_pos, hint)
                return Chars(span(*ends, self._is_caseless))
        return Chars(read_set(node.children[0], self._is_caseless))
