"""Guards and hooks: JavaScript beside a `re` loop, and a hook on every token beside PLY."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from benchmarks import peers
from benchmarks.loops import from_spec, pure_and_native
from benchmarks.peers import Absent, Peer
from benchmarks.rules import JSON, Pair
from benchmarks.timing import print_speeds, race
from benchmarks.workloads import SIZE, workloads
from generated import javascript_tokens

_TEXT = r"(?:[^`$\\]+|\\[\s\S]|\$(?!\{))*"
_MASTER = re.compile(
    r"(?P<SKIP>\s+|//.*|#!.*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/)|(?P<NAME>(?:[^\W\d]|[$#])[\w$]*)"
    r"|(?P<SIGN>[()\[\]{},;]|\.\.\.|\??\.(?![0-9])|\+\+|--|=>|[=!]={0,2}"
    r"|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^<>])=?|[~?:])"
    r"""|(?P<STRING>"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*')"""
    r"|(?P<NUMBER>0[xXoObB]\w+|(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9_]+)(?:[eE][+-]?[0-9]+|n)?)"
    rf"|(?P<TEMPLATE>`{_TEXT}(?:`|\$\{{))"
)
_REGEX = re.compile(r"/(?:[^/\[\\\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/\w*")
_REST = re.compile(rf"\}}{_TEXT}(?:`|\$\{{)")
_VALUES = {
    "NAME",
    "NUMBER",
    "STRING",
    "REGEX",
    "TEMPLATE",
    "THIS",
    "SUPER",
    "NULL",
    "TRUE",
    "FALSE",
}
_KEYWORDS = {text: kind for kind, text in javascript_tokens.SPELLINGS.items() if text.isalpha()}


def _javascript_by_re(source: str) -> Iterator[Pair]:
    """The usual guess from the last token. It does not follow parentheses, which saves it time."""
    at, kind, text, braces = 0, "", "", []
    while match := _MASTER.match(source, at):
        if (found := match.lastgroup or "") == "SKIP":
            at = match.end()
            continue
        if found == "NAME" and text != ".":
            found = _KEYWORDS.get(match[0], found)
        elif found == "SIGN":
            sign = source[at]
            if sign == "/" and kind not in _VALUES and text not in (")", "]", "++", "--"):
                found, match = "REGEX", _REGEX.match(source, at) or match
            elif sign == "{":
                braces.append(False)
            elif sign == "}" and braces.pop():
                found, match = "TEMPLATE", _REST.match(source, at) or match
        kind, text, at = found, match[0], match.end()
        if kind == "TEMPLATE" and text[-1] == "{":
            kind = "TEMPLATE_HEAD"
            braces.append(True)
        yield kind, text


def _npm_source() -> str:
    npm = shutil.which("npm")
    paths = sorted(Path(npm).resolve().parents[1].glob("lib/**/*.js")) if npm else []
    text = "".join(re.sub(r"\A#!", "//", path.read_text(encoding="utf-8")) for path in paths)
    if not text:
        raise Absent("npm")
    return text * (1 + SIZE // len(text))


def _javascript() -> dict[str, Callable[[], object]]:
    text, (pure, native) = _npm_source(), pure_and_native("javascript_tokens")
    lexers = {"re": Peer(_javascript_by_re), "pure": Peer(pure.tokenize, "kind and text")}
    if native:
        lexers["lexgen"] = Peer(native.tokenize, "kind and text")
    if len({tuple(token for _, token in lexer.pairs(text)) for lexer in lexers.values()}) > 1:
        raise SystemExit("the lexers of JavaScript cut npm's source differently")
    return {name: partial(lexer.consume, text) for name, lexer in lexers.items()}


def _set_value(token: Any, lexer: object) -> None:
    token.value = token.text


def _ply_with_functions() -> Peer:
    def function(regex: str) -> object:
        def set_value(token: Any) -> Any:
            token.value = token.value
            return token

        return lex.TOKEN(regex)(set_value)

    lex = peers.library("ply.lex")
    names = {f"t_{kind}": function(regex) for kind, regex in JSON.regexes.items()}
    rules = SimpleNamespace(
        tokens=list(JSON.regexes), t_ignore=JSON.blanks, __file__=__file__, **names
    )
    lexer = lex.lex(module=rules, reflags=0, errorlog=lex.NullLogger())

    def tokens(text: str) -> Iterator[Any]:
        lexer.input(text)
        return iter(lexer.token, None)

    return Peer(tokens, "type and value")


def _with_hooks(text: str) -> dict[str, Callable[[], object]]:
    rules = (
        f"{k} = /{r.replace('/', chr(92) + '/')}/ -> call see" for k, r in JSON.regexes.items()
    )
    pure, native = from_spec("\n".join([*rules, r"skip SPACE = /[ \t\r\n]+/"]))
    hooks, lexers = SimpleNamespace(see=_set_value), {}
    for name, module in {"pure": pure, "lexgen": native}.items():
        if module:
            lexers[name] = Peer(partial(module.tokenize, hooks=hooks), "kind and text")
    with suppress(Absent):
        lexers["PLY"] = _ply_with_functions()
    if len({tuple(lexer.pairs(text)) for lexer in lexers.values()}) > 1:
        raise SystemExit("the lexers with hooks give different tokens")
    return {name: partial(lexer.consume, text) for name, lexer in lexers.items()}


def measure() -> None:
    try:
        results = {"npm's source": race(_javascript(), rounds=7)}
    except Absent:
        results = {"npm's source": {}}
    duels = [("lexgen", "lexgen", "re"), ("lexgen, pure Python", "pure", "re")]
    print_speeds("JavaScript, relative to a `re` loop", results, duels)
    texts = (load for load in workloads() if load.language == "json")
    results = {load.name: race(_with_hooks(load.text), rounds=5) for load in texts}
    duels = [("lexgen", "lexgen", "PLY"), ("lexgen, pure Python", "pure", "PLY")]
    title = "A hook that sets `value` on every token, relative to PLY with a function for each"
    print_speeds(title, results, duels)
