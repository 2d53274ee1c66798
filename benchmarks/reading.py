"""Each way of reading tokens, and input that backs up or is wrong, beside the `re` loop."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from benchmarks import peers
from benchmarks.loops import minimal, pure_and_native
from benchmarks.peers import Absent, Peer
from benchmarks.rules import JSON, LANGUAGES, C
from benchmarks.timing import print_speeds, race
from benchmarks.workloads import SIZE, Workload, workloads

Runs = dict[str, Callable[[], object]]


def _kind_and_text(tokens: Iterable[Any]) -> None:
    for token in tokens:
        _kind, _text = token.kind, token.text


def _line_and_column(tokens: Iterable[Any]) -> None:
    for token in tokens:
        _kind, _text = token.kind, token.text
        _line, _column = token.line, token.column


def _start_and_end(tokens: Iterable[Any]) -> None:
    for token in tokens:
        _kind, _text = token.kind, token.text
        _start, _end = token.start, token.end


_READERS = {
    "Kind and text": (_kind_and_text, "re loop"),
    "Also line and column": (_line_and_column, "re loop"),
    "Also start and end": (_start_and_end, "re loop"),
    "`list(tokenize(text))`": (list, "re list"),
}
_MINIMAL = "A minimal module, also line and column"
_ADAPTER = "`ply.Lexer`, relative to PLY"
# Every other token backs up from ".." to ".", or is an error.
_ROUGH = [
    Workload("Backing up", "c", "a..b. " * (SIZE // 30)),
    Workload("Errors", "json", "12?" * (SIZE // 15)),
]


def _read(reader: Callable[[Any], object], tokenize: Callable[[str], Any], text: str) -> None:
    reader(tokenize(text))


def _through_ply(module: ModuleType) -> Peer:
    lexer = peers.library("lexgen.adapters.ply").Lexer(module)
    return Peer(lambda text: lexer.input(text) or iter(lexer.token, None), "type and value")


def _modules(workload: Workload) -> dict[str, ModuleType]:
    pure, native = pure_and_native(f"{workload.language}_tokens")
    return {", pure Python": pure} | ({"": native} if native else {})


def _contestants(workload: Workload) -> Runs:
    language, text = LANGUAGES[workload.language], workload.text
    re_loop = peers.re_loop(language)
    runs: Runs = {"re loop": partial(re_loop.consume, text)}
    runs["re list"] = partial(_read, list, re_loop.tokens, text)
    if workload.language == "json":  # The other grammars need the full module.
        runs[_MINIMAL] = partial(_read, _line_and_column, minimal("json_tokens").tokenize, text)
    for suffix, module in _modules(workload).items():
        for name, (reader, _) in _READERS.items():
            runs[name + suffix] = partial(_read, reader, module.tokenize, text)
        with suppress(Absent):
            runs[_ADAPTER + suffix] = partial(_through_ply(module).consume, text)
            runs["PLY"] = partial(peers.ply(language).consume, text)
    return runs


def _rough(workload: Workload) -> Runs:
    language = (
        C if workload.language == "c" else JSON._replace(regexes=JSON.regexes | {"ERROR": "."})
    )
    lexers = {"re loop": peers.re_loop(language)} | {
        f"lexgen{suffix}": Peer(partial(module.tokenize, errors="token"), "kind and text")
        for suffix, module in _modules(workload).items()
    }
    if len({tuple(lexer.pairs(workload.text)) for lexer in lexers.values()}) > 1:
        raise SystemExit(f"the lexers disagree on {workload.name}")
    return {name: partial(lexer.consume, workload.text) for name, lexer in lexers.items()}


def measure() -> None:
    bases = {name: base for name, (_, base) in _READERS.items()} | {_ADAPTER: "PLY"}
    duels = [(n + s, n + s, base) for s in ("", ", pure Python") for n, base in bases.items()]
    duels.append((_MINIMAL, _MINIMAL, "re loop"))
    results = {load.name: race(_contestants(load), rounds=5) for load in workloads()}
    print_speeds("Ways of reading, relative to the `re` loop", results, duels)
    results = {load.name: race(_rough(load), rounds=5) for load in _ROUGH}
    duels = [(name, name, "re loop") for name in ("lexgen", "lexgen, pure Python")]
    print_speeds("Rough input, relative to the `re` loop", results, duels)
