"""The lexers in Python that lexgen is set beside. A maker raises Absent if its peer is."""

import importlib
import io
import re
import sys
import textwrap
import tokenize
from collections.abc import Callable, Iterable
from types import ModuleType, SimpleNamespace
from typing import Any, Literal, NamedTuple

from benchmarks import rules
from benchmarks.rules import PYTHON, Language, Pair


class Absent(Exception):
    pass


class Peer(NamedTuple):
    """`shape` says how a token's kind and text are read."""

    tokens: Callable[[str], Iterable[Any]]
    shape: Literal["tuple", "type and value", "kind and text"] = "tuple"

    def pairs(self, text: str) -> list[Pair]:
        if self.shape == "tuple":
            return list(self.tokens(text))
        names = self.shape.split(" and ")
        return [tuple(getattr(token, name) for name in names) for token in self.tokens(text)]

    def consume(self, text: str) -> None:
        if self.shape == "tuple":
            for _kind, _text in self.tokens(text):
                pass
        elif self.shape == "type and value":
            for token in self.tokens(text):
                _kind, _text = token.type, token.value
        else:
            for token in self.tokens(text):
                _kind, _text = token.kind, token.text


def library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise Absent(name) from None


def tuple_loop(language: Language, head: str, body: str, **names: object) -> Peer:
    """A generator of tuples from a loop whose body sets `kind` and `text`."""
    layout = language is PYTHON
    body = "\n".join([body, rules.LAYOUT_EACH * layout, "yield kind, text"])
    lines = [rules.LAYOUT_BEFORE * layout, head, textwrap.indent(body, "    ")]
    lines.append(rules.LAYOUT_AFTER * layout)
    exec("def tokens(source):\n" + textwrap.indent("\n".join(lines), "    "), names)
    return Peer(names["tokens"])


def _objects(language: Language, tokens: Callable[[str], Iterable[Any]]) -> Peer:
    if language is not PYTHON:
        return Peer(tokens, "type and value")
    body = "kind, text = token.type, token.value"
    return tuple_loop(language, "for token in raw(source):", body, raw=tokens)


def re_loop(language: Language) -> Peer:
    """One master pattern, with the recipe of the `re` documentation."""
    groups = {"BLANK": f"[{language.blanks}]+", **language.regexes, "MISMATCH": r"[\s\S]"}
    master = re.compile("|".join(f"(?P<{kind}>{regex})" for kind, regex in groups.items()))
    skipped = 'kind == "BLANK"' + (' or kind == "SKIP"' if "SKIP" in groups else "")
    body = f"kind = match.lastgroup\nif {skipped}:\n    continue\ntext = match[0]\n"
    body += 'if kind == "MISMATCH":\n    raise ValueError(text)'
    if language.keywords:
        body += '\nif kind == "IDENTIFIER":\n    kind = keywords.get(text, kind)'
    head = "for match in master.finditer(source):"
    return tuple_loop(language, head, body, master=master, keywords=language.keywords)


def ply(language: Language) -> Peer:
    lex = library("ply.lex")

    def identifier(token: Any) -> Any:
        token.type = language.keywords.get(token.value, "IDENTIFIER")
        return token

    def error(token: Any) -> None:
        raise ValueError(token)

    # PLY tries string rules longest first. They are much quicker than functions, so each is padded
    # with a comment to the length that keeps it in its place.
    names: dict[str, Any] = {
        f"t_{'ignore_' if kind == 'SKIP' else ''}{kind}": f"{regex}(?#".ljust(500 - place, "-")
        + ")"
        for place, (kind, regex) in enumerate(language.regexes.items())
    }
    if language.keywords:
        names["t_IDENTIFIER"] = lex.TOKEN(language.regexes["IDENTIFIER"])(identifier)
    kinds = [*language.regexes, *language.keywords.values()]
    names |= {"tokens": kinds, "t_ignore": language.blanks, "t_error": error, "__file__": __file__}
    lexer = lex.lex(module=SimpleNamespace(**names), reflags=0)

    def tokens(text: str) -> Iterable[Any]:
        lexer.input(text)
        return iter(lexer.token, None)

    return _objects(language, tokens)


def sly(language: Language) -> Peer:
    lines = [f"tokens = { {*language.regexes, *language.keywords.values()} - {'SKIP'} }"]
    lines.append(f"ignore = {language.blanks!r}")
    lines += (
        f"{'ignore_' if k == 'SKIP' else ''}{k} = {regex!r}"
        for k, regex in language.regexes.items()
    )
    # SLY takes names that start with _ for its own, so those keywords are remapped as strings.
    lines += (f"IDENTIFIER[{word!r}] = {kind!r}" for word, kind in language.keywords.items())
    names = {"Lexer": library("sly").Lexer, "__name__": __name__}
    exec("class Rules(Lexer):\n" + textwrap.indent("\n".join(lines), "    "), names)
    return _objects(language, names["Rules"]().tokenize)


def lark_lexer(language: Language) -> Callable[[str], Iterable[Any]]:
    def identifier(token: Any) -> Any:
        token.type = language.keywords.get(token.value, "IDENTIFIER")
        return token

    regexes = {"BLANK": f"[{re.escape(language.blanks)}]+", **language.regexes}
    ignored = [kind for kind in regexes if kind in ("BLANK", "SKIP")]
    lines = [f"start: ({' | '.join(kind for kind in regexes if kind not in ignored)})*"]
    for place, (kind, regex) in enumerate(regexes.items()):
        regex = regex.replace("/", r"\/").replace("\n", "n").replace("\r", "r")
        lines.append(f"{kind}.{100 - place}: /{regex}/")
    grammar = "\n".join(lines + [f"%ignore {kind}" for kind in ignored])
    callbacks = {"IDENTIFIER": identifier} if language.keywords else {}
    return (
        library("lark").Lark(grammar, parser="lalr", lexer="basic", lexer_callbacks=callbacks).lex
    )


def lark(language: Language) -> Peer:
    return _objects(language, lark_lexer(language))


class _StandardTokenize(Peer):
    """Timed as it is. Only the comparison drops what the other lexers skip."""

    def pairs(self, text: str) -> list[Pair]:
        found = ((tokenize.tok_name[token.type], token.string) for token in self.tokens(text))
        kept = (pair for pair in found if pair[0] not in ("COMMENT", "NL", "ENDMARKER"))
        return [(kind, "" if kind == "INDENT" else text) for kind, text in kept]

    def consume(self, text: str) -> None:
        for token in self.tokens(text):
            _kind, _text = token.type, token.string


def standard_tokenize(language: Language) -> Peer | None:
    if language is not PYTHON:
        return None
    if sys.version_info[:2] != (3, 11):
        raise Absent("the tokenize of Python 3.11")
    return _StandardTokenize(lambda text: tokenize.generate_tokens(io.StringIO(text).readline))
