"""Cuts a spec into statements and parses each, putting syntax errors into plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken

from lexgen import limits
from lexgen.errors.diagnostics import Problem, Source, suggest
from lexgen.patterns.tree import Pattern
from lexgen.syntax.escapes import Reader, check_nesting
from lexgen.syntax.regex import parse_literal, parse_spec_regex
from lexgen.text.quoting import clip, listing, quote

WORDS = ("skip", "let", "keywords", "mode", "include", "indent", "recognizer", "bytes")
_UNRESERVED = {"order": "ORDER", "when": "GUARD", "unless": "GUARD", "kinds": "KINDS"}
_CONTINUERS = ("VBAR", "_ARROW", "LBRACE")
_EXPECTED = {
    "NAME": "a name",
    "LITERAL": "a literal",
    "REGEX": "a regex",
    "EQUAL": "'='",
    "LPAR": "'('",
    "RPAR": "')'",
    "LBRACE": "'{'",
    "COMMA": "','",
    "VBAR": "'|'",
    "_ARROW": "'->'",
    "$END": "the end of the line",
}


@dataclass(frozen=True)
class Statement:
    """`tree` is None after a syntax error, which `problem` then holds."""

    tokens: tuple[Token, ...]
    tree: Tree[Token] | None
    problem: Problem | None = None

    @property
    def offset(self) -> int:
        return offset_of(self.tokens[0])

    @property
    def subject(self) -> str | None:
        """The name that the statement defines, even if the rest of it is broken."""
        return next((str(token) for token in self.tokens[:2] if token.type == "NAME"), None)

    def spelling(self) -> str:
        """The statement as it was written, less its comments."""
        pieces = [str(self.tokens[0])]
        for before, token in zip(self.tokens, self.tokens[1:], strict=False):
            gap = " " if before.end_pos != token.start_pos else ""
            pieces += [gap if before.end_line == token.line else "\n    ", token]
        return "".join(pieces)


def offset_of(token: Token) -> int:
    return token.start_pos or 0


def _inside(token: Token, binary: bool) -> tuple[Reader, str]:
    body, _, flags = token[1:].rpartition(token[0])
    return Reader(body, offset_of(token) + 1, binary), flags


def literal_of(token: Token, binary: bool) -> tuple[str, Pattern]:
    return parse_literal(*_inside(token, binary))


def regex_of(token: Token, binary: bool) -> Pattern:
    return parse_spec_regex(*_inside(token, binary))


@cache
def _parser() -> Lark:
    return Lark.open("spec.lark", rel_to=__file__, parser="lalr", lexer="basic")


def read_statements(source: Source) -> Iterator[Statement]:
    for tokens in _split(source):
        tokens[0].type = _first_type(tokens)
        try:
            yield Statement(tuple(tokens), _parse(tokens))
        except Problem as problem:
            yield Statement(tuple(tokens), None, problem)


def _first_type(tokens: list[Token]) -> str:
    has_argument = [token.type for token in tokens[:2]] == ["NAME", "NAME"]
    return _UNRESERVED.get(tokens[0], "NAME") if has_argument else tokens[0].type


def check_token_count(count: int, offset: int) -> None:
    if count > limits.SPEC_TOKENS:
        message = f"the spec passes the limit of {limits.SPEC_TOKENS:,} names, literals and signs"
        raise Problem("limit", message, offset, "split it, or merge rules into a regex")


def _lines(source: Source) -> Iterator[list[Token]]:
    line: list[Token] = []
    count = 0
    for token in _parser().lex(source.text, dont_ignore=True):
        token.start_pos = source.base + offset_of(token)
        token.end_pos = token.start_pos + len(token)
        check_token_count(count, token.start_pos)
        if token.type in ("NEWLINE", "RBRACE") and line:
            yield line
            line = []
        if token.type not in ("NEWLINE", "BLANK", "COMMENT"):
            line.append(token)
            count += 1
        opens = token.type == "LBRACE" and all(t.type in ("MODE", "NAME") for t in line[-2::-1])
        if opens or token.type == "RBRACE":
            yield line
            line = []
    if line:
        yield line


def _split(source: Source) -> Iterator[list[Token]]:
    """Join lines into statements. An open parenthesis does not swallow the next definition."""
    statement: list[Token] = []
    depth = 0
    for line in _lines(source):
        types = [token.type for token in line]
        defines = "EQUAL" in types[1:2] or line[0] in WORDS or types[0] == "RBRACE"
        is_open = _first_type(statement or line) == "GUARD" and statement[-1:] != ["{"]
        continues = types[0] in _CONTINUERS or (is_open and {"NAME", "LBRACE"}.issuperset(types))
        if statement and not continues and (depth <= 0 or defines):
            yield statement
            statement, depth = [], 0
        statement += line
        depth += types.count("LPAR") - types.count("RPAR")
    if statement:
        yield statement


def _parse(tokens: list[Token]) -> Tree[Token]:
    parser = _parser().parse_interactive("")
    opened: list[int] = []
    for index, token in enumerate([*tokens, Token("$END", "", tokens[-1].end_pos)]):
        try:
            tree: Tree[Token] = parser.feed_token(token)
        except UnexpectedToken:
            for earlier in tokens[:index]:  # A bare slash in a class makes nonsense of the rest.
                if earlier.type == "REGEX" and index > 1:
                    regex_of(earlier, binary=False)
            if token.type == "$END" and opened:
                hint = "close it with )"
                raise Problem("unclosed", "this ( is never closed", opened[-1], hint) from None
            raise _explain(tokens[:index], token) from None
        if token.type == "LPAR":
            opened.append(offset_of(token))
            check_nesting(len(opened), opened[-1])
        elif token.type == "RPAR":
            opened.pop()
    return tree


def _explain(before: list[Token], token: Token) -> Problem:
    offset = offset_of(token)
    if not before and token.startswith(("//", "/*")):
        return Problem("syntax", "a statement cannot start with a regex", offset, _COMMENT_HINT)
    if token.type == "STRAY" and token[0] in "\"'/":
        what = "regex" if token[0] == "/" else "literal"
        hint = f"close it with {token[0]} on the same line"
        hint += "; only a regex with the flag x may span lines" if what == "regex" else ""
        return Problem("unclosed", f"this {what} is never closed", offset, hint)
    if token.type in ("POSTFIX", "COUNT") and before and before[-1].type in ("POSTFIX", "COUNT"):
        hint = "put the first repeat in parentheses; a lazy repeat belongs in a regex: /a*?/"
        return Problem("bad-repeat", "one repeat cannot follow another", offset, hint)
    if token == "skip" and before[-1:] == ["->"]:
        hint = f"write it before the kind: skip {before[0]} = ..."
        return Problem("bad-action", "skip is not an action", offset, hint)
    word = before[0] if len(before) == 1 and token.type == "EQUAL" else token
    if word in WORDS and (word is not token or _wants_name(before)):
        hint = f"choose another name, such as {word.upper()}"
        return Problem("reserved-name", f"{word} is a statement word", offset_of(word), hint)
    found = "end of the line" if token.type == "$END" else quote(clip(token))
    message = f"unexpected {found}: expected {_expected(before)}"
    return Problem("syntax", message, offset, _hint(before, token))


def _wants_name(before: list[Token]) -> bool:
    return len(before) > 1 or before[0].type != "NAME"


def _expected(before: list[Token]) -> str:
    if not before:
        return "a rule or another statement"
    parser = _parser().parse_interactive("")
    for token in before:
        parser.feed_token(token)
    choices = set(parser.choices())
    depth = sum((token.type == "LPAR") - (token.type == "RPAR") for token in before)
    choices -= {"$END", "_ARROW"} if depth else {"RPAR"}
    return listing([words for terminal, words in _EXPECTED.items() if terminal in choices])


_COMMENT_HINT = "a comment starts with #"


def _hint(before: list[Token], token: Token) -> str:
    is_first = len(before) == 1 and before[0].type == "NAME"
    if is_first and before[0] in _UNRESERVED and token.type != "EQUAL":
        return f"write it as in {_SHAPES[_UNRESERVED[before[0]]]}"
    if is_first and (near := suggest(before[0], [*WORDS, *_UNRESERVED])):
        return near
    if any(earlier == "//" for earlier in before):
        return _COMMENT_HINT
    if token.type == "EQUAL" and len(before) > 2:
        return "each rule needs a line of its own"
    if token.type == "$END" and before[-1].type in ("VBAR", "_ARROW"):
        return f"to go on in the next line, move {before[-1]} to the start of that line"
    if token == ";":
        return "a statement ends with its line, and needs no ;"
    if before[-1:] == ["~"]:
        return 'write ~("a"), with parentheses; for one character but a, write /[^a]/'
    if "->" in before:
        return 'actions take names, literals and regexes, as in -> push string, until "]"'
    if token.type in ("STRAY", "NUMBER") and any(earlier.type == "EQUAL" for earlier in before):
        return """text goes in straight quotes, as in "+"; a regex in slashes, as in /[a-z]+/"""
    if before and before[0].type in _SHAPES:
        return f"write it as in {_SHAPES[before[0].type]}"
    return """a rule looks like NAME = "text" or NAME = /regex/ -> action"""


_SHAPES = {
    "LET": "let DIGITS = /[0-9]+/",
    "KEYWORDS": 'keywords "if" "else"',
    "MODE": "mode string {",
    "INCLUDE": 'include main, or include "words.lexgen"',
    "INDENT": "indent after NEWLINE",
    "ORDER": "order first",
    "GUARD": "unless after NAME NUMBER {, or when is_strict {",
    "KINDS": "kinds TYPE CLOSER",
}
